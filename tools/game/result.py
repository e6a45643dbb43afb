"""How a game went."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seac.sim.errors import SeacError

RECORD_TRIALS = 20  # in each word of the tally's record: see firmware/game/printing.seac
_WORDS_AT_ONCE = 1 << 12

Ending = Literal["lead", "trials", "left", "interrupted", "crashed"]
Moves = NDArray[np.uint8]


class Score(NamedTuple):
    animal: int
    opponent: int


@dataclass(frozen=True)
class Result:
    """One game. `animal` is the learner's score, whichever learner it was."""

    seed: int
    stop: Ending
    animal: int
    opponent: int
    last_lost: int  # the last trial that the learner lost, or 0
    cycles: int
    orders: int
    conditioning: tuple[float, ...] = field(repr=False)
    # The magnitudes of the words that the tally printed, the last one filled out with zeros.
    record: Sequence[int] | None = field(default=None, repr=False)
    # The learner's numbers during the game, by the trials played, if they were asked for.
    history: Mapping[int, Sequence[float]] = field(default_factory=dict, repr=False, hash=False)

    @property
    def trials(self) -> int:
        return self.animal + self.opponent

    @property
    def lead(self) -> int:
        return self.animal - self.opponent

    def moves(self) -> tuple[Moves, Moves]:
        """The opponent's moves and the learner's, one for each trial."""
        empty = np.empty(0, np.uint8)
        opponent, animal = zip((empty, empty), *self.moves_in_parts(), strict=True)
        return np.concatenate(opponent), np.concatenate(animal)

    def wins(self) -> NDArray[np.bool_]:
        """Whether the learner won each trial."""
        wins: NDArray[np.bool_] = np.equal(*self.moves())
        return wins

    def leads(self) -> NDArray[np.int64]:
        """The learner's lead after each trial."""
        return np.cumsum(self.wins().astype(np.int8) * 2 - 1, dtype=np.int64)

    def moves_in_parts(self) -> Iterator[tuple[Moves, Moves]]:
        """`moves`, a stretch at a time, for a game too long to unpack at once."""
        if self.record is None:
            raise SeacError("this game's moves were not kept: play it with record=True")
        shifts = np.arange(2 * RECORD_TRIALS - 2, -1, -2)
        for start in range(0, len(self.record), _WORDS_AT_ONCE):
            words = np.asarray(self.record[start : start + _WORDS_AT_ONCE], np.int64)
            codes = (words[:, None] >> shifts).ravel()
            codes = codes[: self.trials - start * RECORD_TRIALS]
            animal, lost = codes & 1, codes >> 1 & 1
            yield (animal ^ lost).astype(np.uint8), animal.astype(np.uint8)

    def as_json(self) -> dict[str, object]:
        keys = ("trials", "animal", "opponent", "cycles", "orders", "seed", "stop", "last_lost")
        return {key: getattr(self, key) for key in (*keys, "conditioning")}


class GameInterrupted(KeyboardInterrupt):
    """Ctrl-C during a game. `result` is the game so far."""

    def __init__(self, result: Result) -> None:
        super().__init__(f"stopped at {result.animal:,} to {result.opponent:,}")
        self.result = result
