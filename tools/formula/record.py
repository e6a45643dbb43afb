"""What had been played before each trial of a game."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

LOOK_BACK = 64  # plays
PAST_MOVES = tuple(f"{side}{back}" for back in range(1, LOOK_BACK + 1) for side in "ao")

Bits = NDArray[np.uint64]  # a bit for each trial, along the last axis


class GameRecord:
    """The trials from `first` on. A move from before the game counts as 0."""

    def __init__(self, opponent: ArrayLike, animal: ArrayLike, first: int) -> None:
        self._moves = {
            side: np.pad(np.asarray(moves, np.uint8), (LOOK_BACK, 0))
            for side, moves in (("o", opponent), ("a", animal))
        }
        self._first = LOOK_BACK + first
        self.played = self._moves["o"][self._first :].astype(bool)  # by the opponent

    def move(self, name: str) -> NDArray[np.uint8]:
        """A move such as a2, as it stood at each trial."""
        return self._moves[name[0]][self._first - int(name[1:]) :][: len(self.played)]

    def cases(self, names: Sequence[str]) -> NDArray[np.int32]:
        """Those moves as a number for each trial. The first is the highest bit."""
        cases = np.zeros(len(self.played), np.int32)
        for name in names:
            cases <<= 1
            cases |= self.move(name)
        return cases

    @cached_property
    def bits(self) -> Bits:
        """A row for each of `PAST_MOVES`."""
        return np.stack([pack(self.move(name)) for name in PAST_MOVES])


def pack(flags: ArrayLike) -> Bits:
    packed = np.packbits(np.asarray(flags))
    return np.pad(packed, (0, -len(packed) % 8)).view(np.uint64)


def count(bits: Bits) -> NDArray[np.int64]:
    counts: NDArray[np.int64] = (
        np.bitwise_count(bits).sum(axis=-1, dtype=np.uint32).astype(np.int64)
    )
    return counts
