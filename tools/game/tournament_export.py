"""A tournament's standings as a CSV file or a plot."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from seac.sim.errors import SeacError
from seac.tools.common.files import whole_file
from seac.tools.game.standing import Standing
from seac.tools.game.standings_plot import draw_standings

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def write_tournament_csv(standings: Iterable[Standing], path: Path | str) -> None:
    rows = [standing.as_json() for standing in _at_least_one(standings)]
    write_rows(Path(path), rows[0], (row.values() for row in rows))


def plot_tournament(standings: Iterable[Standing]) -> "Figure":
    """Win rates and length against the first swept setting, or else against the opponent."""
    return draw_standings(_at_least_one(standings))


def write_rows(path: Path, headings: Iterable[str], rows: Iterable[Iterable[float | str]]) -> None:
    with whole_file(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(headings)
        writer.writerows(map(_as_text, row) for row in rows)


def _at_least_one(standings: Iterable[Standing]) -> list[Standing]:
    if listed := list(standings):
        return listed
    raise SeacError("there are no standings: to use them twice, keep list(tournament(...))")


def _as_text(cell: float | str) -> float | str:
    """Keep a spreadsheet from taking a file's name for a formula."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell
