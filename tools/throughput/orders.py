"""Timing single orders, with their words at every distance along a delay line."""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from seac.hdl.isa import (
    ALPHA,
    BETA,
    TRANSFER_OPS,
    WILLIAMS_BASE,
    Access,
    Model,
    Op,
    Order,
    Unit,
    exit_fields,
)
from seac.sim.image import Image
from seac.sim.machine import Machine, OrderLog
from seac.tools.asm import Memory

_BATCH = 256  # orders in one image
_OPERANDS = _BATCH  # in the mercury, the operands lie after the orders
_PACERS = WILLIAMS_BASE + _BATCH
_PACER_TARGET = WILLIAMS_BASE - 1


class OrderTime(NamedTuple):
    """In microseconds. An input or output order moves one word on the wire."""

    op: Op
    memory: Memory
    least: float
    mean: float
    most: float


def time_order(machine: Machine, op: Op, memory: Memory) -> OrderTime:
    times = _times(machine, memory, list(_trials(op, memory, Unit.WIRE, machine.model)))
    return OrderTime(op, memory, min(times), fmean(times), max(times))


def time_printing(machine: Machine, unit: Unit) -> float:
    """One word, from the Williams memory."""
    trials = list(_trials(Op.OUT, Memory.WILLIAMS, unit, machine.model))
    return _times(machine, Memory.WILLIAMS, trials)[0]


def _trials(op: Op, memory: Memory, unit: Unit, model: Model) -> Iterator[Order]:
    """Orders for consecutive addresses, and so for each phase of a line in turn.

    Every distance is tried from an order to the first word that it reads, and apart from that to
    the word that it writes. A second word read is as far again, which keeps long lines quick.
    """
    fields = {ALPHA: int(unit), BETA: 1} if op in TRANSFER_OPS else {}
    steps = Order(op, unit, 1, 0, 0).steps(model)
    accesses = [step for step in steps if isinstance(step, Access)]
    length = model.words_per_line if memory == Memory.MERCURY else 1
    operands = _OPERANDS if memory == Memory.MERCURY else WILLIAMS_BASE + 1
    kinds = sorted({access.writes for access in accesses})
    for *distances, phase in product(range(length), repeat=len(kinds) + 1):
        for access in accesses:
            phase = (phase + distances[kinds.index(access.writes)]) % length
            fields[access.field] = operands + phase
        yield Order(op, *(fields.get(field, 0) for field in range(4)))


def _times(machine: Machine, memory: Memory, trials: Sequence[Order]) -> list[int]:
    """Before each trial runs a pacer, which always ends at the same point of the lines' turn."""
    base = memory.addresses.start
    pacers = {
        _PACERS + n: Order(Op.MASK, _PACERS, _PACERS, _PACER_TARGET, base + n).encode()
        for n in range(min(_BATCH, len(trials)))
    }
    logs: list[OrderLog] = []
    for first in range(0, len(trials), _BATCH):
        batch = trials[first : first + _BATCH]
        words = {
            base + n: _leading_to(_PACERS + (n + 1) % _BATCH, order).encode()
            for n, order in enumerate(batch)
        }
        machine.load(Image(_PACERS, pacers | words))
        machine.feed([0] * len(batch))
        machine.run(max_orders=2 * len(batch), log=lambda log: logs.append(log.copy()))
    ends = np.concatenate(logs)["cycles"]
    return [int(time) for time in ends[1::2] - ends[0::2]]


def _leading_to(address: int, order: Order) -> Order:
    exits = exit_fields(order.op)
    fields = (address if field in exits else at for field, at in enumerate(order.addresses))
    return Order(order.op, *fields)
