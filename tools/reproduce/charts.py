"""The pictures that several chapters use."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from seac.hdl.isa import PULSES_PER_SECOND
from seac.tools.common.figures import BLUE, GREY, RED, new_figure
from seac.tools.reproduce.results import Chart, Finding, figure_text
from seac.tools.reproduce.series import Series

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POINTS_A_LINE = 500


def histogram(finding: Finding, *others: Finding) -> Chart:
    """Our runs, with the published figure marked. `others` are further figures for those runs."""
    published = [each.paper for each in (finding, *others)]

    def draw() -> "Figure":
        with new_figure(height=2.7) as figure:
            axes = figure.subplots()
            span = min(*finding.sample, *published), max(*finding.sample, *published)
            axes.hist(finding.sample, bins=30, range=span, color=BLUE, rwidth=0.88)
            axes.margins(y=0.15)
            for value in published:
                axes.axvline(value, color=RED)
                leftward = len(published) > 1 and value == min(published)
                axes.annotate(
                    figure_text(value),
                    (value, 1),
                    xycoords=("data", "axes fraction"),
                    color=RED,
                    ha="right" if leftward else "left" if others else "center",
                    va="bottom",
                )
            axes.set(xlabel=finding.measure, ylabel="runs")
            axes.yaxis.get_major_locator().set_params(integer=True, nbins=5)  # type: ignore[call-arg]
            axes.locator_params("x", nbins=6)
            if span[1] >= 1000:
                axes.xaxis.set_major_formatter("{x:,.0f}")
        return figure

    measure = finding.measure[0].upper() + finding.measure[1:]
    return Chart(f"{measure}, in {len(finding.sample):,} runs. Red marks what was published.", draw)


def lead_chart(series: Series, published: Sequence[tuple[int, int]], meaning: str) -> Chart:
    """The course of the first few games, with the paper's points (trial, lead) in red."""

    def draw() -> "Figure":
        with new_figure() as figure:
            axes = figure.subplots()
            axes.axhline(0, color=GREY, linewidth=0.6)
            for number, game in enumerate(series.shown):
                trials = np.linspace(0, game.trials, _POINTS_A_LINE).astype(int)
                leads = np.append(0, game.leads())[trials]
                axes.plot(
                    trials, leads, BLUE, lw=0.8 if number else 1.5, alpha=0.35 if number else 1
                )
            axes.plot(*zip(*published, strict=True), "o", color=RED)
            axes.set(xlabel="trial", ylabel="the animal’s lead", xlim=(0, None))
            axes.locator_params("x", nbins=6)
            axes.xaxis.set_major_formatter("{x:,.0f}")
            pace = series.cycles_a_trial / PULSES_PER_SECOND / 60
            clock = axes.secondary_xaxis("top", functions=(lambda x: x * pace, lambda x: x / pace))  # type: ignore[operator]
            clock.set_xlabel("minutes on SEAC")
        return figure

    count = len(series.shown)
    games = f"first {count} games, the very first in bold" if count > 1 else "game"
    return Chart(f"The lead in our {games}. {meaning}", draw)
