"""One game as CSV files or a plot. Its moves and its lead need a result played with record=True."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from seac.sim.errors import SeacError
from seac.tools.common.figures import BLUE, GREY, RED, new_figure
from seac.tools.common.files import printable, whole_file
from seac.tools.game.describe import describe_players
from seac.tools.game.game import Game
from seac.tools.game.paper import paper_game
from seac.tools.game.result import Result
from seac.tools.game.settings import check_interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COLUMNS = ("trial", "animal", "opponent", "lead", "animal_move", "opponent_move")
_PLOTTED_POINTS = 20_000


def score_rows(result: Result, every: int = 1) -> Iterator[NDArray[np.int64]]:
    """Blocks of rows, as in `COLUMNS`: one for each `every` trials, and one for the last."""
    every = check_interval(every)
    played = won = 0
    for opponent, animal in result.moves_in_parts():
        trial = np.arange(played + 1, played + 1 + len(animal))
        score = won + np.cumsum(animal == opponent)
        played, won = trial[-1], score[-1]
        kept = (trial % every == 0) | (trial == result.trials)
        trial, score = trial[kept], score[kept]
        lost = trial - score
        yield np.column_stack([trial, score, lost, score - lost, animal[kept], opponent[kept]])


def write_game_csv(result: Result, path: Path | str, every: int = 1) -> None:
    line = ",".join(["%d"] * len(COLUMNS)) + "\n"
    with whole_file(Path(path)) as file:
        file.write(",".join(COLUMNS) + "\n")
        for rows in score_rows(result, every):
            file.write(line * len(rows) % tuple(rows.ravel().tolist()))


def write_conditioning_csv(game: Game, result: Result, path: Path | str) -> None:
    """A row of the learner's numbers for each trial in the result's `history`."""
    if not result.history:
        raise SeacError("this game's numbers were not kept: play it with conditioning_every=N")
    view, count = game.settings.view, len(result.conditioning)
    # A spreadsheet would take a heading of digits alone for a number, and drop its zeros.
    names = (f"s{at:0{view.bits}b}" if game.by_stimulus else f"n{at}" for at in range(count))
    line = "%d" + ",%.13g" * count + "\n"
    with whole_file(Path(path)) as file:
        file.write(",".join(["trial", *names]) + "\n")
        file.writelines(line % (trial, *numbers) for trial, numbers in result.history.items())


def plot_game(game: Game, result: Result) -> "Figure":
    """The lead against the trial, and the conditioning numbers at the end."""
    with new_figure(9 if game.by_stimulus else 6.4, 3.6) as figure:
        figure.suptitle(
            printable(f"{describe_players(game.settings)}, seed {result.seed}"), x=0.01, ha="left"
        )
        if game.by_stimulus:
            course, numbers = figure.subplots(1, 2, width_ratios=(2, 1))
            _draw_conditioning(figure, numbers, game, result)
        else:
            course = figure.subplots()
        _draw_lead(course, game, result)
    return figure


def _draw_lead(axes: "Axes", game: Game, result: Result) -> None:
    start = np.zeros((1, len(COLUMNS)), np.int64)
    rows = np.vstack([start, *score_rows(result, result.trials // _PLOTTED_POINTS + 1)])
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.plot(rows[:, 0], rows[:, COLUMNS.index("lead")], color=BLUE, label="this game")
    paper = paper_game(game.settings)
    if paper and paper.scores:
        ends = [(sum(score), score.animal - score.opponent) for score in paper.scores]
        axes.plot(*zip(*ends, strict=True), "o", color=RED, label="where Kirsch's ended")
        axes.legend()
    axes.set(xlabel="trial", ylabel="the learner's lead")
    axes.set_title(f"{result.animal:,} to {result.opponent:,}")
    axes.locator_params(integer=True, nbins=6, min_n_ticks=1)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:,.0f}")


def _draw_conditioning(figure: "Figure", axes: "Axes", game: Game, result: Result) -> None:
    variables = game.settings.view.variables
    older, newer = variables[: len(variables) // 2], variables[len(variables) // 2 :]
    grid = np.reshape(result.conditioning, (1 << len(older), 1 << len(newer)))
    image = axes.imshow(grid, cmap="RdBu", vmin=-1, vmax=1)
    figure.colorbar(image, ax=axes, ticks=(-1, 0, 1), shrink=0.8)
    axes.set_title("conditioning numbers")
    for axis, names in ((axes.xaxis, newer), (axes.yaxis, older)):
        values = range(1 << len(names) if names else 0)
        axis.set_ticks(values, [f"{value:0{len(names)}b}" for value in values], fontsize=7)
        axis.set_label_text(" ".join(names))
    axes.tick_params("x", rotation=90)
