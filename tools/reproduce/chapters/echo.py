"""The game of June 3, in which the animal found an answer that it could not see, and kept it."""

from collections import Counter
from dataclasses import replace
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from seac.tools.common.figures import BLUE, GOLD, INK, new_figure
from seac.tools.game import Result
from seac.tools.game.paper import ECHO
from seac.tools.reproduce.charts import histogram, lead_chart
from seac.tools.reproduce.results import Chapter, Chart, Finding, Plan, Quotation, Table
from seac.tools.reproduce.series import Series, kirsch, play_series, share, verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LOCK_IN = 45_500
DEFICIT, DEFICIT_TRIAL = 276, 30_000
ADAPTED = 20  # wins in a row: by luck, once in two million trials

_DELAY = 10
_LOCKED = 50  # wins in a row at the end
_PRINTOUT = 500  # trials; the paper's 45,500 and 46,000 suggest it
_SIGNIFICANT_Z = 1.96


class Course(NamedTuple):
    """How one game went."""

    deficit: int  # the most that the animal trailed by at a printout
    period: int  # of the animal's last moves; 0 if it never locked in
    adaptations_lost: int


def study(game: Result) -> Course:
    leads = np.append(0, game.leads())
    last = game.moves()[1][-_LOCKED:]
    periods = (p for p in range(1, _DELAY + 1) if np.array_equal(last[p:], last[:-p]))
    runs_that_ended = np.diff(np.flatnonzero(~game.wins()), prepend=-1) - 1
    return Course(
        int(-leads[::_PRINTOUT].min()),
        next(periods, 0) if game.trials - game.last_lost >= _LOCKED else 0,
        int((runs_that_ended >= ADAPTED).sum()),
    )


def chapter(plan: Plan) -> Chapter:
    series = play_series(plan, ECHO.settings, study, record=True)
    courses: list[Course] = list(series.studies)
    periods = dict(Counter(course.period for course in courses).most_common())
    locked = [game for game, course in zip(series.games, courses, strict=True) if course.period]
    lock_in = series.finding(
        "echo-10",
        "trials before the animal locks in",
        LOCK_IN,
        (game.last_lost for game in locked or series.games),
        title="Echo, lock-in",
        details={"periods": periods},
        remark=f"Of {plan.games:,} games, {plan.games - len(locked):,} ended with no lock-in.",
    )
    deficit = series.finding(
        "echo-10-deficit",
        "most that the animal trails by at a printout",
        DEFICIT,
        (course.deficit for course in courses),
        title="Echo, deficit",
    )
    early_trials = sum(game.last_lost for game in series.games)
    early_wins = early_trials - sum(game.opponent for game in series.games)
    retention, keeping = _keeping(series, plan)
    body = (
        "This opponent repeated the animal’s own move of ten plays back. The animal could see only "
        "four, so it had no way to work the rule out.",
        kirsch(
            "However, somewhere between the 45,500th move and the 46,000th move the animal "
            "suddenly "
            'seemed to "catch on" and thereafter won every single move.'
        ),
        f"Our animal won {series.won}. Kirsch’s wait {verdict(lock_in)}. "
        f"{series.running_time(LOCK_IN)}",
        lead_chart(
            series,
            [(DEFICIT_TRIAL, -DEFICIT), (LOCK_IN, 0)],
            "The red points are the worst that Kirsch’s animal stood, and the trial at which it "
            "caught on, drawn at zero since he gives no score for it.",
        ),
        "He put it down to luck, kept by selection: once the animal happens to repeat itself for "
        "ten plays, the echo agrees with it.",
        Table(
            "How our games ended. Some crept to the lead without ever locking in, and the waits "
            "given here leave those out.",
            ("The animal’s last moves", "Games"),
            [(_ending(period), f"{count:,}") for period, count in periods.items()],
        ),
        Chart(
            "The moment of lock-in in our first game that has one. Read down each column of ten "
            "plays, and then across: dark squares are the animal’s 1s. The opponent copies the "
            "square to the left, so a trial is lost (a gold dot) wherever a row changes colour.",
            lambda: _draw_lock_in(max(series.shown, key=lambda game: study(game).period > 0)),
        ),
        histogram(lock_in),
        f"Kirsch’s animal trailed by as much as {DEFICIT}. With a printout every {_PRINTOUT} "
        f"trials, that deficit {verdict(deficit)}. Until its last loss, our animal won "
        f"{early_wins / max(1, early_trials):.1%} of the trials.",
        *keeping,
    )
    return Chapter("June 3: the animal catches on", body, [lock_in, deficit, retention])


def _ending(period: int) -> str:
    return {0: "never locked in", 1: "one move, repeated"}.get(period, f"a cycle of {period}")


def _keeping(plain: Series, plan: Plan) -> tuple[Finding, list[str | Table | Quotation]]:
    """How often an adaptation is lost again, and whether the steadfast animal does better."""
    remedied = play_series(plan, replace(ECHO.settings, learner="steadfast"), study, record=True)
    losses = [[course.adaptations_lost for course in each.studies] for each in (plain, remedied)]
    before, after = (sum(map(bool, each)) for each in losses)
    # The normal test for two counts. It errs toward "no difference", since counts have a ceiling.
    if abs(before - after) > _SIGNIFICANT_Z * (before + after) ** 0.5:
        outcome = "The remedy helps" if after < before else "The remedy does harm"
    else:
        outcome = "These games are too few to tell whether the remedy helps"
    summary = (
        f"an adaptation ({ADAPTED} wins in a row) was lost again in {before:,} of {plan.games:,} "
        "games, and in "
        f"{after:,} with the steadfast learner. {outcome}."
    )
    finding = plain.finding(
        "adaptation-lost",
        "adaptations lost in an echo game",
        0,
        losses[0],
        title="Echo, relapses",
        paper_words="none noticed",
        details={"games_with_a_loss": before, "games_with_a_loss_with_remedy": after},
        remark=f"Kirsch noticed none on June 3. Here {summary}",
    )
    rows = [
        (name, share(map(bool, lost)), f"{median(game.trials for game in each.games):,.0f}")
        for name, lost, each in zip(
            ("Kirsch’s", "steadfast"), losses, (plain, remedied), strict=True
        )
    ]
    return finding, [
        kirsch(
            "Other experiments were performed in which an attempt was made to insure that once a "
            "successful adaptation had been discovered, it would not be lost through random "
            "variations, but no decisive results were obtained."
        ),
        "He does not say what he tried. Our remedy is a steadfast animal, which leaves the dice "
        f"alone once a number passes ±0.5. With Kirsch’s animal {summary}",
        Table(
            "Keeping an adaptation in the echo game.",
            ("Animal", "Games in which one was lost", "Median trials in a game"),
            rows,
        ),
    ]


def _draw_lock_in(game: Result) -> "Figure":
    from matplotlib.colors import ListedColormap

    start = max(0, game.last_lost // _DELAY - 27) * _DELAY
    end = min(start + 40 * _DELAY, game.trials // _DELAY * _DELAY)
    lost = np.flatnonzero(~game.wins()[start:end])
    with new_figure(height=2.3) as figure:
        axes = figure.subplots()
        axes.pcolormesh(
            np.arange(start, end + 1, _DELAY),
            np.arange(_DELAY + 1),
            game.moves()[1][start:end].reshape(-1, _DELAY).T,
            cmap=ListedColormap(["#e4ecf1", BLUE]),
            vmin=0,
            vmax=1,
        )
        axes.plot(
            start + (lost // _DELAY + 0.5) * _DELAY, lost % _DELAY + 0.5, "o", ms=3.5, color=GOLD
        )
        locked = -(-game.last_lost // _DELAY) * _DELAY
        axes.axvline(locked, color=INK)
        axes.text(locked, -0.3, f"last lost: trial {game.last_lost:,}", ha="center")
        axes.set(xlabel="trial", yticks=(), ylim=(_DELAY, 0))
        axes.locator_params("x", nbins=5)
        axes.xaxis.set_major_formatter("{x:,.0f}")
    return figure
