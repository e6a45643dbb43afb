"""Options and kinds of output that several commands share."""

import json
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seac.sim.engines import Engine
from seac.sim.progress import Progress, current_progress, listening

if TYPE_CHECKING:
    from rich.live import Live
    from rich.table import Table

_BAR_DELAY = 0.25  # seconds; a command that is quicker need not even load the bar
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
def progress_bar(title: str) -> Iterator[None]:
    """Show the work's progress on standard error, if that is a terminal and there is a wait."""
    if not sys.stderr.isatty():
        yield
        return
    bar = _ProgressBar(title)
    timer = threading.Timer(_BAR_DELAY, bar.start)
    timer.start()
    try:
        with listening(bar.update):
            yield
    finally:
        timer.cancel()
        timer.join()
        bar.stop()


class _ProgressBar:
    def __init__(self, title: str) -> None:
        self._title = title
        self._started = time.monotonic()
        self._progress = Progress()
        self._live: Live | None = None

    def update(self) -> None:
        self._progress = current_progress()

    def start(self) -> None:
        from rich.console import Console
        from rich.live import Live

        self._live = Live(
            console=Console(stderr=True),
            get_renderable=self._draw,
            refresh_per_second=10,
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
        )
        self._live.start(refresh=True)

    def stop(self) -> None:
        if self._live:
            self._live.stop()

    def _draw(self) -> "Table":
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        note, done, total = self._progress
        waited = timedelta(seconds=int(time.monotonic() - self._started))
        row = Table.grid(padding=(0, 1))
        texts = (Text(text, no_wrap=True) for text in (note, str(waited)))
        row.add_row(Text(self._title), ProgressBar(total, done, width=20), *texts)
        return row
