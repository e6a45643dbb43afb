"""Shannon's machine against Hagelbarger's SEER: the match that prompted Kirsch's."""

from statistics import median

from seac.tools.common.units import format_cycles
from seac.tools.game import Settings
from seac.tools.reproduce.charts import histogram
from seac.tools.reproduce.results import Chapter, Plan
from seac.tools.reproduce.series import play_series, verdict

SHANNON_PERCENT = 55
TRIALS = 2_000  # our convention: the accounts give no length


def chapter(plan: Plan) -> Chapter:
    series = play_series(plan, Settings("seer", "shannon", trials=TRIALS))
    finding = series.finding(
        "shannon-seer",
        "percentage of trials won by Shannon's machine",
        SHANNON_PERCENT,
        (100 * game.animal / game.trials for game in series.games),
        remark=f"The figure and both machines come from second-hand accounts; {TRIALS:,} trials a "
        "game is our choice.",
        title="Shannon against SEER",
        source="Second-hand accounts of 1953",
    )
    body = (
        "Kirsch’s notes open with Shannon’s report, in October 1953, of two machines matching "
        "pennies. They were Shannon’s own and Hagelbarger’s SEER. Each tells eight situations "
        "apart. Shannon’s acts as soon as its rival has done the same thing twice, while SEER "
        "keeps a count and hedges. Shannon’s is said to have won by about 55 to 45.",
        "We know both machines and that score only at second hand, and they never ran on SEAC. "
        f"Written as SEAC routines, and playing {TRIALS:,} trials a game, Shannon’s won "
        f"{series.won} games and {series.win_rate:.1%} of the trials. The reported share "
        f"{verdict(finding)}. A game would have taken "
        f"{format_cycles(median(game.cycles for game in series.games))} on SEAC.",
        histogram(finding),
    )
    return Chapter("The duel that started it", body, [finding])
