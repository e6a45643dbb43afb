"""Finds a chosen order before the machine comes to it, by running a copy ahead.

The copy's log is searched in batches, so a condition that is false a million times costs little.
"""

import sys
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seac.hdl.isa import MEMORY_WORDS, ORDER_FIELDS, Op, Order, Work
from seac.sim.engines import Engine, create_machine
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.errors import SeacError
from seac.sim.machine import Machine, OrderLog, Stop
from seac.sim.observer import EMPTY_LOG
from seac.tools.debug.condition import Condition

if TYPE_CHECKING:
    from seac.tools.asm import Assembly

TRIAL_LABEL = "tally.trial"
_BATCH_ORDERS, _BATCH_CYCLES = 1 << 16, 1 << 26  # at most
_GROWTH = 16  # of one batch over the last: a short run must not wait for a long look
_LONG_SEARCH = 1 << 27  # pulses
_HAS_FAST_ENGINE = sys.platform != "emscripten"

Numbers = NDArray[np.int64]

# By an order's code, and by the last bit of its β.
_CODES = range(1 << ORDER_FIELDS["op"].width)
_WORDS_STORED = np.array([[len(Order(op, 0, odd, 0, 0).stores) for odd in (0, 1)] for op in _CODES])
_READS_TAPE = np.isin(_CODES, [op for op in Op if op.work == Work.READ_IN])


class OrderEvent(Enum):
    ARRIVAL = auto()  # the order stands at one of the addresses; a condition is judged before it
    STORE = auto()  # it stores to one of them; a condition is judged after it
    OVERFLOW = auto()  # it overflows, whether or not the lamp is lit already


@dataclass(frozen=True)
class Trigger:
    event: OrderEvent
    addresses: Collection[int] = ()
    condition: Condition | None = None


class Occurrence(NamedTuple):
    event: OrderEvent
    address: int
    orders: int  # the machine's counts as that order begins
    cycles: int


def trial_trigger(assembly: "Assembly | None") -> Trigger:
    if assembly is None or TRIAL_LABEL not in assembly.symbols:
        raise SeacError("only a game has trials, and this program is none")
    return Trigger(OrderEvent.ARRIVAL, [assembly.symbols[TRIAL_LABEL]])


class Lookahead:
    """Finds the `occurrence`th order that fits any trigger. Meanwhile the machine may only be run
    and fed. If `leaving`, the machine's present order does not count as an arrival."""

    def __init__(
        self, triggers: Sequence[Trigger], occurrence: int = 1, *, leaving: bool = False
    ) -> None:
        self.match: Occurrence | None = None
        self.orders = self.cycles = 0  # the machine can run to these and not begin that order
        self.triggers = triggers
        self._triggers = sorted(triggers, key=lambda trigger: trigger.event.value)
        self._words = {at for each in triggers if each.condition for at in each.condition.addresses}
        self._to_pass = occurrence - 1
        self._leaving = leaving
        self._copy: Machine | None = None
        self._tape: Numbers = np.empty(0, np.int64)
        self._batch, self._copied_at = 1, 0

    def advance(self, machine: Machine) -> bool:
        """Search another batch. Returns False if there is no more to see for now: the order is
        found, or the copy is stuck at a place that the machine has yet to reach."""
        if self.match or (self._copy is None and machine.orders < self.orders):
            return False
        started = time.perf_counter()
        copy = self._quickened(self._copy) if self._copy else self._copy_of(machine)
        copy.compile_seconds = time.perf_counter() - started
        self._copy = None  # for good, if the search is cancelled
        before, logs = _Moment.of(copy, self._words), [EMPTY_LOG]
        orders, cycles = copy.orders + self._batch - 1, copy.cycles + _BATCH_CYCLES
        stop = copy.run(max_orders=orders, max_cycles=cycles, log=logs.append)
        if stop == Stop.LIMIT:  # a batch ends between orders
            stop = copy.run(max_orders=copy.orders + 1, log=logs.append)
        copy.drop_output()
        machine.compile_seconds += copy.compile_seconds
        stuck = stop in (Stop.INPUT, Stop.ILLEGAL)
        batch = _Batch(np.concatenate(logs), before, copy, self._tape, stuck)
        if self._search(batch) and not stuck:
            self._copy, self._batch = copy, min(self._batch * _GROWTH, _BATCH_ORDERS)
        return self.match is None and not stuck

    def _copy_of(self, machine: Machine) -> Machine:
        state = replace(machine.snapshot(), overflow=False)
        self._tape, self._batch = np.array(state.tape if self._words else (), np.int64), 1
        self._copied_at = state.cycles
        return create_machine(state, Engine.RTL if isinstance(machine, HdlMachine) else Engine.FAST)

    def _quickened(self, copy: Machine) -> Machine:
        """Only a long search is worth the wait for a second engine to compile."""
        far = copy.cycles - self._copied_at > _LONG_SEARCH
        if far and _HAS_FAST_ENGINE and isinstance(copy, HdlMachine) and copy.tubes is None:
            return create_machine(copy.snapshot(), Engine.FAST)
        return copy

    def _search(self, batch: "_Batch") -> bool:
        """Returns whether the copy is of further use. Once its lamp is lit, it may not be."""
        fits = np.array([batch.fitting(trigger) for trigger in self._triggers])
        events = np.array([trigger.event for trigger in self._triggers])
        fits[events == OrderEvent.ARRIVAL, 0] &= not self._leaving
        overflows = fits[events == OrderEvent.OVERFLOW].nonzero()[1]
        finished = int(overflows[0]) + 1 if len(overflows) else batch.finished
        fitting = np.flatnonzero(fits[:, : finished + 1].any(axis=0))
        if len(fitting) > self._to_pass:
            finished = int(fitting[self._to_pass])
            event, address = events[fits[:, finished].argmax()], batch.address(finished)
            self.match = Occurrence(event, address, *batch.counts_before(finished))
        self._to_pass -= int((fitting < finished).sum())
        self._leaving &= not finished
        self.orders, self.cycles = batch.counts_before(finished)
        return not len(overflows)


class _Moment(NamedTuple):
    orders: int
    cycles: int
    words_unread: int
    words: dict[int, int]

    @classmethod
    def of(cls, machine: Machine, addresses: Collection[int]) -> "_Moment":
        words = {address: machine.examine(address) for address in addresses}
        return cls(machine.orders, machine.cycles, machine.words_unread, words)


class _Batch:
    """The orders that the copy has just finished, and last the one that it stands at."""

    def __init__(
        self, log: OrderLog, before: _Moment, copy: Machine, tape: Numbers, stuck: bool
    ) -> None:
        self.finished = len(log)
        self._log, self._before, self._copy = log, before, copy
        self._tape = tape[len(tape) - before.words_unread :]
        self._stuck = stuck

    def address(self, index: int) -> int:
        return int(self._log["address"][index]) if index < self.finished else self._copy.next

    def counts_before(self, index: int) -> tuple[int, int]:
        cycles = int(self._log["cycles"][index - 1]) if index else self._before.cycles
        return self._before.orders + index, cycles

    def fitting(self, trigger: Trigger) -> NDArray[np.bool_]:
        fits = np.zeros(self.finished + 1, bool)
        if trigger.event == OrderEvent.OVERFLOW:
            fits[self._log["overflow"].nonzero()[0][:1]] = True
        elif trigger.event == OrderEvent.ARRIVAL:
            marked = np.isin(np.arange(MEMORY_WORDS), list(trigger.addresses))
            fits[:-1], fits[-1] = marked[self._log["address"]], marked[self._copy.next]
        else:
            # By γ and the number of words stored.
            reaching = np.zeros((MEMORY_WORDS, _WORDS_STORED.max() + 1), bool)
            for offset in range(_WORDS_STORED.max()):
                reaching[np.array(list(trigger.addresses)) - offset, offset + 1 :] = True
            fits[:-1] = reaching[self._field("gamma"), self._words_stored()]
            fits[-1] = not trigger.condition and self._about_to_store(trigger.addresses)
        if trigger.condition and fits.any():
            numbers = {address: self._numbers(address) for address in trigger.condition.addresses}
            holds = trigger.condition.holds(numbers)
            fits &= holds if trigger.event == OrderEvent.ARRIVAL else np.roll(holds, -1)
        return fits

    def _field(self, name: str) -> Numbers:
        return np.asarray(
            (self._log["order"] & ORDER_FIELDS[name].mask) >> ORDER_FIELDS[name].shift
        )

    def _words_stored(self) -> Numbers:
        return np.asarray(_WORDS_STORED[self._field("op"), self._field("beta") & 1])

    def _about_to_store(self, addresses: Collection[int]) -> bool:
        word = self._copy.unfinished_order() or self._copy.examine(self._copy.next)
        order = Order.decode(word)
        return any(address in addresses for address in order.stores)

    def _numbers(self, address: int) -> Numbers:
        """What the address holds as each order begins."""
        counts, offsets = self._words_stored(), (address - self._field("gamma")) % MEMORY_WORDS
        storing = np.flatnonzero(offsets < counts)
        words = self._log["stored"][storing]
        # The log has only the last word of a block. The others came from the tape.
        inner = (offsets < counts - 1)[storing]
        if inner.any() and len(self._tape):
            words_read = counts * _READS_TAPE[self._field("op")]
            on_tape = (words_read.cumsum() - words_read + offsets)[storing[inner]]
            words[inner] = self._tape.take(on_tape, mode="clip")
        if len(words) and not self._stuck:  # also right for an order that was under way at first
            words[-1] = self._copy.examine(address)
        words = np.append(self._before.words[address], words)
        held_for = np.diff(storing, prepend=-1, append=self.finished)
        return np.repeat(np.where(words & 1, -(words >> 1), words >> 1), held_for)
