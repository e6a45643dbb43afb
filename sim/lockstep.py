"""Runs the `fast` engine beside the HDL, and finds the first order at which they differ."""

from typing import Any, NamedTuple

import numpy as np

from seac.hdl.isa import MINOR_CYCLE
from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import Machine, Printed, Request
from seac.sim.observer import EMPTY_LOG, NO_LIMIT, Needs, Observer, OrderLog, Slice, Stop
from seac.sim.snapshot import Snapshot
from seac.sim.words import format_word

STRIDE = 4096  # orders between comparisons of all memory; each order's record is compared anyway
_GRACE = 100 * MINOR_CYCLE  # for an order that is late, before it is taken never to end
_STUCK = (Stop.INPUT, Stop.ILLEGAL)


class Divergence(Exception):
    """The engines differ at order `number` (counted from 1), which stood at `address`."""

    def __init__(self, number: int, address: int, difference: str) -> None:
        super().__init__(f"the engines differ at order {number}, address {address}: {difference}")
        self.number = number
        self.address = address


class _Outcome(NamedTuple):
    stop: Stop | None
    log: OrderLog
    facts: dict[str, Any]
    memory: list[int]


class Lockstep(Observer):
    """Brings the `fast` engine level after each slice, and raises `Divergence` if the two differ.

    A stretch runs from the end of one order to the end of a later one, since `fast` knows no more.
    """

    def __init__(self) -> None:
        self._reference: Machine | None = None
        self._start: Snapshot | None = None  # of the stretch
        self._paused: Snapshot | None = None  # where the last slice left the machine

    def before_slice(self, machine: Machine) -> Needs:
        if machine.tubes:
            raise SeacError("fallible tubes cannot be checked: the fast engine has no sweep")
        state, self._printed_before = machine.snapshot(), len(machine.output)
        if state.registers is None:
            self._start, self._log, self._output = state, EMPTY_LOG, list[Printed]()
            return Needs(machine.orders + STRIDE, log=True)
        if state != self._paused:  # it was changed by hand, so join at the end of this order
            self._start = None
        return Needs(machine.orders + 1, log=True)

    def after_slice(self, machine: Machine, done: Slice) -> None:
        self._paused = machine.snapshot()
        if self._start is None:
            return
        self._log = np.concatenate([self._log, done.log])
        self._output += machine.output[self._printed_before :]
        self._reference = self._reference or create_machine(self._start, Engine.FAST)
        self._reference.load(self._start)
        expected = _advance(self._reference, machine.orders + (done.stop in _STUCK))
        if self._paused.registers is None:
            found = _outcome(machine, done.stop, self._log, self._output)
            waited = machine.cycles - self._reference.cycles
            if done.stop is None and 0 < waited <= machine.model.words_per_line * MINOR_CYCLE:
                del found.facts["the cycle count"]  # it is waiting for the next order to come round
            difference = _difference(found, expected)
        elif not np.array_equal(self._log, expected.log):
            difference = "their logs of the order differ"
        else:
            due = _advance(self._reference, machine.orders + 1).facts["the cycle count"]
            difference = "the HDL does not end it" if machine.cycles > due + _GRACE else None
        if difference:
            raise _locate(machine, self._reference, self._start, difference)


def run_checked(machine: Machine, **options: Any) -> Stop:
    """`machine.run`, with the `fast` engine in step. Raises `Divergence` if they part."""
    with machine.observed_by(Lockstep()):
        return machine.run(**options)


def _advance(machine: Machine, max_orders: int, max_cycles: int = NO_LIMIT) -> _Outcome:
    already_printed = len(machine.output)
    stop, log, _ = machine.run_unobserved(Request(max_orders, max_cycles, log=True))
    return _outcome(machine, stop, log, machine.output[already_printed:])


def _outcome(machine: Machine, stop: Stop | None, log: OrderLog, output: list[Printed]) -> _Outcome:
    facts = {
        "the stop": (stop if stop in (Stop.HALT, *_STUCK) else Stop.LIMIT).value,
        "the count of orders": machine.orders,
        "the cycle count": machine.cycles,
        "the next address": machine.next,
        "the overflow lamp": machine.overflow,
        "the output": [(each.unit.name, format_word(each.word)) for each in output],
    }
    return _Outcome(stop, log, facts, machine.memory())


def _difference(found: _Outcome, expected: _Outcome) -> str | None:
    for name, value in found.facts.items():
        if value != expected.facts[name]:
            return f"{name} is {value} in the HDL and {expected.facts[name]} on the fast engine"
    if found.memory != expected.memory:
        at = int(np.flatnonzero(np.array(found.memory) != expected.memory)[0])
        ours, theirs = format_word(found.memory[at]), format_word(expected.memory[at])
        return f"word {at} is {ours} in the HDL and {theirs} on the fast engine"
    return None if np.array_equal(found.log, expected.log) else "their logs of the order differ"


def _locate(machine: Machine, reference: Machine, start: Snapshot, difference: str) -> Divergence:
    """Go over the stretch again an order at a time, comparing everything."""
    last = machine.orders + 1
    machine.load(start)
    reference.load(start)
    for number in range(start.orders + 1, last + 1):
        address = reference.next
        expected = _advance(reference, number)
        if first := _difference(_advance(machine, number, reference.cycles + _GRACE), expected):
            return Divergence(number, address, first)
        if expected.stop in _STUCK:
            break
    # The fault hangs on something that an earlier order left in the HDL's registers.
    return Divergence(number, address, f"by the end of the stretch, {difference}")
