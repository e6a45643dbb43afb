"""Cuts a run into slices of about a frame, between which the worker takes messages."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

SLICE_SECONDS = 0.012
_FEWEST_CYCLES = 10_000
_MOST_GROWTH = 4


class Slicer:
    """Learns how many pulses fit in a slice. That depends on the program and on the device."""

    def __init__(self) -> None:
        self._cycles = _FEWEST_CYCLES

    def run(self, work: Callable[[int], T]) -> T:
        """Call `work` with the number of pulses that it should run."""
        started = time.perf_counter()
        result = work(self._cycles)
        seconds = max(time.perf_counter() - started, SLICE_SECONDS / _MOST_GROWTH)
        self._cycles = max(_FEWEST_CYCLES, int(self._cycles * SLICE_SECONDS / seconds))
        return result
