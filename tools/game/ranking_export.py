"""A round robin as a CSV file, a plot, or a page to hand back."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from seac.tools.common.figures import BLUE, GREY, new_figure
from seac.tools.common.files import printable, write_text
from seac.tools.game.ranking import GameScore, Ranking
from seac.tools.game.standings_plot import shortened
from seac.tools.game.tournament_export import write_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TEMPLATE = Path(__file__).with_name("ranking.html.jinja")
_ROW_INCHES = 0.22


def write_games_csv(ranking: Ranking, path: Path | str) -> None:
    write_rows(Path(path), GameScore._fields, ranking.games)


def write_ranking_report(ranking: Ranking, path: Path | str) -> None:
    """One HTML page that needs no other file."""
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(_TEMPLATE.read_text(encoding="utf-8"))
    write_text(Path(path), printable(template.render(ranking=ranking)))


def plot_ranking(ranking: Ranking) -> "Figure":
    """Each entrant's share of trials won, with its interval."""
    places = ranking.finishers
    with new_figure(7.5, 1.3 + _ROW_INCHES * len(places)) as figure:
        axes = figure.subplots()
        share, low, high = 100 * np.reshape([place.trials_won for place in places], (-1, 3)).T
        rows = range(len(places))
        axes.axvline(50, color=GREY, linewidth=0.8)
        axes.errorbar(share, rows, xerr=(share - low, high - share), fmt="o", ms=4, color=BLUE)
        labels = [f"{shortened(place.name)}  {place.rank}" for place in places]
        axes.set_yticks(rows, labels, fontsize=9)
        axes.set(ylim=(len(places), -1), title="trials won, % (95% interval)")
        axes.tick_params(top=True, labeltop=len(places) > 30)
        axes.grid(axis="y", linewidth=0.3)
    return figure
