"""Cuts a run into slices of about a frame, between which the worker takes messages."""

import time
from collections.abc import Callable, Generator
from typing import TypeVar

from seac.sim.errors import SeacError
from seac.sim.machine import Machine, Stop

T = TypeVar("T")

SLICE_SECONDS = 0.012
UNWATCHED_SLICE_SECONDS = 0.06  # with nothing to draw, fewer slices waste less time
MAX_OUTPUT_WORDS = 1_000_000
_FEWEST_CYCLES = 10_000
_MOST_GROWTH = 4


class Slicer:
    """Learns how many pulses fit in a slice. That depends on the program and on the device."""

    def __init__(self, seconds: float = SLICE_SECONDS) -> None:
        self._seconds = seconds
        self._cycles = _FEWEST_CYCLES

    def run(self, work: Callable[[int], T]) -> T:
        """Call `work` with the number of pulses that it should run."""
        started = time.perf_counter()
        result = work(self._cycles)
        seconds = max(time.perf_counter() - started, self._seconds / _MOST_GROWTH)
        self._cycles = max(_FEWEST_CYCLES, int(self._cycles * self._seconds / seconds))
        return result


def run_in_slices(
    machine: Machine, max_orders: int, max_cycles: int
) -> Generator[None, None, Stop]:
    """`machine.run`, for a caller that keeps all that is printed."""

    def run_for(cycles: int) -> Stop:
        last_cycle = min(max_cycles, machine.cycles + cycles)
        return machine.run(max_orders=max_orders, max_cycles=last_cycle)

    slicer = Slicer(UNWATCHED_SLICE_SECONDS)
    while True:
        stop = slicer.run(run_for)
        if stop != Stop.LIMIT or machine.orders >= max_orders or machine.cycles >= max_cycles:
            return stop
        if len(machine.output) > MAX_OUTPUT_WORDS:
            raise SeacError(
                f"the program has printed over {MAX_OUTPUT_WORDS:,} words, "
                "which is more than a page may hold: give it a limit"
            )
        yield
