"""Playing one kind of game many times, and the things that every chapter says about it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean, median
from typing import Any

from seac.hdl.isa import PULSES_PER_SECOND
from seac.tools.common.units import format_cycles
from seac.tools.game import Result, Score, Settings, play_many
from seac.tools.reproduce.results import Finding, Plan, Quotation, figure_text

_SHOWN = 12


@dataclass(frozen=True)
class Series:
    """The games that `seac play --games` plays for the same settings and seed."""

    plan: Plan
    settings: Settings
    games: Sequence[Result]  # scores only, so that thousands take little room
    studies: Sequence[Any]  # what `study` made of each game

    @cached_property
    def shown(self) -> Sequence[Result]:
        """The first few, played again with their moves."""
        few = replace(self.plan, games=min(self.plan.games, _SHOWN))
        return list(_play(few, self.settings, record=True))

    @property
    def won(self) -> str:
        """How many the learner won, in words."""
        return f"{sum(game.lead > 0 for game in self.games):,} of {len(self.games):,}"

    @property
    def win_rate(self) -> float:
        return sum(game.animal for game in self.games) / sum(game.trials for game in self.games)

    @property
    def cycles_a_trial(self) -> float:
        return sum(game.cycles for game in self.games) / sum(game.trials for game in self.games)

    def finding(
        self, name: str, measure: str, paper: float, sample: Iterable[float], **more: Any
    ) -> Finding:
        details = {
            "won": sum(game.lead > 0 for game in self.games),
            "seconds_1954": median(game.cycles for game in self.games) / PULSES_PER_SECOND,
            **more.pop("details", {}),
        }
        return Finding(name, measure, paper, list(sample), details=details, **more)

    def length(self, name: str, title: str, score: Score, fitted: str) -> Finding:
        """The length of Kirsch's game among ours."""
        measure = f"trials to a lead of {self.settings.stopping_lead:,}"
        lengths = (game.trials for game in self.games)
        return self.finding(name, measure, sum(score), lengths, fitted=fitted, title=title)

    def running_time(self, paper_trials: int) -> str:
        return (
            f"At SEAC’s speed a trial takes {format_cycles(self.cycles_a_trial)} and our median "
            f"game {format_cycles(median(game.cycles for game in self.games))}. At that pace "
            f"Kirsch’s {paper_trials:,} trials would have held the machine for "
            f"{format_cycles(paper_trials * self.cycles_a_trial)}."
        )


def play_series(
    plan: Plan,
    settings: Settings,
    study: Callable[[Result], object] = lambda _: None,
    *,
    record: bool = False,
) -> Series:
    """With `record`, `study` has each game's moves."""
    games, studies = [], []
    for game in _play(plan, settings, record):
        studies.append(study(game))
        games.append(replace(game, record=None, conditioning=()))
    return Series(plan, settings, games, studies)


def _play(plan: Plan, settings: Settings, record: bool) -> Iterator[Result]:
    return play_many(
        settings, plan.games, plan.seed,
        engine=plan.engine, model=plan.model, record=record, workers=plan.workers,
    )  # fmt: skip


def kirsch(words: str) -> Quotation:
    return Quotation(words, "Kirsch, July 30, 1954")


def share(flags: Iterable[bool]) -> str:
    return f"{fmean(flags):.0%}"


def verdict(finding: Finding) -> str:
    """Where the published figure stands, as the end of a sentence about it."""
    above = finding.percentile >= 50
    beyond = sum(
        value < finding.paper if above else value > finding.paper for value in finding.sample
    )
    return (
        f"is {'greater' if above else 'less'} than in {100 * beyond / len(finding.sample):.3g}% of "
        f"our games (their median is {figure_text(finding.median)}), which is "
        f"{'within the usual range' if finding.typical else 'not typical'}"
    )
