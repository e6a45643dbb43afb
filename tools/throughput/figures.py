"""What was measured, and the same as a flat list of named figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from seac.hdl.isa import PULSES_PER_SECOND, Model, Op, Unit
from seac.sim.engines import Engine
from seac.tools.asm import Memory
from seac.tools.throughput import published
from seac.tools.throughput.orders import OrderTime
from seac.tools.throughput.programs import GameTime, ProgramTime
from seac.tools.throughput.published import Published
from seac.tools.throughput.tables import TableTime

STATISTICS = ("least", "mean", "most")
ORDER_NAMES = {op: op.name.lower() for op in Op} | {
    Op.SUB: "subtract",
    Op.MUL: "multiply",
    Op.MULR: "rounded multiply",
    Op.MULL: "low multiply",
    Op.DIV: "divide",
    Op.MASK: "logical transfer",
    Op.CMP: "compare",
    Op.CMPM: "compare magnitudes",
    Op.IN: "read from wire",
    Op.OUT: "print to wire",
}


class Figure(NamedTuple):
    name: str
    measured_us: float
    published: Published | None
    details: Mapping[str, object]

    def as_json(self) -> dict[str, object]:
        published_us, grade, source = self.published or (None, None, None)
        record = {"name": self.name, "measured_us": self.measured_us, "published_us": published_us}
        return {**record, "grade": grade, "source": source, **self.details}


@dataclass(frozen=True)
class Throughput:
    engine: Engine  # that timed the orders
    model: Model
    programs: Sequence[ProgramTime]
    compared: ProgramTime  # the one whose orders are costed on other machines
    orders: Sequence[OrderTime] = ()
    units: Mapping[Unit, float] = field(default_factory=dict)  # the time to print one word
    tables: Sequence[TableTime] = ()

    @property
    def games(self) -> list[GameTime]:
        return [program for program in self.programs if isinstance(program, GameTime)]

    def figures(self) -> list[Figure]:
        programs = (figure for program in self.programs for figure in _program_figures(program))
        tables = map(_table_figure, self.tables)
        return [*self.order_figures(), *self.rate_figures(), *programs, *tables, *self.estimates()]

    def order_figures(self) -> Iterator[Figure]:
        for time in self.orders:
            known = published.ORDERS.get((time.op, time.memory), {})
            for statistic in STATISTICS:
                name = f"{ORDER_NAMES[time.op]}, {time.memory.name.lower()}, {statistic}"
                details = {"engine": self.engine}
                yield Figure(name, getattr(time, statistic), known.get(statistic), details)

    def rate_figures(self) -> Iterator[Figure]:
        """Each figure is the time for one order."""
        rates = [
            (*published.RATES[time.op], time.mean)
            for time in self.orders
            if time.memory == Memory.MERCURY and time.op in published.RATES
        ]
        for unit, each in self.units.items():
            rates.append((f"words a second, {unit.name.lower()}", published.UNITS[unit], each))
        for name, known, each in rates:
            details = {"engine": self.engine, "per_second": PULSES_PER_SECOND / each}
            yield Figure(name, each, known, details)

    def estimates(self) -> Iterator[Figure]:
        for machine in published.CONTEMPORARIES:
            yield Figure(
                f"estimate: {self.compared.name} on {machine.name}",
                machine.estimate(self.compared.profile.mix),
                None,
                {"estimate": True, "machine": machine._asdict()},
            )


def _table_figure(table: TableTime) -> Figure:
    digits = [comparison._asdict() for comparison in table.comparisons]
    details = {"engine": table.engine, "orders": table.orders, "printing": table.typing}
    return Figure(table.name, table.cycles, None, {**details, "digits": digits})


def _program_figures(program: ProgramTime) -> Iterator[Figure]:
    total = program.profile.total
    first: dict[str, object] = {**asdict(total), "times_as_fast": dict(program.speeds)}
    if isinstance(program, GameTime):
        first |= {"trials": program.trials, "trials_a_second": program.trials_a_second}
        first |= {"minutes": total.cycles / PULSES_PER_SECOND / 60, "parts_us": program.parts}
    for layout, cycles in program.layouts.items():
        details = {"engine": program.engine, "stop": program.profile.stop, **first}
        yield Figure(f"{program.name}, {layout}", cycles, program.published, details)
        first = {}
