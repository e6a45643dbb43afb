"""What the file formats have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from seac.hdl.isa import MINOR_CYCLE
from seac.tools.waveform.changes import Changes, Tag, VariableKind

TOP_SCOPE = "seac"
_LONGEST_BLOCK = 1 << 17  # pulses that are compressed together, and held in memory till then
_MOST_BYTES_A_PULSE = 1000
_LAST_BYTES = 4000  # that a compressed file may still need when it is closed


class Variable(NamedTuple):
    """A signal in the file. It has several names if several of the HDL's are one wire."""

    names: list[str]
    kind: VariableKind
    width: int | None  # None for a string
    longest: int  # characters in a value


class WaveFile(ABC):
    """A file being written. Once it is `full`, it ends before the pulse `end`."""

    functions: str  # `@stamp` and `@deliver`, for changes.py
    pads_vectors: bool

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.full = False
        self.end = 0

    @abstractmethod
    def declare(self, variables: Sequence[Variable], names: Sequence[str]) -> list[Tag]:
        """Write the header, with the names in this order."""

    @abstractmethod
    def spell(self, value: str, width: int | None) -> bytes:
        """A string, or else binary digits or an x, as `@deliver` takes it."""

    @abstractmethod
    def write(self, changes: Changes) -> None:
        """Take as much of the batch as there is room for."""

    @abstractmethod
    def finish(self, end: int) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Let go of everything, whether the file was finished or not."""


def in_scopes(names: Sequence[str]) -> Iterator[tuple[int, list[str], str]]:
    """For each dotted name: how many scopes to leave, those to enter, and the name. The members of
    a scope come together, and last comes an empty name outside them all."""
    paths = [[TOP_SCOPE, *name.split(".")[:-1]] for name in names]
    scopes = [[tuple(path[: depth + 1]) for depth in range(len(path))] for path in paths]
    ranks = {scope: rank for rank, scope in enumerate(dict.fromkeys(chain(*scopes)))}
    here: list[str] = []
    for index in sorted(range(len(names)), key=lambda at: [ranks[each] for each in scopes[at]]):
        path = paths[index]
        shared = len(
            list(takewhile(lambda pair: pair[0] == pair[1], zip(here, path, strict=False)))
        )
        yield len(here) - shared, path[shared:], names[index]
        here = path
    yield len(here), [], ""


class Ration:
    """Keeps a compressed file near its limit, though its size is known only between blocks."""

    def __init__(self, max_bytes: int, end_block: Callable[[], int]) -> None:
        """`end_block` returns the size so far."""
        self._room = max_bytes - _LAST_BYTES
        self._end_block = end_block
        self._in_block = min(max(self._room // _MOST_BYTES_A_PULSE, 1), _LONGEST_BLOCK)
        self._granted = 0

    def grant(self, pulses: int) -> int:
        """How many of these may be written before asking again: none, once the file is full."""
        if not self._in_block:
            size = max(self._end_block(), 1)
            half_of_the_rest = (self._room - size) * self._granted // size // 2
            if half_of_the_rest < MINOR_CYCLE:
                return 0
            self._in_block = min(half_of_the_rest, _LONGEST_BLOCK)
        pulses = min(pulses, self._in_block)
        self._in_block -= pulses
        self._granted += pulses
        return pulses
