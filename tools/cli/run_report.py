"""What `seac run` prints: words as they come, then where the machine stopped."""

import json
import shutil
import sys
from typing import TYPE_CHECKING, TextIO

from seac.hdl.isa import Order
from seac.sim.words import format_word, to_float, to_int
from seac.tools.common.units import format_cycles, format_seconds

if TYPE_CHECKING:
    from seac.sim.machine import Machine


def _describe(word: int) -> str:
    return f"{format_word(word)}  {to_float(word):16.13f}  {to_int(word):15}"


class TextReport:
    def __init__(self, machine: "Machine") -> None:
        self._machine = machine

    def drain(self) -> None:
        if printed := self._machine.take_output():
            lines = (f"{unit.name.lower():11}  {_describe(word)}" for unit, word in printed)
            print("\n".join(lines), flush=True)

    def finish(self, stop: str, seconds: float, dump: bool) -> None:
        machine = self._machine
        if dump:
            for address, word in enumerate(machine.memory()):
                if word:
                    print(f"{address:<11}  {_describe(word)}")
        print(self._why(stop))
        orders = f"{machine.orders:,} order{'' if machine.orders == 1 else 's'}"
        print(
            f"{orders} and {machine.cycles:,} pulses: {format_cycles(machine.cycles)} in 1954; "
            f"this run took {format_seconds(seconds)}."
        )
        if machine.overflow:
            print("The overflow lamp is lit.")

    def _why(self, stop: str) -> str:
        at = self._machine.next
        if stop == "illegal":
            word = self._machine.examine(at)
            order = Order.decode(word)
            unit_is_wrong = order._replace(alpha=0).legal
            fault = f"unit {order.alpha}" if unit_is_wrong else f"operation {order.op:X}"
            return f"Stopped as illegal at address {at}, {format_word(word)}: there is no {fault}."
        if stop == "input":
            return f"Out of input: the order at address {at} waits for a word. Give --input TAPE."
        how = {"halt": "Halted", "limit": "Reached the limit"}.get(stop, stop.capitalize())
        return f"{how}; it would go on at address {at}."


class JsonReport:
    """The output waits in `spool`, a file, so that a long run does not fill the memory."""

    def __init__(self, machine: "Machine", spool: TextIO) -> None:
        self._machine = machine
        self._spool = spool
        self._separator = ""

    def drain(self) -> None:
        if printed := self._machine.take_output():
            words = json.dumps([format_word(word) for _, word in printed])
            self._spool.write(self._separator + words[1:-1])
            self._separator = ", "

    def finish(self, stop: str, seconds: float, dump: bool) -> None:
        machine = self._machine
        record: dict[str, object] = {"stop": stop}
        record |= {
            name: getattr(machine, name) for name in ("cycles", "orders", "next", "overflow")
        }
        if dump:
            record["memory"] = [format_word(word) for word in machine.memory()]
        sys.stdout.write(json.dumps(record)[:-1] + ', "output": [')
        self._spool.seek(0)
        shutil.copyfileobj(self._spool, sys.stdout)
        print("]}", flush=True)
