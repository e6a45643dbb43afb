"""Options and kinds of output that several commands share."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from seac.sim.engines import Engine
from seac.sim.progress import Progress, current_progress, listening

_GAP = 3  # spaces between columns, where there is room

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
EngineOption = Annotated[
    Engine | None,
    typer.Option(
        case_sensitive=False,
        help="rtl: the HDL, compiled (the default for one run). fast: word by word (the default "
        "for many). amaranth: the HDL in Amaranth's simulator. board: an FPGA, with --port.",
    ),
]
FastByDefaultOption = Annotated[
    Engine, typer.Option(case_sensitive=False, help="All engines give the same result.")
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        metavar="SETTINGS",
        help="A machine that SEAC might have been, such as words-per-line=4,multiplier-digits=2.",
    ),
]
PortOption = Annotated[str | None, typer.Option(metavar="DEVICE", help="A board's serial port.")]
ProgramArgument = Annotated[
    Path, typer.Argument(metavar="PROGRAM", help="Source (.seac), an image (.img) or a .snapshot.")
]
TapeOption = Annotated[
    Path | None,
    typer.Option("--input", metavar="TAPE", help="Words for the input units; - is standard input."),
]
MaxOrdersOption = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="Stop when this many orders are done.")
]
MaxCyclesOption = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="Stop after this many pulses.")
]


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: Sequence[int] = (0,)
) -> None:
    """Print cells as plain text. Columns not in `text_columns` are aligned as numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    room = None if sys.stdout.isatty() else 200
    console = Console(markup=False, emoji=False, highlight=False, width=room)
    rows = list(rows)
    columns = list(zip(headings, *rows, strict=True))
    needed = sum(max(map(len, column)) for column in columns) + _GAP * (len(columns) - 1)
    cramped = needed > console.width
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, not cramped), pad_edge=False)
    for index, (heading, *cells) in enumerate(columns):
        # Only the headings and the last column of text give way, so that no number is broken.
        firm = cramped and index != max(text_columns)
        table.add_column(
            heading,
            justify="left" if index in text_columns else "right",
            overflow="fold",
            width=max(map(len, [*heading.split(), *cells])) if firm else None,
        )
    for row in rows:
        table.add_row(*row)
    console.print(table)


@contextmanager
def progress_bar(title: str, total: float | None = None) -> Iterator[Callable[[float, str], None]]:
    """Yield `update(done, note)`, which draws on standard error, and only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _done, _note: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    with Bar(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TextColumn("{task.fields[note]}", markup=False),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(title, total=total, note="")

        def draw() -> None:
            if (now := current_progress()) != Progress():
                bar.update(task, completed=now.done, total=now.total, note=now.note)

        with listening(draw):
            yield lambda done, note: bar.update(task, completed=done, note=note)
