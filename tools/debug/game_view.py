"""What the debugger reads from the memory of a game, by the labels of its firmware."""

from collections.abc import Sequence
from typing import NamedTuple

from seac.sim.words import to_int
from seac.tools.asm import Assembly

_ASKS_FOR_A_MOVE = "opponent.ask"
_LABELS = (
    "tally.trials",
    "tally.animal_score",
    "tally.opponent_score",
    "opponent.rival",
    "animal.rival",
)


class GameState(NamedTuple):
    trial: int
    animal_score: int
    opponent_score: int
    animal_move: int  # in the last trial that was judged
    opponent_move: int


def game_state(assembly: Assembly | None, memory: Sequence[int]) -> GameState | None:
    if assembly is None or not all(label in assembly.symbols for label in _LABELS):
        return None
    return GameState(*(to_int(memory[assembly.symbols[label]]) for label in _LABELS))


def takes_moves(assembly: Assembly | None) -> bool:
    """Whether the program is a game whose opponent is outside the machine."""
    return assembly is not None and all(
        label in assembly.symbols for label in (_ASKS_FOR_A_MOVE, *_LABELS)
    )
