"""The games against an opponent that sometimes inverts the animal's last move."""

from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from seac.sim.engines import create_machine
from seac.sim.words import to_float
from seac.tools.common.figures import BLUE, GOLD, GREY, RED, new_figure
from seac.tools.game import Result, Settings, Turn, build_game
from seac.tools.game.paper import INVERSE_10, INVERSE_25
from seac.tools.reproduce.charts import histogram, lead_chart
from seac.tools.reproduce.results import Chapter, Chart, Plan
from seac.tools.reproduce.series import kirsch, play_series, share, verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FITTED = "the rate of forgetting"
_POST_MORTEM = 0.25
_LESSONS = 16


def chapter(plan: Plan) -> Chapter:
    quick = play_series(plan, INVERSE_25.settings)
    slow = play_series(plan, INVERSE_10.settings, lambda game: max(map(abs, game.conditioning)))
    first, second = (
        quick.length(f"inverse-25-{which}", f"25% inverse, {which} game", score, _FITTED)
        for which, score in zip(("first", "second"), INVERSE_25.scores, strict=True)
    )
    long = slow.length("inverse-10", "10% inverse", INVERSE_10.scores[0], _FITTED)
    all_small = share(largest < _POST_MORTEM for largest in slow.studies)
    post_mortem = slow.finding(
        "inverse-10-post-mortem",
        "largest conditioning number at the end",
        _POST_MORTEM,
        slow.studies,
        title="10% inverse, post-mortem",
        paper_words=f"under {_POST_MORTEM}",
        fitted=_FITTED,
        remark=f"The paper gives only a bound, which {all_small} of our games keep to.",
    )
    forgetting = quick.settings
    body = (
        "The animal remembers the last four pairs of moves, and for each of those 256 stimuli it "
        "keeps a conditioning number. Each move of the opponent’s pulls that number part of the "
        "way toward +1 or −1, and the number loads the dice for the animal’s next guess.",
        Chart(
            "The paper’s figure, redrawn from one word of the running machine. From A to B the "
            "opponent follows a stimulus with 1, and from B to C with 0. The time constant is 4.",
            lambda: _draw_curve(conditioning_curve(plan)),
        ),
        "To see how faint a habit it could find, Kirsch wrote an opponent that played the inverse "
        "of the animal’s last move 25% of the time, and otherwise at random.",
        kirsch("The final score was 2960 to 2710 in favor of the animal model."),
        f"Our animal won {quick.won} such games, taking {quick.win_rate:.1%} of the trials. The "
        f"length of Kirsch’s first game {verdict(first)}. That of his second, 3517 to 3267, "
        f"{verdict(second)}. {quick.running_time(int(first.paper))}",
        lead_chart(
            quick,
            [(sum(score), score.animal - score.opponent) for score in INVERSE_25.scores],
            "Kirsch’s two 25% games ended at the red points.",
        ),
        histogram(first, second),
        "Then he made the habit fainter, 10%, and the learning slower, with a time constant of 30.",
        kirsch(
            "The final score here was 23,131 to 22,881. A post-mortem analysis of the conditioning "
            "numbers showed that none of them was as large as 25% of their maximum values when the "
            "game finished."
        ),
        f"Our animal won {slow.won}, taking {slow.win_rate:.2%} of the trials. The length of his "
        f"game {verdict(long)}. {slow.running_time(int(long.paper))}",
        histogram(long),
        f"Every number ended below 0.25 in {all_small} of our games. That is no confirmation: the "
        "paper describes forgetting but gives no rate, and we chose ours, "
        f"1/{1 / forgetting.forget:g} of each number every {forgetting.forget_every} trials, to "
        "agree with this post-mortem.",
        histogram(post_mortem),
        Chart(
            "All 256 numbers at the end of our first game of each kind. Blue expects a 1 and "
            "gold a 0. The opponent’s whole habit is to play 1 in the upper half and 0 in the "
            "lower.",
            lambda: _draw_maps({"25% inverse": quick.shown[0], "10% inverse": slow.shown[0]}),
        ),
    )
    return Chapter("Finding a faint habit", body, [first, second, long, post_mortem])


def conditioning_curve(plan: Plan) -> list[float]:
    """The values of the number for the stimulus "0" as the opponent follows it with 1s, then 0s."""
    script = [1, 0] * (_LESSONS + 1) + [0] * (_LESSONS + 1)
    machine = create_machine(None, plan.engine)
    readings: list[float] = []

    def opponent(_: Turn) -> int:
        readings.append(to_float(machine.examine(game.conditioning.start)))
        return script[len(readings) - 1]

    game = build_game(Settings(opponent, stimulus="opponent:1", trials=len(script)))
    game.play(plan.seed, machine=machine)
    return [value for value, _ in groupby(readings)]


def _draw_curve(numbers: list[float]) -> "Figure":
    with new_figure(height=2.8) as figure:
        axes = figure.subplots()
        axes.axhline(0, color=GREY, linewidth=0.6)
        axes.plot(numbers, "o-", markersize=3.5)
        for letter, at in zip(
            "ABC", (0, numbers.index(max(numbers)), len(numbers) - 1), strict=True
        ):
            axes.text(at - 0.3, numbers[at] + 0.12, letter, color=RED, ha="center")
        axes.annotate(
            f"{numbers[4]:.0%} after 4 moves", (4, numbers[4]), (8, -12), textcoords="offset points"
        )
        axes.set(xlabel="times that the stimulus has occurred", ylabel="conditioning number")
        axes.set(yticks=(-1, 0, 1), ylim=(-1.1, 1.3))
    return figure


def _draw_maps(games: dict[str, Result]) -> "Figure":
    from matplotlib.colors import LinearSegmentedColormap

    colours = LinearSegmentedColormap.from_list("", ["#7a5200", GOLD, "white", "#4a8cba", BLUE])
    with new_figure(height=2.9) as figure:
        panels = figure.subplots(1, len(games), sharey=True)
        for axes, (title, game) in zip(panels, games.items(), strict=True):
            latest_first = np.reshape(game.conditioning, (2,) * 8).T.reshape(16, 16)
            image = axes.imshow(latest_first, colours, vmin=-1, vmax=1, interpolation="none")
            axes.axhline(7.5, color=GREY, linewidth=0.8)
            axes.set(title=title, xticks=(), yticks=(3.5, 11.5), yticklabels=("0", "1"))
            axes.spines[:].set_visible(True)
        panels[0].set_ylabel("the animal’s last move")
        figure.colorbar(image, ax=panels, ticks=(-1, -0.25, 0, 0.25, 1), format="{x:g}", shrink=0.9)
    return figure
