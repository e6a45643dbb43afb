"""What there is to see of a program: its names, its source and its words, as plain text."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from seac.hdl.isa import MEMORY_WORDS, MINOR_CYCLE, PULSES_PER_SECOND, Order
from seac.sim.errors import SeacError
from seac.sim.words import format_word, to_float, to_int
from seac.tools.asm import Assembly, Kind, format_order
from seac.tools.asm.mistakes import Location
from seac.tools.common.files import read_text

_LARGEST_COUNT = 1 << 24  # a word below this is likelier a whole number than a fraction


class Row(NamedTuple):
    """A line of source, or of disassembly, and the words that it made."""

    number: int
    text: str
    addresses: Sequence[int]


class ProgramView:
    def __init__(self, assembly: Assembly | None) -> None:
        self.names = assembly.names if assembly else {}
        self._lines = assembly.lines if assembly else {}
        self._literals = {
            address: "#" + likeliest_reading(assembly.image.words.get(address, 0)).lstrip("+")
            for address, line in self._lines.items()
            if assembly and line.kind == Kind.LITERAL
        }
        self._places = {
            address: line.where.outermost
            for address, line in self._lines.items()
            if line.kind != Kind.LITERAL
        }
        self._rows_of = lru_cache(self._read_rows)

    def name(self, address: int) -> str:
        return self.names.get(address) or self._literals.get(address, str(address))

    def place(self, address: int) -> str:
        return f"{address} {self.names.get(address, '')}".rstrip()

    def source_of(self, address: int) -> Location | None:
        return self._places.get(address)

    def holds_order(self, address: int) -> bool:
        return address in self._lines and self._lines[address].kind == Kind.ORDER

    def table_length(self, address: int) -> int:
        """The words of data that go by the label of this address."""
        length = 1
        while not self.holds_order(address) and "+" in self.names.get(address + length, ""):
            length += 1
        return length

    def order_text(self, word: int) -> str:
        return format_order(word, {at: self.name(at) for at in Order.decode(word)[1:5]})

    def word_line(self, address: int, word: int) -> str:
        meaning = self.order_text(word) if self.holds_order(address) else both_ways(word)
        return f"{address:4}  {self.names.get(address, ''):16}  {format_word(word)}  {meaning}"

    def rows_around(self, address: int, memory: Sequence[int], count: int) -> list[Row]:
        """The source about that address or, where there is none, the memory read as orders."""
        where = self.source_of(address)
        if where is None:
            return [
                Row(at, self.order_text(memory[at]) if memory[at] else "0", [at])
                for at in _around(address, MEMORY_WORDS, count)
            ]
        rows = self._rows_of(where.file)
        return [rows[index] for index in _around(where.line - 1, len(rows), count)]

    def _read_rows(self, file: str) -> list[Row]:
        """The file gives the comments, as long as it still is what was assembled."""
        made: dict[int, list[int]] = {}
        texts = {}
        for address, where in self._places.items():
            if where.file == file:
                made.setdefault(where.line, []).append(address)
                texts[where.line] = where.text
        try:
            on_disk = read_text(Path(file)).rstrip("\n") if Path(file).is_file() else ""
        except SeacError:
            on_disk = ""
        lines = dict(enumerate(on_disk.split("\n"), 1))
        if all(text.strip() in lines.get(number, "") for number, text in texts.items()):
            texts = lines
        return [
            Row(number, printable(texts.get(number, "")), made.get(number, ()))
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
