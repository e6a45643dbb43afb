"""The fixed sequence that beats the animal because it learns."""

import math

from seac.tools.game.paper import DE_BRUIJN
from seac.tools.reproduce.charts import histogram, lead_chart
from seac.tools.reproduce.results import Chapter, Plan
from seac.tools.reproduce.series import kirsch, play_series, verdict

_PERIOD = 32


def chapter(plan: Plan) -> Chapter:
    settings, (score,) = DE_BRUIJN.settings, DE_BRUIJN.scores
    series = play_series(plan, settings)
    finding = series.length(
        "debruijn-5", "De Bruijn cycle", score, "the time constant against de Bruijn"
    )
    sequence = "".join(map(str, series.shown[0].moves()[0][:_PERIOD]))
    step = 1 - math.exp(-1 / settings.time_constant)
    body = (
        f"The last opponent ignored the animal and played one cycle of {_PERIOD} moves, in which "
        "each group of four is followed by 0 and by 1 in turn. Whatever came after a stimulus last "
        "time is therefore wrong this time. Such a cycle is now called a de Bruijn sequence; ours "
        f"runs {sequence}.",
        kirsch("The final score was 3508 to 3758 with the animal losing decisively!"),
        f"Our animal, seeing only the opponent’s last four moves, won {series.won}. It lost "
        f"{1 - series.win_rate:.2%} of the trials, where theory gives {1 / (2 - step):.2%} in the "
        "long run. An animal that learned nothing would break even. Kirsch wondered whether to "
        "call this “a neurotic adaptation”.",
        lead_chart(
            series,
            [(sum(score), score.animal - score.opponent)],
            "Kirsch’s game ended at the red point.",
        ),
        f"The length of his game {verdict(finding)}. But he gives no time constant for it, and we "
        f"chose {settings.time_constant:g} to agree with his score, so that confirms nothing. "
        f"{series.running_time(sum(score))}",
        histogram(finding),
    )
    return Chapter("Beaten by its own learning", body, [finding])
