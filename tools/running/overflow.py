"""Finding the order that lit the overflow lamp, without slowing the run.

Logging every order would. So the run only keeps a recent state from before the lamp was lit, and
a second machine goes over the stretch again, halving it each time.
"""

import time
from typing import TYPE_CHECKING, NamedTuple

from seac.sim.engines import Engine, create_machine
from seac.sim.machine import Machine
from seac.sim.observer import Needs, Observer, Slice
from seac.sim.snapshot import Snapshot

if TYPE_CHECKING:
    from seac.tools.asm import Assembly

_SNAPSHOT_SHARE = 0.002  # of the run's time


class Overflow(NamedTuple):
    number: int  # of the order, counted from 1
    address: int

    def describe(self, assembly: "Assembly | None" = None) -> str:
        line = assembly.lines.get(self.address) if assembly else None
        source = f" ({assembly.brief(line.where.outermost)})" if assembly and line else ""
        return f"Order {self.number:,} overflowed first, at address {self.address}{source}."


class FirstOverflow(Observer):
    """Watches a run on `engine`, during which nothing else may change the machine or its tape."""

    def __init__(self, engine: Engine = Engine.RTL) -> None:
        # The run's own engine is compiled already. The slow ones would double the wait.
        self._engine = Engine.FAST if engine == Engine.FAST else Engine.RTL
        self._unlit: Snapshot | None = None
        self._lit_by: int | None = None  # a count of orders
        self._snapshot_due = 0.0

    def before_slice(self, machine: Machine) -> Needs:
        now = time.perf_counter()
        if self._lit_by is None and now >= self._snapshot_due and not machine.overflow:
            self._unlit = machine.snapshot()
            self._snapshot_due = now + (time.perf_counter() - now) / _SNAPSHOT_SHARE
        return Needs()

    def after_slice(self, machine: Machine, done: Slice) -> None:
        if self._lit_by is None and machine.overflow:
            self._lit_by = machine.orders + 1  # a slice may end in the middle of an order

    def find(self) -> Overflow | None:
        """None if the lamp is dark, or was lit before the run."""
        unlit, lit_by = self._unlit, self._lit_by
        if unlit is None or lit_by is None:
            return None
        machine = create_machine(unlit, self._engine)
        stride = 1  # doubled until it passes the overflow, which is often near the start
        while lit_by - unlit.orders > 1:
            stride = min(2 * stride, (lit_by - unlit.orders) // 2)
            machine.load(unlit)
            machine.run(max_orders=unlit.orders + stride)
            if machine.overflow:
                lit_by = machine.orders
            else:
                unlit = machine.snapshot()
        return Overflow(lit_by, unlit.next)
