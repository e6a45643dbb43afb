"""What there is to see of a program: its names, its source and its words, as plain text."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from seac.hdl.isa import MEMORY_WORDS, MINOR_CYCLE, PULSES_PER_SECOND
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.errors import SeacError
from seac.sim.words import format_word, to_float, to_int
from seac.tools.asm import Assembly, Kind, format_order
from seac.tools.asm.mistakes import Location
from seac.tools.common.files import read_text

_LARGEST_COUNT = 1 << 24  # a word below this is likelier a whole number than a fraction


class SourceRow(NamedTuple):
    """A line of source, or of disassembly, and the words that it made."""

    number: int
    text: str
    addresses: Sequence[int]


class AdderBits(NamedTuple):
    """What the serial adder has in one pulse."""

    x: int
    y: int
    carry: int
    sum: int
    enable: int

    @classmethod
    def of(cls, machine: HdlMachine) -> "AdderBits":
        return cls(*machine.peek([f"arithmetic.adder.{name}" for name in cls._fields]).values())

    def __str__(self) -> str:
        adding = f"x {self.x} + y {self.y} + carry {self.carry} = sum {self.sum}"
        return adding + ("" if self.enable else ", not in use")


class ProgramView:
    def __init__(self, assembly: Assembly | None) -> None:
        self.assembly = assembly
        self.names = assembly.names if assembly else {}
        self._lines = assembly.lines if assembly else {}
        self._places = {
            address: line.where.outermost
            for address, line in self._lines.items()
            if line.kind != Kind.LITERAL
        }
        self._rows_of = lru_cache(self._read_rows)

    def name(self, address: int) -> str:
        return self.names.get(address, str(address))

    def place(self, address: int) -> str:
        return f"{address} {self.names.get(address, '')}".rstrip()

    def short_name(self, address: int) -> str:
        """The name without its scope."""
        name = self.name(address)
        return name if name.startswith("#") else name.rpartition(".")[2]

    def source_of(self, address: int) -> Location | None:
        return self._places.get(address)

    def line_of(self, address: int) -> str | None:
        """As `file:line`, with as much of the folder as tells the file from the others."""
        where = self.source_of(address)
        return self.assembly.brief(where) if self.assembly and where else None

    def holds_order(self, address: int) -> bool:
        return address in self._lines and self._lines[address].kind == Kind.ORDER

    def table_length(self, address: int) -> int:
        """The words of data that go by the label of this address."""
        length = 1
        label = self.names.get(address, "").partition("+")[0]
        while not self.holds_order(address) and self.name(address + length).startswith(f"{label}+"):
            length += 1
        return length

    def order_text(self, word: int, address: int = -1) -> str:
        """With `address`, literals are shown as the source writes them there."""
        return self.assembly.order_text(address, word) if self.assembly else format_order(word)

    def word_line(self, address: int, word: int) -> str:
        meaning = self.order_text(word, address) if self.holds_order(address) else both_ways(word)
        return f"{address:4}  {self.names.get(address, ''):16}  {format_word(word)}  {meaning}"

    def rows_around(self, address: int, memory: Sequence[int], count: int) -> list[SourceRow]:
        """The source about that address or, where there is none, the memory read as orders."""
        where = self.source_of(address)
        if where is None:
            return [
                SourceRow(at, self.order_text(memory[at]) if memory[at] else "0", [at])
                for at in _around(address, MEMORY_WORDS, count)
            ]
        rows = self._rows_of(where.file)
        return [rows[index] for index in _around(where.line - 1, len(rows), count)]

    def _read_rows(self, file: str) -> list[SourceRow]:
        """The file gives the comments, as long as it still is what was assembled."""
        made: dict[int, list[int]] = {}
        texts = {}
        for address in self._places:
            where: Location | None = self._lines[address].where
            while where:  # a line of a macro, and each line that called it
                if where.file == file:
                    made.setdefault(where.line, []).append(address)
                    texts[where.line] = where.text
                where = where.call
        try:
            on_disk = read_text(Path(file)).rstrip("\n") if Path(file).is_file() else ""
        except SeacError:
            on_disk = ""
        lines = dict(enumerate(on_disk.split("\n"), 1))
        if all(text.strip() in lines.get(number, "") for number, text in texts.items()):
            texts = lines
        return [
            SourceRow(number, printable(texts.get(number, "")), made.get(number, ()))
            for number in range(1, max(texts) + 1)
        ]


def _around(index: int, length: int, count: int) -> range:
    first = max(min(index - (count - 1) // 2, length - count), 0)
    return range(first, min(first + count, length))


def printable(text: str) -> str:
    """A user's text, with nothing left in it that a terminal would obey."""
    return "".join(each if each.isprintable() else " " for each in text.expandtabs())


def both_ways(word: int) -> str:
    return f"{to_int(word)}, or {to_float(word):.9g}"


def likeliest_reading(word: int) -> str:
    number = to_int(word)
    return str(number) if abs(number) < _LARGEST_COUNT else f"{to_float(word):+.6f}"


def format_clock(cycles: int) -> str:
    """Hours, minutes and seconds, to the pulse."""
    seconds, pulses = divmod(cycles, PULSES_PER_SECOND)
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{pulses:06}"


def loop_digits(loop: int, cycles: int) -> int:
    """The number in one of the arithmetic unit's loops, turned back to where its digits belong."""
    pulse = cycles % MINOR_CYCLE
    return (loop << pulse | loop >> MINOR_CYCLE - pulse) % (1 << MINOR_CYCLE) >> 1
