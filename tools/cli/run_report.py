"""What `seac run` prints: words as they come, then where the machine stopped."""

import json
import shutil
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, TextIO

from seac.sim.machine import Machine, Stop
from seac.sim.paper import TYPEWRITERS, typed
from seac.sim.words import format_word, to_float, to_int
from seac.tools.common.units import format_count, format_cycles, format_seconds
from seac.tools.running import FirstOverflow, describe_stop, describe_unread_tape, run_record

if TYPE_CHECKING:
    from seac.tools.asm import Assembly

_LONGEST_HELD = 4096  # characters


@dataclass(frozen=True)
class RunSummary:
    machine: Machine
    stop: str
    seconds: float
    first_overflow: FirstOverflow
    assembly: "Assembly | None"

    def why(self) -> str:
        advice = " Give --input TAPE." if self.stop == Stop.INPUT else ""
        return describe_stop(self.machine, self.stop) + advice

    def cost(self) -> str:
        machine = self.machine
        return (
            f"{format_count(machine.orders, 'order')} and {machine.cycles:,} pulses: "
            f"{format_cycles(machine.cycles)} in 1954; "
            f"this run took {format_seconds(self.seconds - machine.compile_seconds)}."
        )

    def remarks(self) -> Iterator[str]:
        if self.machine.overflow:
            first = self.first_overflow.find()
            cause = first.describe(self.assembly) if first else "It was lit before this run."
            yield f"The overflow lamp is lit. {cause}"
        if unread := describe_unread_tape(self.machine, self.stop):
            yield unread


class Report(ABC):
    def __init__(self, machine: Machine, dump: bool = False) -> None:
        self._machine = machine
        self._dump = dump

    @abstractmethod
    def drain(self) -> None:
        """Take what the machine has printed, so that a long run does not fill the memory."""

    @abstractmethod
    def finish(self, summary: RunSummary) -> None: ...


class PaperReport(Report):
    """The paper alone. Anything else that must be said goes to standard error."""

    _in_mid_line = False
    _held = ""  # the start of a line, which a progress bar would write over

    def drain(self) -> None:
        self._type(typed(self._machine.take_output(), self._machine.text_units))

    def finish(self, summary: RunSummary) -> None:
        said = list(summary.remarks())
        if sys.stderr.isatty():
            said = [summary.why(), summary.cost(), *said]
        elif summary.stop != Stop.HALT:
            said = [summary.why(), *said]
        if sys.stdout.isatty():
            self._end_line()
        for sentence in said:
            print(sentence, file=sys.stderr)

    def _type(self, text: str) -> None:
        if text:
            self._in_mid_line = not text.endswith("\n")
            text = self._held + text
            end = text.rfind("\n") + 1
            if not sys.stdout.isatty() or len(text) - end > _LONGEST_HELD:
                end = len(text)
            print(text[:end], end="", flush=True)
            self._held = text[end:]

    def _end_line(self) -> None:
        self._type("\n" if self._in_mid_line else "")


class TextReport(PaperReport):
    """Text as it is typed, and every other word with its unit and its values."""

    def drain(self) -> None:
        text_units = self._machine.text_units.intersection(TYPEWRITERS)
        stretches = groupby(self._machine.take_output(), lambda each: each.unit in text_units)
        for is_text, printed in stretches:
            if is_text:
                self._type(typed(printed, text_units))
            else:
                self._end_line()
                self._type("".join(_line(unit.name.lower(), word) for unit, word in printed))

    def finish(self, summary: RunSummary) -> None:
        self._end_line()
        if self._dump:
            words = enumerate(self._machine.memory())
            self._type("".join(_line(str(address), word) for address, word in words if word))
        print(summary.why(), summary.cost(), *summary.remarks(), sep="\n")


def _line(place: str, word: int) -> str:
    return f"{place:11}  {format_word(word)}  {to_float(word):16.13f}  {to_int(word):15}\n"


class JsonReport(Report):
    """The output is the record's last part, so it waits in `spool`, a file."""

    def __init__(self, machine: Machine, dump: bool, spool: TextIO) -> None:
        super().__init__(machine, dump)
        self._spool = spool
        self._separator = ""

    def drain(self) -> None:
        if printed := self._machine.take_output():
            words = json.dumps([format_word(word) for _, word in printed])
            self._spool.write(self._separator + words[1:-1])
            self._separator = ", "

    def finish(self, summary: RunSummary) -> None:
        record = json.dumps(run_record(self._machine, summary.stop, self._dump))
        sys.stdout.write(record.removesuffix("]}"))
        self._spool.seek(0)
        shutil.copyfileobj(self._spool, sys.stdout)
        print("]}", flush=True)
        if unread := describe_unread_tape(self._machine, summary.stop):
            print(unread, file=sys.stderr)
