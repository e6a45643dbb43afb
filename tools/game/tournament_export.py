"""A tournament as a CSV file or a plot."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from seac.sim.errors import SeacError
from seac.tools.common.figures import GREY, new_figure
from seac.tools.common.files import whole_file
from seac.tools.game.standing import Estimate, Standing
from seac.tools.game.tournaments import SWEPT_ARGUMENTS, format_value

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PANELS: dict[str, Callable[[Standing], Sequence[float]]] = {
    "trials won, % (95% interval)": lambda row: [100 * share for share in row.trials_won],
    "games won, % (95% interval)": lambda row: [100 * share for share in row.games_won],
    "trials in a game (quartiles)": lambda row: row.length,
}
_MARKERS = "osD^v"
_WIDE_RANGE = 10  # values this many times apart get a logarithmic axis


def _at_least_one(standings: Iterable[Standing]) -> list[Standing]:
    if listed := list(standings):
        return listed
    raise SeacError("there are no standings: to use them twice, keep list(tournament(...))")


def write_tournament_csv(standings: Iterable[Standing], path: Path | str) -> None:
    rows = [standing.as_json() for standing in _at_least_one(standings)]
    with whole_file(Path(path)) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(rows[0])
        writer.writerows(map(_as_text, row.values()) for row in rows)


def _as_text(cell: float | str) -> float | str:
    """Keep a spreadsheet from taking a file's name for a formula."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell


def plot_tournament(standings: Iterable[Standing]) -> "Figure":
    """Win rates and length against the first swept setting, or else against the opponent."""
    standings = _at_least_one(standings)
    across = next(iter(standings[0].swept), None)
    series: dict[str, list[Standing]] = defaultdict(list)
    for row in standings:
        series[_series_name(row, across)].append(row)
    with new_figure(7.5, 7 + 0.12 * len(series)) as figure:
        from matplotlib.ticker import LogLocator

        panels = figure.subplots(len(_PANELS), sharex=True)
        place = _lay_out_x(panels[-1], standings, across)
        for axes, (title, measure) in zip(panels, _PANELS.items(), strict=True):
            axes.set_title(title)
            for number, rows in enumerate(series.values()):
                # Against opponents, learners stand side by side so that their bars stay apart.
                nudge = 0 if across else 0.5 * ((number + 0.5) / len(series) - 0.5)
                points = sorted((place(row) + nudge, *measure(row)) for row in rows)
                x, *estimate = np.transpose(points)
                marker = _MARKERS[number % len(_MARKERS)]
                _draw(axes, x, Estimate(*estimate), marker + ("-" if across else ""))
        figure.legend(panels[0].containers, list(series), loc="outside upper left", ncols=2)
        panels[0].axhline(50, color=GREY, linewidth=0.8, zorder=0)
        panels[1].set_ylim(-5, 105)
        lengths = [row.length.value for row in standings]
        if max(lengths) >= _WIDE_RANGE * min(lengths):
            panels[2].set_yscale("log")
            panels[2].yaxis.set_major_locator(LogLocator(subs=(1, 3)))
            panels[2].yaxis.set_minor_formatter("")
        panels[2].yaxis.set_major_formatter("{x:,.0f}")
    return figure


def _draw(axes: "Axes", x: Sequence[float], y: Estimate, style: str) -> None:
    axes.errorbar(x, y.value, (y.value - y.low, y.high - y.value), fmt=style, ms=4, capsize=2)


def _series_name(row: Standing, across: str | None) -> str:
    if across is None:
        return row.learner
    family = SWEPT_ARGUMENTS.get(across)
    opponent = family if family and row.opponent.startswith(f"{family}:") else row.opponent
    others = [
        f"{name.replace('_', ' ')} {format_value(value)}"
        for name, value in row.swept.items()
        if name != across and name not in SWEPT_ARGUMENTS  # the opponent's name shows those
    ]
    return ", ".join([f"{row.learner} against {opponent}", *others])


def _lay_out_x(
    axes: "Axes", standings: Sequence[Standing], across: str | None
) -> Callable[[Standing], float]:
    """Set up the shared axis, and return where each standing goes on it."""

    def value(row: Standing) -> float | str:
        return row.opponent if across is None else row.swept[across]

    values = list(dict.fromkeys(map(value, standings)))
    numbers = [each for each in values if not isinstance(each, str)]
    places = dict(zip(values, numbers or range(len(values)), strict=True))
    if not numbers:
        axes.set_xlim(-0.5, len(values) - 0.5)
    elif 0 < _WIDE_RANGE * min(numbers) <= max(numbers):
        axes.set_xscale("log")
        axes.xaxis.set_ticks([], minor=True)
    labels = [each if isinstance(each, str) else f"{each:.6g}" for each in values]
    crowded = sum(map(len, labels)) > 60
    angle, anchor = (30, "right") if crowded else (0, "center")
    axes.set_xticks(list(places.values()), labels, rotation=angle, ha=anchor)
    axes.set_xlabel("opponent" if across is None else across.replace("_", " "))
    return lambda row: places[value(row)]
