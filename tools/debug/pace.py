"""Holds a run to a multiple of SEAC's own speed."""

import time
from collections.abc import Callable

from seac.hdl.isa import PULSES_PER_SECOND
from seac.sim.machine import Machine
from seac.sim.observer import Needs, Observer
from seac.sim.progress import tick

_INTERVAL = 0.02  # seconds
_MOST_CAUGHT_UP = 0.5  # seconds; an engine that is too slow must not run up a debt


class Pace(Observer):
    """`speed` is asked again and again, since it may change during the run. None is flat out."""

    def __init__(self, speed: Callable[[], float | None]) -> None:
        self._speed_wanted = speed
        self._speed: float | None = None
        self._allowed = 0.0  # cycles
        self._counted_at = 0.0

    def before_slice(self, machine: Machine) -> Needs:
        while (speed := self._speed_wanted()) is not None:
            if speed != self._speed:
                self._speed, self._allowed = speed, machine.cycles
                self._counted_at = time.monotonic()
            if int(self._allowed) > machine.cycles:
                return Needs(max_cycles=int(self._allowed))
            self._wait(machine.cycles, speed * PULSES_PER_SECOND)
        self._speed = None
        return Needs()

    def _wait(self, cycles: int, rate: float) -> None:
        tick()
        time.sleep(max(self._counted_at + _INTERVAL - time.monotonic(), 0))
        now = time.monotonic()
        self._allowed += (now - self._counted_at) * rate
        self._allowed = min(self._allowed, cycles + 1 + _MOST_CAUGHT_UP * rate)
        self._counted_at = now
