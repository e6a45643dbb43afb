"""Turning a machine's log of orders into a profile."""

from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np

from seac.hdl.isa import (
    ADDRESS_BITS,
    MEMORY_WORDS,
    MINOR_CYCLE,
    SEAC,
    TRANSFER_OPS,
    WILLIAMS_BASE,
    Access,
    Model,
    Op,
    Order,
)
from seac.sim.machine import Machine
from seac.sim.observer import Needs, Observer, Slice
from seac.tools.asm.assembly import Assembly
from seac.tools.asm.profile import Profile, Time

# The bits of an order that decide its time, waits apart: the operation, a unit, a count and γ.
_TIMED_BITS = Order(op=0xF, alpha=3, beta=1, gamma=MEMORY_WORDS - 1, delta=0).encode()
_ORDER_BITS = _TIMED_BITS.bit_length()
_NOWHERE = MEMORY_WORDS  # comes before the first order


class Profiler(Observer):
    """Notes the time of every order of the machine that it observes."""

    def __init__(self, assembly: Assembly | None = None) -> None:
        self._assembly = assembly
        self._counts: Counter[int] = Counter()
        self._cycles: Counter[int] = Counter()
        self._last_address = _NOWHERE
        self._last_cycle = -1
        self._model = SEAC

    def before_slice(self, machine: Machine) -> Needs:
        if self._last_cycle < 0:
            self._last_cycle, self._model = machine.cycles, machine.model
        return Needs(log=True)

    def after_slice(self, machine: Machine, done: Slice) -> None:
        if not len(log := done.log):
            return
        addresses, ends = log["address"], log["cycles"]
        before = np.concatenate(([self._last_address], addresses[:-1]))
        keys = (before << ADDRESS_BITS | addresses) << _ORDER_BITS | log["order"] & _TIMED_BITS
        by_key = np.argsort(keys)
        keys = keys[by_key]
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        distinct, counts = keys[firsts], np.diff(firsts, append=len(keys))
        cycles = np.add.reduceat(np.diff(ends, prepend=self._last_cycle)[by_key], firsts)
        self._counts.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))
        self._cycles.update(dict(zip(distinct.tolist(), cycles.tolist(), strict=True)))
        self._last_address, self._last_cycle = int(addresses[-1]), int(ends[-1])

    def profile(self, stop: str = "") -> Profile:
        """The orders finished so far."""
        times: dict[int, Time] = defaultdict(Time)
        mix: Counter[Op] = Counter()
        passes: Counter[tuple[int, int]] = Counter()
        for key, count in sorted(self._counts.items()):
            before, address = divmod(key >> _ORDER_BITS, MEMORY_WORDS)
            op, each = _without_waits(key & _TIMED_BITS, self._model)
            # An order that a snapshot caught half done shows less than its whole time.
            cycles = self._cycles[key]
            printing = min(cycles, each.printing * count)
            arithmetic = min(cycles - printing, each.arithmetic * count)
            times[address] += Time(count, cycles - printing - arithmetic, arithmetic, printing)
            mix[op] += count
            if before != _NOWHERE:
                passes[before, address] += count
        return Profile(dict(times), mix, passes, self._assembly, stop)


@lru_cache(maxsize=1 << 12)
def _without_waits(word: int, model: Model) -> tuple[Op, Time]:
    order = Order.decode(word)
    arithmetic, printing = 1, 0  # the fetch
    for step in order.steps(model):
        if isinstance(step, Access):
            in_tubes = (order.addresses[step.field] + step.offset) % MEMORY_WORDS >= WILLIAMS_BASE
            arithmetic += step.williams_time if in_tubes else 1
        elif order.op in TRANSFER_OPS:
            printing += step
        else:
            arithmetic += step
    return Op(order.op), Time(1, 0, arithmetic * MINOR_CYCLE, printing * MINOR_CYCLE)
