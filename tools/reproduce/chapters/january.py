"""The first game, against Slutz's routine, and its test of significance."""

from statistics import NormalDist

from seac.tools.common.units import format_cycles
from seac.tools.game import Settings
from seac.tools.reproduce.charts import histogram, lead_chart
from seac.tools.reproduce.results import Chapter, Plan
from seac.tools.reproduce.series import kirsch, play_series, share, verdict

TRIALS = 10_000
DIFFERENCE = 186
SIGNIFICANT = 196


def chance_of_lead(lead: int, win_rate: float) -> float:
    """That a player with this share of the trials ends at least so far ahead."""
    spread = 2 * (TRIALS * win_rate * (1 - win_rate)) ** 0.5
    return 1 - NormalDist(TRIALS * (2 * win_rate - 1), spread).cdf(lead - 1)  # leads go in twos


def chapter(plan: Plan) -> Chapter:
    series = play_series(plan, Settings("random", trials=TRIALS))
    differences = [abs(game.lead) for game in series.games]
    by_chance, false_alarms = (2 * chance_of_lead(lead, 0.5) for lead in (DIFFERENCE, SIGNIFICANT))
    significant = sum(difference >= SIGNIFICANT for difference in differences)
    finding = series.finding(
        "january-18",
        f"difference in score after {TRIALS:,} trials",
        DIFFERENCE,
        differences,
        title="January 18 match",
        details={"stand_in": "random", "p_value": by_chance, "significant": significant},
        remark=f"A fair coin stands in for Slutz's routine, which was never described. Fair "
        f"players differ by {DIFFERENCE} or more in {by_chance:.1%} of games, and by the paper's "
        f"significant {SIGNIFICANT} in {false_alarms:.1%}.",
    )
    body = (
        "The idea was R. J. Slutz’s: two routines in one computer, each written in secret from the "
        "other’s author. His took the mercury memory and Kirsch’s the electrostatic.",
        kirsch(
            "After 10,000 trials were run, the difference in scores was 186, so it was considered "
            "not significant enough to make generalizations from this score."
        ),
        "The notes say neither who was ahead nor how Slutz’s routine worked. Our stand-in for it "
        "is a fair coin, which no learner can outguess, and we assume a time constant of "
        f"{series.settings.time_constant:g}. So this shows what luck alone does. The published "
        f"difference {verdict(finding)}.",
        lead_chart(
            series,
            [(TRIALS, DIFFERENCE), (TRIALS, -DIFFERENCE)],
            "The game of January 18 ended at one of the red points.",
        ),
        f"A lead of {SIGNIFICANT} had been agreed on as decisive. By calculation, fair players "
        f"differ by {DIFFERENCE} or more in {by_chance:.1%} of games and by {SIGNIFICANT} or more "
        f"in {false_alarms:.1%}; here {share(d >= DIFFERENCE for d in differences)} and "
        f"{share(d >= SIGNIFICANT for d in differences)} did. The notes say that such a lead "
        "shows a bias of at least 2% with 98% confidence. It does not: it is the usual two-sided "
        "95% test for any bias at all. The statisticians may have meant the converse, since a "
        "routine that wins 52% of trials reaches that lead in "
        f"{chance_of_lead(SIGNIFICANT, 0.52):.0%} of games.",
        histogram(finding),
        f"At SEAC’s speed such a game takes {format_cycles(TRIALS * series.cycles_a_trial)}.",
    )
    return Chapter("January 18: the first match", body, [finding])
