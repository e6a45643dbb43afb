"""Keeps some orders to some words. SEAC had no such thing, and it changes no pulse of a run."""

from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from seac.hdl.isa import ADDRESS_BITS, MEMORY_WORDS, Order
from seac.sim.observer import NO_LIMIT, Needs, Observer, Request, Slice, Stop

if TYPE_CHECKING:
    from seac.sim.machine import Machine


class Use(IntEnum):
    READ = 0
    STORE = 1
    JUMP = 2


class Breach(NamedTuple):
    use: Use
    address: int  # the word reached


class Fence:
    """Set `machine.fence` to one. A run then ends with `Stop.FENCE`, standing before the first
    order that would breach it. A comparison breaches it if either of its ways on would."""

    def __init__(self) -> None:
        self.zones = np.zeros(MEMORY_WORDS, np.int64)  # a bit for each zone that an address is in
        self.allowed = np.zeros((len(Use), MEMORY_WORDS), np.int64)  # the zones that may use it so
        self._next_zone = 1

    def confine(
        self,
        orders: Iterable[int],
        *,
        reads: Iterable[int],
        stores: Iterable[int],
        jumps: Iterable[int],
    ) -> None:
        """Whatever is obeyed at the addresses `orders` may use only these addresses."""
        zone, self._next_zone = self._next_zone, self._next_zone << 1
        self.zones[list(orders)] |= zone
        for use, addresses in zip(Use, (reads, stores, jumps), strict=True):
            self.allowed[use, list(addresses)] |= zone

    def breach(self, address: int, word: int) -> Breach | None:
        """What this word, obeyed at this address, would reach that it may not."""
        zones = int(self.zones[address])
        return next((each for each in _uses(word) if zones & ~self.allowed[each]), None)


@lru_cache(maxsize=1 << 14)
def _uses(word: int) -> list[Breach]:
    order = Order.decode(word)
    by_use = zip(Use, (order.reads, order.stores, order.exits), strict=True)
    return [Breach(use, address) for use, addresses in by_use for address in addresses]


class FenceGuard(Observer):
    """For an engine that cannot stop at a fence: finds a breach in the log, and goes back to it."""

    def __init__(self, fence: Fence) -> None:
        self._fence = fence
        self._innocent: set[int] = set()

    def before_slice(self, machine: "Machine") -> Needs:
        self._before, self._printed = machine.snapshot(), len(machine.output)
        return Needs(log=True)

    def after_slice(self, machine: "Machine", done: Slice) -> Stop | None:
        obeyed = done.log["order"] << ADDRESS_BITS | done.log["address"]
        if (unfinished := machine.unfinished_order()) is not None:
            obeyed = np.append(obeyed, unfinished << ADDRESS_BITS | machine.next)
        suspects = set(obeyed[self._fence.zones[obeyed % MEMORY_WORDS] != 0].tolist())
        suspects -= self._innocent
        breach = self._fence.breach
        guilty = [each for each in suspects if breach(each % MEMORY_WORDS, each >> ADDRESS_BITS)]
        self._innocent |= suspects.difference(guilty)
        if not guilty:
            return None
        orders = self._before.orders + int(np.isin(obeyed, guilty).argmax())
        output = machine.output[: self._printed]
        machine.load(self._before)
        machine.output = output
        machine.run_unobserved(Request(orders, NO_LIMIT))
        return Stop.FENCE
