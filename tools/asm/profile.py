"""A run's time by address, and the ways to add it up."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from seac.hdl.isa import Op
from seac.sim.errors import SeacError
from seac.tools.asm.assembly import Assembly
from seac.tools.asm.object_code import Kind
from seac.tools.asm.syntax import strip_comment
from seac.tools.asm.traffic import Traffic, fingerprint


@dataclass(frozen=True)
class Time:
    """Orders done, and the pulses (microseconds) that they took."""

    orders: int = 0
    waiting: int = 0  # for a word to come round in the mercury
    arithmetic: int = 0  # with the reading and writing of the words
    printing: int = 0  # and reading in

    @property
    def cycles(self) -> int:
        return self.waiting + self.arithmetic + self.printing

    def __add__(self, other: "Time") -> "Time":
        return Time(
            self.orders + other.orders,
            self.waiting + other.waiting,
            self.arithmetic + other.arithmetic,
            self.printing + other.printing,
        )


class Row(NamedTuple):
    name: str  # a routine, or file:line
    text: str
    time: Time


@dataclass(frozen=True, repr=False)
class Profile:
    by_address: Mapping[int, Time]
    mix: Mapping[Op, int]  # how often each operation was done
    passes: Mapping[tuple[int, int], int]  # how often control went from one address to another
    assembly: Assembly | None
    stop: str = ""

    def __repr__(self) -> str:
        return f"<Profile of {self.total}>"

    @property
    def total(self) -> Time:
        return sum(self.by_address.values(), Time())

    def by_routine(self) -> list[Row]:
        """The slowest first. A routine is a scope or, outside any, the lines from a label on."""
        lines = self.assembly.lines if self.assembly else {}
        return self._rows(lambda at: ((at in lines and lines[at].routine) or "(unnamed)", ""))

    def by_line(self) -> list[Row]:
        """The slowest first. A macro's time goes to the line that called it."""

        def line_of(address: int) -> tuple[str, str]:
            if self.assembly is None or address not in self.assembly.lines:
                return f"address {address}", ""
            where = self.assembly.lines[address].where.outermost
            return self.assembly.brief(where), " ".join(strip_comment(where.text).split())

        return self._rows(line_of)

    def traffic(self) -> Traffic:
        """What `assemble(profile=...)` needs to favour the orders that were busiest."""
        if self.assembly is None:
            raise SeacError("only the profile of a program's source can guide its placement")
        lines = self.assembly.lines
        words = (at for at, line in lines.items() if line.kind != Kind.LITERAL)
        numbers = {address: number for number, address in enumerate(words)}
        passes = {
            (numbers[before], numbers[after]): count
            for (before, after), count in self.passes.items()
            if before in numbers and after in numbers
        }
        return Traffic(fingerprint(lines.values()), passes)

    def _rows(self, group: Callable[[int], tuple[str, str]]) -> list[Row]:
        times: dict[tuple[str, str], Time] = defaultdict(Time)
        for address, time in sorted(self.by_address.items()):
            times[group(address)] += time
        rows = [Row(*key, time) for key, time in times.items()]
        return sorted(rows, key=lambda row: -row.time.cycles)
