"""A line of text, or of JSON, for each order that a machine finishes."""

import json
from functools import lru_cache
from typing import TextIO

import numpy as np

from seac.hdl.isa import Order
from seac.sim.errors import SeacError
from seac.sim.machine import Machine
from seac.sim.observer import NO_LIMIT, OrderLog, OrderLogger
from seac.sim.words import format_word, to_int
from seac.tools.asm import Assembly, format_order

Span = tuple[int | None, int | None]  # both ends included; None leaves an end open

_HEADING = f"{'order':>9} {'ends at µs':>13} {'took':>6}  {'at':>4}  {'as fetched':44}  stored\n"


def _closed(what: str, span: Span) -> tuple[int, int]:
    first, last = span[0] or 0, NO_LIMIT if span[1] is None else span[1]
    if not 0 <= first <= last:
        raise SeacError(f"the trace cannot go from {what} {first:,} to {what} {last:,}")
    return min(first, NO_LIMIT), min(last, NO_LIMIT)


class OrderTrace(OrderLogger):
    """An observer, or a `log` for `machine.run`. Orders are numbered from 1."""

    def __init__(
        self,
        machine: Machine,
        file: TextIO,
        assembly: Assembly | None = None,
        *,
        orders: Span = (None, None),
        cycles: Span = (None, None),
        as_json: bool = False,
    ) -> None:
        super().__init__(self)
        self._orders, self._cycles = _closed("order", orders), _closed("cycle", cycles)
        self._file, self._assembly, self._as_json = file, assembly, as_json
        self._done, self._time = machine.orders, machine.cycles
        self._heading = "" if as_json else _HEADING
        self._describe = lru_cache(maxsize=1 << 12)(self._describe_order)

    def __call__(self, log: OrderLog) -> None:
        if not len(log):
            return
        ends = log["cycles"]
        first = max(self._orders[0] - self._done - 1, int(np.searchsorted(ends, self._cycles[0])))
        last = min(
            self._orders[1] - self._done, int(np.searchsorted(ends, self._cycles[1], "right"))
        )
        if first < last:
            took = np.diff(ends, prepend=self._time)[first:last].tolist()
            numbers = range(self._done + first + 1, self._done + last + 1)
            lines = map(self._line, numbers, took, log[first:last].tolist())
            self._file.write(self._heading + "".join(lines))
            self._heading = ""
        self._done, self._time = self._done + len(log), int(ends[-1])

    def _line(self, number: int, took: int, record: tuple[int, ...]) -> str:
        address, word, stored, overflow, cycles = record
        text, source, stores = self._describe(address, word)
        if self._as_json:
            keys = {"order": number, "cycles": cycles, "took": took, "address": address}
            words = {"word": format_word(word), "stored": format_word(stored) if stores else None}
            more = {"text": text, "source": source or None, "overflow": bool(overflow)}
            return json.dumps(keys | words | more) + "\n"
        result = f"{format_word(stored)} {to_int(stored):15}" if stores else ""
        lamp = "  overflow" if overflow else ""
        line = f"{number:9} {cycles:13} {took:6}  {address:4}  {text:44}  {result:28}  {source}"
        return f"{line.rstrip()}{lamp}\n"

    def _describe_order(self, address: int, word: int) -> tuple[str, str, bool]:
        assembly, stores = self._assembly, bool(Order.decode(word).stores)
        if assembly is None:
            return format_order(word), "", stores
        line = assembly.lines.get(address)
        source = assembly.brief(line.where.outermost) if line else ""
        return assembly.order_text(address, word), source, stores
