"""Players outside the machine, a function or a person, who take part through input and output."""

from collections.abc import Callable, Sized
from dataclasses import dataclass
from random import Random
from typing import Any

from seac.sim.errors import SeacError


@dataclass(frozen=True)
class Turn:
    """What a player outside the machine knows when it must move."""

    trial: int  # from 1
    mine: tuple[int, ...]  # the last 42 moves, newest last; those before trial 1 are random
    theirs: tuple[int, ...]
    won: int  # trials so far
    lost: int
    random: Random  # seeded from the game's seed
    notes: dict[Any, Any]  # empty when a game starts, and kept from turn to turn
    matching: bool = False  # whether it wins by matching, as the learner does


PlayerFunction = Callable[[Turn], int]


class LeaveGame(Exception):
    """Raised by a player outside the machine to end the game."""


class OutsidePlayer:
    """Keeps one game's history for a function, from what the machine prints for it."""

    def __init__(self, function: PlayerFunction, first: Turn) -> None:
        self._function = function
        self._turn = first
        self._move: int | None = None

    def move(self, rival: int) -> int:
        """The next move, given the rival's last."""
        turn = self._turn
        if self._move is not None:
            won = (self._move == rival) == turn.matching
            turn = self._turn = Turn(
                turn.trial + 1,
                (*turn.mine[1:], self._move),
                (*turn.theirs[1:], rival),
                turn.won + won,
                turn.lost + (not won),
                turn.random,
                turn.notes,
                turn.matching,
            )
        move = self._function(turn)
        if not is_move(move):
            raise SeacError(f"{function_name(self._function)} {bad_move(move, turn.trial)}")
        self._move = int(move)
        return self._move


def function_name(function: PlayerFunction) -> str:
    return str(getattr(function, "__name__", "function"))


def is_move(move: object) -> bool:
    return not isinstance(move, Sized) and move in (0, 1)  # an array has no one truth value


def bad_move(move: object, trial: int) -> str:
    return f"played {move!r:.60} in trial {trial:,}: a move is 0 or 1"
