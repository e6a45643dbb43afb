"""Draws standings as a few lines, as a column of panels for each opponent, or as heat maps."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from seac.tools.common.figures import GREY, new_figure
from seac.tools.common.files import printable
from seac.tools.game.standing import Standing
from seac.tools.game.tournaments import SWEPT_ARGUMENTS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

_TRIALS_WON, _GAMES_WON, _LENGTH = "trials won, %", "games won, %", "trials in a game"
_MEASURES: dict[str, Callable[[Standing], Sequence[float]]] = {
    _TRIALS_WON: lambda row: [100 * share for share in row.trials_won],
    _GAMES_WON: lambda row: [100 * share for share in row.games_won],
    _LENGTH: lambda row: row.length,
}
_MARKERS = "osD^vP"  # one for each line that a panel has room for
_MOST_COLUMNS = 4
_MOST_TICKS = 12  # on an axis of lines
_MOST_LABELS = 50  # on an axis of a heat map
_LONGEST_NAME = 32
_WIDE_RANGE = 10  # values this many times apart get a logarithmic scale

Series = dict[str, list[Standing]]


def shortened(name: str) -> str:
    """A player's name that fits beside an axis. A path keeps its end."""
    name = printable(name)
    return name if len(name) <= _LONGEST_NAME else f"{name[:10]}…{name[11 - _LONGEST_NAME :]}"


def draw_standings(standings: Sequence[Standing]) -> "Figure":
    table = _Table(standings)
    together = table.series(standings)
    by_opponent: Series = defaultdict(list)
    for row in standings:
        by_opponent[table.traits(row).get("opponent", "")].append(row)
    columns = {name: table.series(rows, "opponent") for name, rows in by_opponent.items()}
    if table.numeric or len(table.values) <= _MOST_TICKS:
        if len(together) <= len(_MARKERS):
            return _draw_lines(table, {"": together})
        lines = {name for series in columns.values() for name in series}
        if len(columns) <= _MOST_COLUMNS and len(lines) <= len(_MARKERS):
            return _draw_lines(table, columns)
    return _draw_heat_maps(table, together)


class _Table:
    """What varies among the standings. One thing goes across, and the rest tell series apart."""

    def __init__(self, standings: Sequence[Standing]) -> None:
        first = standings[0]
        varied = (name for name in first.swept if len({row.swept[name] for row in standings}) > 1)
        self.across = next(varied, "opponent")
        self.values = list(dict.fromkeys(map(self.value, standings)))
        self.numeric = not isinstance(self.values[0], str)
        if self.numeric:
            self.values.sort()
        everything = [self.traits(row) for row in standings]
        self._shared = {
            name: text
            for name, text in everything[0].items()
            if all(traits[name] == text for traits in everything)
        }
        self.title = _phrase(self._shared.values())
        self.measures = {
            name: measure
            for name, measure in _MEASURES.items()
            if len({measure(row)[0] for row in standings}) > 1
        } or {_TRIALS_WON: _MEASURES[_TRIALS_WON]}
        lengths = [row.length.value for row in standings]
        self.wide_lengths = max(lengths) >= _WIDE_RANGE * min(lengths)

    def value(self, row: Standing) -> Any:
        return row.opponent if self.across == "opponent" else row.swept[self.across]

    def traits(self, row: Standing) -> dict[str, str]:
        """All else about a row, in words."""
        family = SWEPT_ARGUMENTS.get(self.across)
        opponent = family if family and row.opponent.startswith(f"{family}:") else row.opponent
        traits = {"learner": shortened(row.learner), "opponent": f"against {shortened(opponent)}"}
        traits |= {
            name: f"{name.replace('_', ' ')} {_label(value)}"
            for name, value in row.swept.items()
            if name not in SWEPT_ARGUMENTS  # the opponent's name shows those
        }
        traits.pop(self.across, None)
        return traits

    def series(self, standings: Sequence[Standing], *unsaid: str) -> Series:
        """Rows that differ only in what goes across, under what sets them apart from the rest."""
        groups: dict[tuple[object, ...], list[Standing]] = defaultdict(list)
        for row in standings:
            # Long names may be alike once they are shortened.
            groups[row.learner, *self.traits(row).values()].append(row)
        series: Series = {}
        for rows in groups.values():
            traits = self.traits(rows[0])
            said = (traits[name] for name in traits if name not in (*self._shared, *unsaid))
            name = _phrase(said)
            series[f"{name} ({len(series) + 1})" if name in series else name] = rows
        return series


def _phrase(traits: Iterable[str]) -> str:
    return ", ".join(traits).replace(", against ", " against ")


def _label(value: float | str) -> str:
    return shortened(value) if isinstance(value, str) else f"{value:.6g}"


def _draw_lines(table: _Table, columns: Mapping[str, Series]) -> "Figure":
    names = list(dict.fromkeys(name for series in columns.values() for name in series))
    width = max(7.5, 3.4 * len(columns))
    with new_figure(width, 1.2 + 2.1 * len(table.measures)) as figure:
        grid = figure.subplots(
            len(table.measures), len(columns), sharex=True, sharey="row", squeeze=False
        )
        lines = {}
        for panels, (title, measure) in zip(grid, table.measures.items(), strict=True):
            for axes, series in zip(panels, columns.values(), strict=True):
                for name, rows in series.items():
                    number = names.index(name)
                    # Where x is no number, the series stand side by side to keep their bars apart.
                    nudge = 0.5 * ((number + 0.5) / len(names) - 0.5)
                    points = sorted((_place(table, row, nudge), *measure(row)) for row in rows)
                    lines[name] = _draw_series(axes, np.transpose(points), number, table.numeric)
                _lay_out_y(axes, title, table)
            panels[0].set_ylabel(title)
        for top, bottom, heading in zip(grid[0], grid[-1], columns, strict=True):
            top.set_title(heading)
            _lay_out_x(bottom, table, characters=60 // len(columns))
        bars = "Bars are 95% intervals" + ", or quartiles of the length" * (
            _LENGTH in table.measures
        )
        figure.suptitle(
            fill(". ".join(filter(None, [table.title, bars])), int(11 * width)),
            x=0.01,
            ha="left",
            size="medium",
        )
        if len(names) > 1:
            figure.legend(list(lines.values()), list(lines), loc="outside lower left", ncols=2)
    return figure


def _place(table: _Table, row: Standing, nudge: float) -> float:
    value = table.value(row)
    return float(value if table.numeric else table.values.index(value) + nudge)


def _draw_series(axes: "Axes", points: Any, number: int, joined: bool) -> Any:
    x, value, low, high = points
    colour = f"C{number}"
    if joined and len(x) > 2 * _MOST_TICKS:
        axes.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
        return axes.plot(x, value, color=colour)[0]
    style = _MARKERS[number] + ("-" if joined else "")
    bars = value - low, high - value
    return axes.errorbar(x, value, bars, fmt=style, color=colour, ms=4, capsize=2)


def _lay_out_y(axes: "Axes", title: str, table: _Table) -> None:
    from matplotlib.ticker import LogLocator

    if title == _TRIALS_WON:
        axes.axhline(50, color=GREY, linewidth=0.8, zorder=0)
    elif title == _GAMES_WON:
        axes.set_ylim(-5, 105)
    else:
        if table.wide_lengths:
            axes.set_yscale("log")
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
            axes.yaxis.set_minor_formatter("")
        axes.yaxis.set_major_formatter("{x:,.0f}")


def _lay_out_x(axes: "Axes", table: _Table, characters: int) -> None:
    """The axis has room for that many characters."""
    values, labels = table.values, [*map(_label, table.values)]
    axes.set_xlabel(table.across.replace("_", " "))
    if not table.numeric:
        angle, anchor = (35, "right") if sum(map(len, labels)) > characters else (0, "center")
        axes.set_xticks(range(len(values)), labels, rotation=angle, ha=anchor)
        axes.set_xlim(-0.5, len(values) - 0.5)
        return
    gaps = np.diff(values)
    if 0 < _WIDE_RANGE * values[0] <= values[-1] and gaps[-1] > 2 * gaps[0]:
        axes.set_xscale("log")
        axes.xaxis.set_ticks([], minor=True)
        gaps = np.diff(np.log(values))
    axes.xaxis.set_major_formatter("{x:,g}")
    if characters * gaps.min() / gaps.sum() > max(map(len, labels)):
        axes.set_xticks(values, labels)


def _draw_heat_maps(table: _Table, series: Series) -> "Figure":
    from matplotlib.colors import CenteredNorm, LogNorm, Normalize

    columns = {value: number for number, value in enumerate(table.values)}
    labels = [*map(_label, columns)]
    width = 5.5 + 0.17 * min(len(columns), _MOST_LABELS)
    height = 0.9 + 0.17 * max(6, min(len(series), _MOST_LABELS))
    with new_figure(max(7.5, width), 1.5 + height * len(table.measures)) as figure:
        panels = figure.subplots(len(table.measures), squeeze=False)[:, 0]
        for axes, (title, measure) in zip(panels, table.measures.items(), strict=True):
            cells = np.full((len(series), len(columns)), np.nan)
            for number, rows in enumerate(series.values()):
                for row in rows:
                    cells[number, columns[table.value(row)]] = measure(row)[0]
            if title == _LENGTH:
                colours, scale = "cividis_r", LogNorm() if table.wide_lengths else Normalize()
            else:
                colours, scale = "RdBu", CenteredNorm(50)
            image = axes.imshow(cells, colours, scale, aspect="auto", interpolation="nearest")
            figure.colorbar(image, ax=axes, format="{x:,g}")
            axes.set_title(f"median {title}" if title == _LENGTH else title)
            axes.set_xlabel(table.across.replace("_", " "))
            _label_cells(axes.yaxis, list(series), 0)
            _label_cells(axes.xaxis, labels, 90 * (sum(map(len, labels)) > 30))
        figure.suptitle(table.title, x=0.01, ha="left", size="medium")
    return figure


def _label_cells(axis: "Axis", labels: Sequence[str], angle: int) -> None:
    step = -(-len(labels) // _MOST_LABELS)
    axis.set_ticks(range(0, len(labels), step), labels[::step], fontsize=8, rotation=angle)
