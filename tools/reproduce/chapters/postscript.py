"""What Kirsch proposed but did not try, and how much room there was above his animal."""

from dataclasses import replace
from statistics import median

from seac.tools.common.units import format_cycles
from seac.tools.formula.strategy import find_formula
from seac.tools.game import Settings
from seac.tools.game.paper import PAPER_GAMES
from seac.tools.reproduce.results import Chapter, Plan, Table
from seac.tools.reproduce.series import Series, kirsch, play_series

_NOISE = 30
_RULES = ("~a1", "a1 ^ o2", "(a1 & o3) | ~o2", "a1 ^ a5")
_STUDY_TRIALS = 50_000
_MOST_GAMES = 25  # the champion's trials are long, and its games vary little


def chapter(plan: Plan) -> Chapter:
    readings = []
    for rule in _RULES:
        strategy = find_formula(
            f"rule:{rule}",
            plan.seed,
            engine=plan.engine,
            model=plan.model,
            noise=_NOISE,
            trials=_STUDY_TRIALS,
        )
        fit = "" if strategy.fit is None else f"{strategy.fit:.0%}"
        readings.append((rule, strategy.formula or "no rule found", fit))

    few = replace(plan, games=min(plan.games, _MOST_GAMES))
    contests = {game.name: _contest(few, game.settings) for game in PAPER_GAMES}
    animal, champion = next(iter(contests.values()))
    body = (
        "The notes end with something that Kirsch only proposed: reading the conditioning numbers "
        "as the terms of a logical formula.",
        kirsch(
            "In this manner, the computer cannot only be made to discover a way to beat a simple "
            "opponent, but it can also tell that opponent the logical formula for the strategy he "
            "is using!"
        ),
        "We tried it, with one change. An animal that is winning stops meeting most stimuli, so "
        "ours moves at random while it is being conditioned. Below, a1 is the animal’s last move "
        "and o2 the opponent’s move before last; ~ is not, & and, | or, and ^ exclusive or. The "
        "last rule looks further back than the animal can.",
        Table(
            f"Formulas read after {_STUDY_TRIALS:,} trials. A coin replaced {_NOISE}% of the "
            "opponent’s moves.",
            ("The opponent’s rule", "What was read", "Fit"),
            readings,
        ),
        "And how good could a learner in those 512 words have been? Our champion, written with "
        "hindsight, keeps a longer history, weighs every rule of two recent moves at once and "
        "follows the likeliest. It pays for that in time: "
        f"{format_cycles(champion.cycles_a_trial)} a trial, against "
        f"{format_cycles(animal.cycles_a_trial)} for Kirsch’s animal.",
        Table(
            "Median trials to the stopping lead, with no forgetting, and the games won.",
            ("Opponent", "Kirsch’s animal", "Won", "Champion", "Won"),
            [(name, *_record(pair[0]), *_record(pair[1])) for name, pair in contests.items()],
        ),
    )
    return Chapter("Two things that he did not try", body)


def _contest(plan: Plan, settings: Settings) -> list[Series]:
    learners = ("kirsch", "champion")
    return [play_series(plan, replace(settings, learner=name, forget=0)) for name in learners]


def _record(series: Series) -> tuple[str, str]:
    return f"{median(game.trials for game in series.games):,.0f}", series.won
