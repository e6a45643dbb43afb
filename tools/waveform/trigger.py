"""Finds a chosen order before the machine comes to it, by running a copy ahead."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from seac.hdl.isa import BLOCK_WORDS, COMPARE_OPS, MEMORY_WORDS, ORDER_FIELDS, Op
from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import Machine, OrderLog, Stop

if TYPE_CHECKING:
    from seac.tools.asm import Assembly

TRIAL_LABEL = "tally.trial"
_STRIDE = 1 << 28  # pulses; many times the longest order
_STORING_OPS = [op for op in Op if op not in (*COMPARE_OPS, Op.OUT)]


@dataclass(frozen=True)
class Trigger:
    """The `occurrence`th order from now that stands at `address`, or that stores there."""

    address: int
    occurrence: int = 1
    by_store: bool = False

    def fits(self, addresses: NDArray[np.int64], orders: NDArray[np.int64]) -> NDArray[np.intp]:
        """The indices of the orders that count."""
        if not self.by_store:
            return np.flatnonzero(addresses == self.address)
        op, beta, gamma = (
            (orders & ORDER_FIELDS[name].mask) >> ORDER_FIELDS[name].shift
            for name in ("op", "beta", "gamma")
        )
        words = np.where((op == Op.IN) & (beta % 2 == 0), BLOCK_WORDS, 1)
        reached = (self.address - gamma) % MEMORY_WORDS < words
        return np.flatnonzero(reached & np.isin(op, _STORING_OPS))


def trial_trigger(assembly: "Assembly | None", trials_on: int) -> Trigger:
    if assembly is None or TRIAL_LABEL not in assembly.symbols:
        raise SeacError("only a game has trials, and this program is none")
    return Trigger(assembly.symbols[TRIAL_LABEL], trials_on)


class Scout:
    """For one trigger and one machine, which only runs and is fed in the meantime."""

    def __init__(self, trigger: Trigger) -> None:
        self._trigger = trigger
        self._to_pass = trigger.occurrence - 1
        self._seen = 0  # orders, counted like the machine's
        self._found: int | None = None

    def orders_before(self, machine: Machine) -> int:
        """A count of orders that the machine can run to without starting on the trigger's order.

        Ask again there. When the answer is the machine's own count, that order is next.
        """
        if self._found is None and self._seen <= machine.orders:
            self._look_ahead(machine)
        # A copy that got nowhere was stuck, and the machine has to find that out for itself.
        return max(self._seen, machine.orders + 1) if self._found is None else self._found

    def _look_ahead(self, machine: Machine) -> None:
        state = machine.snapshot()
        needs_pulses = state.registers is not None or state.tubes is not None
        copy = create_machine(state, Engine.RTL if needs_pulses else Engine.FAST)
        self._seen = copy.orders
        stop = copy.run(max_cycles=copy.cycles + _STRIDE, log=self._count)
        if stop in (Stop.INPUT, Stop.ILLEGAL) and self._found is None and not self._to_pass:
            reading = copy.snapshot().reading  # an unfinished order is in no log
            order = reading.order if reading else copy.examine(copy.next)
            if len(self._trigger.fits(np.array([copy.next]), np.array([order]))):
                self._found = self._seen

    def _count(self, log: OrderLog) -> None:
        if self._found is None:
            fitting = self._trigger.fits(log["address"], log["order"])
            if len(fitting) > self._to_pass:
                self._found = self._seen + int(fitting[self._to_pass])
            self._to_pass -= len(fitting)
            self._seen += len(log)
