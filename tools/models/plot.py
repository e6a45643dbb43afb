"""Time against size, with the best trade-offs marked."""

from itertools import cycle
from typing import TYPE_CHECKING

from seac.tools.common.figures import BLUE, GOLD, GREEN, GREY, INK, RED, new_figure
from seac.tools.models.results import ModelRow, Sweep

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKS = ((BLUE, "o"), (GOLD, "s"), (GREEN, "D"))


def plot_sweep(sweep: Sweep) -> "Figure":
    """A panel for each workload. A model that does not fit its board is left out."""
    with new_figure(width=0.8 + 3.4 * len(sweep.titles), height=4.2) as figure:
        panels = figure.subplots(ncols=len(sweep.titles), squeeze=False)[0]
        for axes, workload in zip(panels, sweep.titles, strict=True):
            _draw(axes, sweep, workload)
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
        figure.supxlabel(
            f"{sweep.cost_name}; each model is marked with its words per line", size=11
        )
    return figure


def _draw(axes: "Axes", sweep: Sweep, workload: str) -> None:
    def points(rows: list[ModelRow]) -> tuple[list[int], list[float]]:
        return [row.cost for row in rows], [sweep.time(row, workload) for row in rows]

    shown = [row for row in sweep.rows if row.fits]
    choices = sorted({row.model.multiplier_digits for row in shown})
    for digits, (colour, marker) in zip(choices, cycle(_MARKS)):
        rows = [row for row in shown if row.model.multiplier_digits == digits]
        label = f"multiplier-digits={digits}"
        axes.plot(*points(rows), marker, color=colour, markersize=5, label=label, zorder=3)
        for row, *point in zip(rows, *points(rows), strict=True):
            name, place = str(row.model.words_per_line), (point[0], point[1])
            axes.annotate(name, place, (8, 3), textcoords="offset points", size=8, color=INK)
    best = points(sweep.best(workload))
    axes.plot(*best, "o-", color=GREY, fillstyle="none", markersize=10, label="best trade-offs")
    axes.plot(*points([sweep.seac]), "o", color=RED, fillstyle="none", markersize=15, label="SEAC")
    axes.margins(0.1)
    title = sweep.titles[workload]
    axes.set(title=title, ylabel=f"time in 1954, {sweep.unit(workload)}", ylim=(0, None))
