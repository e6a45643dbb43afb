"""How much of the past the animal sees."""

import re
from dataclasses import dataclass

from seac.sim.errors import SeacError

MAX_BITS = 8


@dataclass(frozen=True)
class Stimulus:
    """The last `depth` pairs of moves, or the opponent's last `depth` moves alone."""

    pairs: bool
    depth: int

    @classmethod
    def parse(cls, text: str) -> "Stimulus":
        match = re.fullmatch(r"\s*(pairs|opponent)\s*:\s*([0-9]{1,3})\s*", text.lower())
        stimulus = match and cls(match[1] == "pairs", int(match[2]))
        if not stimulus or not 1 <= stimulus.bits <= MAX_BITS:
            raise SeacError(
                f"the stimulus must be from pairs:1 to pairs:{MAX_BITS // 2} or from opponent:1 to "
                f"opponent:{MAX_BITS} (2 to {1 << MAX_BITS} stimuli), not {text!r}"
            )
        return stimulus

    def __str__(self) -> str:
        return f"{'pairs' if self.pairs else 'opponent'}:{self.depth}"

    @property
    def bits(self) -> int:
        return self.depth * (2 if self.pairs else 1)

    @property
    def count(self) -> int:
        return 1 << self.bits

    def moves(self, stimulus: int) -> tuple[str, ...]:
        """The opponent's moves in a stimulus, oldest first, and the animal's if it has them."""
        bits = f"{stimulus:0{self.bits}b}"
        return (bits[::2], bits[1::2]) if self.pairs else (bits,)

    @property
    def variables(self) -> tuple[str, ...]:
        """The moves that make up a stimulus, such as o1 and a1, from its highest bit down."""
        players = "oa" if self.pairs else "o"
        return tuple(f"{player}{back}" for back in range(self.depth, 0, -1) for player in players)
