"""Two tables that were computed in the 1950s, computed again: their times and their digits."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from seac.hdl.isa import MINOR_CYCLE, UNIT_TIME, Model
from seac.sim.engines import Engine, create_machine
from seac.sim.paper import typed
from seac.tools.asm import assemble, firmware_file
from seac.tools.throughput import published

Rows = Sequence[Sequence[str]]  # the numbers on each line of the paper


class PublishedDigits(NamedTuple):
    name: str
    published: str
    ours: str


class TableRun(NamedTuple):
    """An example, and the value of its one parameter."""

    example: str
    parameter: str
    value: int
    compare: Callable[[Rows], Iterator[PublishedDigits]] | None = None


class TableTime(NamedTuple):
    name: str
    engine: Engine
    orders: int
    cycles: int
    typing: int  # of those cycles
    comparisons: Sequence[PublishedDigits]


def _compare_gauss(rows: Rows) -> Iterator[PublishedDigits]:
    for end, row in (("least", rows[0]), ("greatest", rows[-1])):
        names = f"order 20, {end} abscissa", "its weight"
        yield from map(PublishedDigits, names, published.GAUSS_20[end], row)


def _compare_wilson(rows: Rows) -> Iterator[PublishedDigits]:
    first = [quotient for _, quotient in rows[: len(published.WILSON_QUOTIENTS)]]
    zeros = [prime for prime, quotient in rows if quotient == "0"]
    for name, theirs, ours in (
        ("the first Wilson quotients", published.WILSON_QUOTIENTS, first),
        ("primes whose quotient is 0", published.WILSON_PRIMES, zeros),
    ):
        yield PublishedDigits(name, " ".join(map(str, theirs)), " ".join(ours))


TABLE_RUNS = (
    TableRun("gauss.seac", "n", 20, _compare_gauss),
    TableRun("gauss.seac", "n", 48),
    TableRun("wilson.seac", "limit", 10_000, _compare_wilson),
)


def time_table(run: TableRun, engine: Engine, model: Model) -> TableTime:
    source = firmware_file(run.example)
    program = assemble(source, parameters={run.parameter: run.value}, model=model)
    machine = create_machine(program.image, engine, model=model)
    machine.run()
    lines = typed(machine.output, machine.text_units).splitlines()
    rows = [line.split() for line in lines if line.lstrip()[:1].isdigit()]
    return TableTime(
        f"{run.example}, {run.parameter}={run.value}",
        engine,
        machine.orders,
        machine.cycles,
        sum(UNIT_TIME[unit] for unit, _ in machine.output) * MINOR_CYCLE,
        list(run.compare(rows)) if run.compare else [],
    )
