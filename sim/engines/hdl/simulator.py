"""What the HDL engines need to know of their design, and of the simulator that clocks it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seac.hdl.registers import Register
from seac.sim.netlist.probes import Samples

Rows = NDArray[np.uint64]
EVERY_ROW = slice(None)
BUFFER_WORDS = 4096  # of the harness's tape, output and log


class RegisterFacts(NamedTuple):
    marks: Register  # as its unit declares it, without the signal
    width: int
    depth: int | None  # if it is a memory


class Description(NamedTuple):
    """Plain data, so that a cached engine starts without importing Amaranth."""

    signals: Mapping[str, int]  # the width of each, by dotted path
    registers: Mapping[str, RegisterFacts]


class Simulator(Protocol):
    """Parts go by the names of `Design.parts`. `get` and `set` reach registers, and `peek` and
    `sample` any signal, by the rest of its name after a scope. A run ends early when the harness's
    `attention` rises.

    `warm_up` does any slow preparation, and returns the clocks that are best run before the next.
    """

    def get(self, name: str, /) -> int: ...
    def set(self, name: str, value: int, /) -> None: ...
    def read_rows(self, memory: str, rows: slice, /) -> Rows: ...
    def write_rows(self, memory: str, rows: slice, values: ArrayLike, /) -> None: ...
    def warm_up(self, scope: str | None = None, /) -> int: ...
    def run(self, clocks: int, /) -> int: ...
    def sample(self, scope: str, names: Sequence[str], clocks: int, /) -> Samples: ...
    def peek(self, scope: str, names: Sequence[str], /) -> list[int]: ...


def set_all(simulator: Simulator, values: Mapping[str, int]) -> None:
    for name, value in values.items():
        simulator.set(name, int(value))
