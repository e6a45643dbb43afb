"""The ways in which a window finds the pulse at which it opens."""

from collections.abc import Sequence
from operator import eq, ne
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from seac.sim.errors import SeacError
from seac.sim.machine import NO_LIMIT, Machine
from seac.sim.netlist.probes import Samples
from seac.tools.asm.addresses import find_address, find_addresses
from seac.tools.asm.mistakes import quoted
from seac.tools.debug.condition import Condition, Relation, split_comparisons
from seac.tools.debug.lookahead import Lookahead, OrderEvent, Trigger, trial_trigger
from seac.tools.waveform.signals import BLANK, Trace, choose_traces
from seac.tools.waveform.window import Window

if TYPE_CHECKING:
    from seac.tools.asm import Assembly


class Opening:
    """At a pulse known from the start. In the others, `cycle` is a least value until `found`."""

    def __init__(self, cycle: int, found: bool = True) -> None:
        self.cycle, self.found = cycle, found
        self.sources: Sequence[str] = ()  # the signals that `inspect` needs

    def approach(self, machine: Machine, pulses: int) -> int:
        """Try to see that far ahead. Returns the count of orders at which to ask again."""
        return NO_LIMIT

    def inspect(self, cycle: int, samples: Samples) -> None:
        """Look through whole minor cycles, or part of one."""


class _AtOrder(Opening):
    def __init__(self, trigger: Trigger, occurrence: int) -> None:
        super().__init__(0, found=False)
        self._lookahead = Lookahead([trigger], occurrence)

    def approach(self, machine: Machine, pulses: int) -> int:
        lookahead = self._lookahead
        while lookahead.cycles <= machine.cycles + pulses and lookahead.advance(machine):
            pass
        self.cycle, self.found = lookahead.cycles, lookahead.match is not None
        # A copy that got nowhere is stuck, and the machine has to find that out for itself.
        return NO_LIMIT if self.found else max(lookahead.orders, machine.orders + 1)


class _AtSignals(Opening):
    """When a condition on signals becomes true. Every pulse until then has to be sampled."""

    def __init__(self, tests: Sequence["_SignalTest"], occurrence: int) -> None:
        super().__init__(0, found=False)
        self.sources = [path for test in tests for path in test.trace.sources]
        self._tests, self._to_pass, self._held = tests, occurrence - 1, False

    def inspect(self, cycle: int, samples: Samples) -> None:
        holds = np.logical_and.reduce([test.holds(samples) for test in self._tests])
        rising = np.flatnonzero(holds & ~np.append(self._held, holds[:-1]))
        if len(rising) > self._to_pass:
            self.cycle, self.found = cycle + int(rising[self._to_pass]), True
        self._to_pass, self._held = self._to_pass - len(rising), holds[-1]


class _SignalTest:
    def __init__(self, trace: Trace, relation: Relation, value: str) -> None:
        self.trace, self._relation, self._text = trace, relation, value.casefold()
        if trace.text and relation not in (eq, ne):
            raise SeacError(f"{trace.name} is text, so compare it with = or !=")
        try:
            self._number = 0 if trace.text else int(value, 0)
        except ValueError:
            raise SeacError(f"compare {trace.name} with a number such as 5 or 0x1F") from None
        if not 0 <= self._number < 1 << trace.width:
            raise SeacError(f"{trace.name} is 0 to {(1 << trace.width) - 1}, never {self._number}")

    def holds(self, samples: Samples) -> NDArray[np.bool_]:
        trace, values = self.trace, self.trace.values(samples)
        if trace.text:
            met = [
                each
                for each in np.unique(values)
                if trace.shown(int(each)).casefold() == self._text
            ]
            holds = np.isin(values, met, invert=self._relation is ne)
        else:
            holds = self._relation(values, self._number)
        if trace.work_out:
            holds &= values < BLANK
        return holds.repeat(len(samples) // len(values))


def opening_of(
    window: Window, assembly: "Assembly | None", traces: Sequence[Trace], now: int
) -> Opening:
    """`traces` are all that there are, and `now` is the machine's count of pulses."""
    occurrence = window.occurrence or window.from_trial or 1
    if window.from_trial is not None:
        return _AtOrder(trial_trigger(assembly), occurrence)
    if window.from_overflow:
        return _AtOrder(Trigger(OrderEvent.OVERFLOW), occurrence)
    if window.from_value is not None:
        return _on_value(window.from_value, occurrence, assembly, traces)
    for event, place in (
        (OrderEvent.ARRIVAL, window.from_label),
        (OrderEvent.STORE, window.from_store),
    ):
        if place is not None:
            return _AtOrder(Trigger(event, find_addresses(place, assembly)), occurrence)
    return Opening(max(window.from_cycle or 0, now))


def _on_value(
    text: str, occurrence: int, assembly: "Assembly | None", traces: Sequence[Trace]
) -> Opening:
    """A name is a place if it can be, and else a signal."""
    comparisons, signals = split_comparisons(text), []
    for name, _, _ in comparisons:
        try:
            find_address(name, assembly)
        except SeacError as not_a_place:
            try:
                signals.append(choose_traces([name], traces))
            except SeacError:
                raise SeacError(f"{not_a_place} (nor is that a signal's name)") from None
            if len(signals[-1]) > 1:
                raise SeacError(f"{quoted(name)} fits several signals: name one") from None
    if not signals:
        condition = Condition.parse(text, lambda place: find_address(place, assembly))
        return _AtOrder(Trigger(OrderEvent.STORE, condition.addresses, condition), occurrence)
    if len(signals) < len(comparisons):
        raise SeacError(
            f"{quoted(text)} names both words and signals, and can have one kind only; "
            "a signal with its group, such as arithmetic.sum, is never taken for a word"
        )
    pairs = zip(signals, comparisons, strict=True)
    return _AtSignals([_SignalTest(trace, *test[1:]) for (trace,), test in pairs], occurrence)
