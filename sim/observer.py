"""Observers of a run. A check, a trace, a profile and a waveform can all watch the same one.

A machine runs in slices. Before each, every observer says what it needs, and the machine meets all
the needs at once. After it, every observer is shown what happened.
"""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seac.hdl.isa import MEMORY_WORDS

if TYPE_CHECKING:
    from seac.sim.machine import Machine

NO_LIMIT = 1 << 62
BREAK, WATCH = 1, 2  # marks on an address

# A record for each finished order: where it stood, the order as fetched, the last word that it
# stored (0 if none), the overflow lamp after it, and the machine's `cycles` at its end.
ORDER_RECORD = np.dtype(
    [(name, np.int64) for name in ("address", "order", "stored", "overflow", "cycles")]
)
OrderLog = NDArray[np.void]
EMPTY_LOG: OrderLog = np.empty(0, ORDER_RECORD)


class Stop(StrEnum):
    """Why a run ended."""

    HALT = "halt"
    LIMIT = "limit"
    INPUT = "input"
    ILLEGAL = "illegal"
    BREAKPOINT = "breakpoint"
    WATCHPOINT = "watchpoint"
    FENCE = "fence"
    OVERFLOW = "overflow"  # only the debugger stops for this


class Needs(NamedTuple):
    """What an observer asks of the coming slice. The limits are totals, beyond the present."""

    max_orders: int = NO_LIMIT
    max_cycles: int = NO_LIMIT
    log: bool = False
    signals: Sequence[str] = ()  # to be sampled at every pulse; only the HDL engines have them


class Request(NamedTuple):
    """What `Machine.run` asks of an engine for one slice."""

    max_orders: int
    max_cycles: int
    breakpoints: frozenset[int] = frozenset()
    watchpoints: frozenset[int] = frozenset()
    log: bool = False
    signals: Sequence[str] = ()

    @property
    def observing(self) -> bool:
        return bool(self.log or self.breakpoints or self.watchpoints)

    def marks(self) -> NDArray[np.int64]:
        """BREAK and WATCH for each address."""
        marks = np.zeros(MEMORY_WORDS, np.int64)
        marks[list(self.breakpoints)] |= BREAK
        marks[list(self.watchpoints)] |= WATCH
        return marks


class Slice(NamedTuple):
    """What happened in a slice. `stop` is None if only a limit or the slice's end was reached."""

    stop: Stop | None
    log: OrderLog = EMPTY_LOG
    samples: NDArray[np.void] | None = None  # a record a pulse; each signal asked for is a field


class Observer:
    """`with machine.observed_by(observer):` makes it watch every run meanwhile."""

    def before_slice(self, machine: "Machine") -> Needs:
        return Needs()

    def after_slice(self, machine: "Machine", done: Slice) -> Stop | None:
        """Ctrl-C is held back until every observer has had this. Returning a stop ends the run."""
        return None


class OrderLogger(Observer):
    """Hands each batch of records to a function."""

    def __init__(self, take: Callable[[OrderLog], object]) -> None:
        self._take = take

    def before_slice(self, machine: "Machine") -> Needs:
        return Needs(log=True)

    def after_slice(self, machine: "Machine", done: Slice) -> None:
        if len(done.log):
            self._take(done.log)
