"""A sweep in a table and in words, for the terminal and for the report."""

from collections.abc import Iterator

from seac.hdl.isa import SEAC
from seac.sim.observer import Stop
from seac.tools.models.results import PROGRAM, ModelRow, Sweep

_ENDS = {
    Stop.LIMIT: "reached its limit of orders",
    Stop.INPUT: "ran out of input",
    Stop.ILLEGAL: "met an illegal order",
}


def table_of(sweep: Sweep) -> tuple[list[str], list[list[str]]]:
    """The headings and the rows."""
    headings = ["words per line", "multiplier digits", "lines and adders", *sweep.titles.values()]
    if sweep.seac.size:
        headings += ["logic cells", "block RAMs", "highest clock"]
    return headings, [list(_cells(sweep, row)) for row in sweep.rows]


def _cells(sweep: Sweep, row: ModelRow) -> Iterator[str]:
    yield f"{row.model.words_per_line}{' (SEAC)' if row.model == SEAC else ''}"
    yield from map(str, (row.model.multiplier_digits, row.parts))
    for workload in sweep.titles:
        star = "* " if row in sweep.best(workload) else ""
        yield f"{star}{sweep.time(row, workload):,.2f} {sweep.unit(workload)}"
    if row.size:
        yield from (f"{row.size.logic_cells:,}", str(row.size.ram_blocks))
        yield f"{row.size.fmax_mhz:.1f} MHz" if row.fits else "does not fit"


def notes(sweep: Sweep) -> Iterator[str]:
    """What a reader of the table must know."""
    yield (
        "The times are those of 1954. A star marks a best trade-off: no other model is both "
        f"quicker and made of fewer {sweep.cost_name}."
    )
    if sweep.seac.size:
        yield "Synthesis maps like designs up to a tenth apart, so a small difference is chance."
    if sweep.stop in _ENDS:
        yield f"{sweep.titles[PROGRAM]} did not halt. It is timed until it {_ENDS[sweep.stop]}."
    for row in sweep.rows:
        if row.size and not row.fits:
            yield f"{row.model} needs {row.size.shortage}."


def findings(sweep: Sweep) -> Iterator[str]:
    """For each workload, what the best change of each setting alone would have bought."""
    shorter = [row for row in sweep.rows if row.model.multiplier_digits == SEAC.multiplier_digits]
    wider = [row for row in sweep.rows if row.model.words_per_line == SEAC.words_per_line]
    for workload, title in sweep.titles.items():
        quickest = [min(rows, key=lambda row: row.cycles[workload]) for rows in (shorter, wider)]
        changes = [
            f"{_change(row)} would have saved {1 - 1 / sweep.speed(row, workload):.0%} of the "
            f"time, for {_price(sweep, row)}"
            for row in sorted(quickest, key=lambda row: row.cycles[workload])
            if sweep.speed(row, workload) > 1
        ]
        if changes:
            yield f"In {title}, {'; '.join(changes)}."


def _change(row: ModelRow) -> str:
    if row.model.words_per_line != SEAC.words_per_line:
        return f"delay lines of {row.model.words_per_line} words"
    return f"multiplying by {row.model.multiplier_digits} digits at a time"


def _price(sweep: Sweep, row: ModelRow) -> str:
    extra = row.cost - sweep.seac.cost
    part = "adder" if row.model.words_per_line == SEAC.words_per_line else "delay line"
    noun = "logic cell" if row.size else part
    return f"{abs(extra):,} {'more' if extra > 0 else 'fewer'} {noun}{'s' * (abs(extra) != 1)}"
