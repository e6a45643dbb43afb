"""What the HDL engines need from the simulator that clocks their harness."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.uint64]
EVERY_ROW = slice(None)


class Simulator(Protocol):
    """`get` and `set` reach registers. A run ends early when the harness's `attention` rises.

    `warm_up` does any slow preparation, and gives the clocks that are best run before the next.
    """

    def get(self, signal: Any) -> int: ...
    def set(self, signal: Any, value: int) -> None: ...
    def read_rows(self, memory: Any, rows: slice) -> Rows: ...
    def write_rows(self, memory: Any, rows: slice, values: ArrayLike) -> None: ...
    def warm_up(self) -> int: ...
    def run(self, clocks: int) -> int: ...
    def record(self, signals: Sequence[Any], clocks: int) -> Rows: ...


def set_all(simulator: Simulator, *settings: tuple[Any, int | Enum]) -> None:
    for signal, value in settings:
        simulator.set(signal, value.value if isinstance(value, Enum) else int(value))
