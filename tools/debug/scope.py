"""An oscilloscope on the bus, the adder and the beam: what they did in the latest pulses."""

import numpy as np
from numpy.typing import NDArray

from seac.hdl.isa import MINOR_CYCLE
from seac.sim.machine import NO_LIMIT, Machine
from seac.sim.observer import Needs, Observer, Slice

WIRES = {
    "action": "control.console.action",
    "address": "control.address",
    "read_bus": "read_bus",
    "write_bus": "write_bus",
    "writing": "writing",
    "x": "arithmetic.adder.x",
    "y": "arithmetic.adder.y",
    "carry": "arithmetic.adder.carry",
    "sum": "arithmetic.adder.sum",
    "adding": "arithmetic.adder.enable",
    "beam": "williams.beam",
    "serving": "williams.serving",
}
PULSE_RECORD = np.dtype([(name, np.uint16) for name in WIRES])
Pulses = NDArray[np.void]
MOST_PULSES = MINOR_CYCLE << 10  # that are kept


class PulseSampler(Observer):
    """Sampling is slow, so only the end of a move is sampled, and only if `aim` has foretold it."""

    def __init__(self, machine: Machine) -> None:
        self.depth = 2 * MINOR_CYCLE  # pulses sampled before a limit of cycles
        self._machine = machine
        self._pulses: Pulses = np.empty(0, PULSE_RECORD)
        self._sampling = False
        self._first = 0  # the cycle of the first of them
        self._from_order = self._from_cycle = self._to_cycle = NO_LIMIT

    def aim(self, max_orders: int, max_cycles: int) -> None:
        """Say where the coming move will end, unless something stops it sooner."""
        self._from_order = max_orders - 1
        self._from_cycle, self._to_cycle = max_cycles - self.depth, NO_LIMIT

    def attach(self, machine: Machine) -> None:
        """For when the machine is replaced or takes another history. Going back needs no call."""
        self._machine, self._pulses = machine, self._pulses[:0]

    def latest(self, count: int) -> Pulses:
        """The last pulses before the present one, oldest first; fewer if they were not seen."""
        seen = self._before(self._machine.cycles)
        return seen[max(len(seen) - count, 0) :]

    def before_slice(self, machine: Machine) -> Needs:
        cycles = machine.cycles
        self._pulses = self._before(cycles)
        self._first = cycles - len(self._pulses)
        if machine.orders >= self._from_order:  # an order that waits for a device is cut short
            self._from_order = NO_LIMIT
            self._from_cycle = cycles
            self._to_cycle = cycles + machine.model.longest_calculation * MINOR_CYCLE
        self._sampling = self._from_cycle <= cycles < self._to_cycle
        if cycles < self._from_cycle:
            return Needs(self._from_order, self._from_cycle)
        if self._sampling:
            return Needs(max_cycles=self._to_cycle, signals=tuple(WIRES.values()))
        return Needs()

    def after_slice(self, machine: Machine, done: Slice) -> None:
        if done.samples is None or not self._sampling:
            return
        new = done.samples[list(WIRES.values())].astype(PULSE_RECORD)
        pulses = np.concatenate([self._pulses, new])
        self._pulses = pulses[-MOST_PULSES:]
        self._first += len(pulses) - len(self._pulses)

    def _before(self, cycle: int) -> Pulses:
        count = cycle - self._first
        return self._pulses[: count if 0 <= count <= len(self._pulses) else 0]
