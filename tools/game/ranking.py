"""The result of a round robin."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from seac.tools.common.units import format_count
from seac.tools.game.intervals import Estimate, student
from seac.tools.game.settings import Settings


class GameScore(NamedTuple):
    """One game. `seac play` with these players and this seed makes the same moves."""

    learner: str
    opponent: str
    game: int  # of those that the two played in these seats, from 1
    seed: int
    trials: int
    learner_score: int
    opponent_score: int


class Forfeit(NamedTuple):
    cause: str  # with the file, and the line and trial if there are any
    game: str = ""  # in which it happened, if it got as far as one

    def __str__(self) -> str:
        return f"{self.cause} ({self.game})" if self.game else self.cause


class Cost(NamedTuple):
    """What a routine takes, in source order."""

    words: int  # its literals included
    as_learner: float  # seconds of 1954 time in its own orders, for a trial
    as_opponent: float


@dataclass(frozen=True)
class Place:
    """One entrant's line in the ranking. Equal scores share a rank, and forfeits come last."""

    rank: int
    name: str
    trials_won: Estimate  # a share of all that it played
    best_rank: int  # it cannot be told apart from the entrants in these places
    worst_rank: int
    games: int
    games_won: int
    cost: Cost | None  # of a routine that assembled and ran
    forfeit: Forfeit | None

    @property
    def score(self) -> float:
        return self.trials_won.value

    @property
    def ranks(self) -> str:
        """The places that it could hold."""
        tied = self.best_rank != self.worst_rank
        return f"{self.best_rank}–{self.worst_rank}" if tied else str(self.rank)

    def as_json(self) -> dict[str, object]:
        words, as_learner, as_opponent = self.cost or (None, None, None)
        return {
            "rank": self.rank,
            "name": self.name,
            "score": self.score,
            "forfeit": self.forfeit and str(self.forfeit),
            "score_low": self.trials_won.low,
            "score_high": self.trials_won.high,
            "best_rank": self.best_rank,
            "worst_rank": self.worst_rank,
            "games": self.games,
            "games_won": self.games_won,
            "words": words,
            "seconds_1954_as_learner": as_learner,
            "seconds_1954_as_opponent": as_opponent,
        }


@dataclass(frozen=True)
class Ranking:
    """`games` has every game between entrants that did not forfeit."""

    places: Sequence[Place]  # the best first
    games: Sequence[GameScore] = field(repr=False)
    not_entries: Sequence[Path]  # what else was in the folders
    settings: Settings = field(repr=False)
    games_in_seat: int  # that each pair was to play, each way round
    seed: int
    complete: bool

    def share(self, name: str, rival: str) -> float | None:
        """The share of their trials that `name` won, if the two have played."""
        won, lost = self._trials_won.get((name, rival)), self._trials_won.get((rival, name))
        return None if won is None or lost is None else won / (won + lost)

    @property
    def forfeits(self) -> list[Place]:
        return [place for place in self.places if place.forfeit]

    @property
    def finishers(self) -> list[Place]:
        return [place for place in self.places if not place.forfeit]

    @property
    def terms(self) -> str:
        """What was played, as a sentence."""
        lead, trials = self.settings.stopping_lead, self.settings.trials or 0
        length = format_count(trials, "trial")
        length = f"to a lead of {lead:,} or {length}" if lead else f"of {length}"
        return (
            f"Each pair {'played' if self.complete else 'was to play'} "
            f"{format_count(self.games_in_seat, 'game')} {length} each way round, "
            f"with seed {self.seed}."
        )

    @property
    def verdict(self) -> str:
        """Who won, as far as the games can tell."""
        if not self.games:
            return "No game was finished, so there is no winner."
        first, *rest = self.finishers
        level = [place.name for place in rest if place.trials_won.high >= first.trials_won.low]
        if not level:
            return f"{first.name} {'wins' if self.complete else 'is ahead'}."
        others = " or ".join(level) if len(level) <= 3 else f"{len(level)} others"
        return f"{first.name} is first, but cannot be told apart from {others}."

    @cached_property
    def _trials_won(self) -> dict[tuple[str, str], int]:
        won: dict[tuple[str, str], int] = defaultdict(int)
        for game in self.games:
            won[game.learner, game.opponent] += game.learner_score
            won[game.opponent, game.learner] += game.opponent_score
        return won


class TournamentInterrupted(KeyboardInterrupt):
    """Ctrl-C during a round robin. `result` ranks the games so far."""

    def __init__(self, result: Ranking) -> None:
        super().__init__(f"stopped after {format_count(len(result.games), 'game')}")
        self.result = result


Series = list[tuple[int, int]]  # trials won and played, in an entrant's games in one pairing


def rank(
    names: Iterable[str],
    pairings: Iterable[Sequence[GameScore]],
    costs: Mapping[str, Cost],
    forfeits: Mapping[str, Forfeit],
) -> list[Place]:
    played: dict[str, list[Series]] = {name: [] for name in names}
    for games in pairings:
        played[games[0].learner].append([(game.learner_score, game.trials) for game in games])
        played[games[0].opponent].append([(game.opponent_score, game.trials) for game in games])
    shares = {name: _share_won(played[name]) for name in played if name not in forfeits}
    last = len(shares) + 1
    nothing = Place(last, "", Estimate(0.0, 0.0, 0.0), last, last, 0, 0, None, None)
    places = [
        Place(
            1 + sum(other.value > share.value for other in shares.values()),
            name,
            share,
            1 + sum(other.low > share.high for other in shares.values()),
            len(shares) - sum(other.high < share.low for other in shares.values()),
            sum(map(len, played[name])),
            sum(2 * won > trials for series in played[name] for won, trials in series),
            costs.get(name),
            None,
        )
        for name, share in shares.items()
    ]
    places += [replace(nothing, name=n, cost=costs.get(n), forfeit=f) for n, f in forfeits.items()]
    return sorted(places, key=lambda place: (place.rank, place.name))


def _share_won(played: list[Series]) -> Estimate:
    """The rivals are given and only the seeds are chance, so the spread is taken within pairings.

    With one game in each there is no such spread, and that between the pairings stands in for it.
    """
    games = [game for series in played for game in series]
    if not games:
        return Estimate(0.0, 0.0, 1.0)
    trials = sum(count for _, count in games)
    share = sum(won for won, _ in games) / trials
    groups = played if len(games) > len(played) else [games]
    variance = 0.0
    for group in groups:
        if len(group) > 1:
            excess = [won - share * count for won, count in group]
            mean = sum(excess) / len(group)
            variance += sum((each - mean) ** 2 for each in excess) * len(group) / (len(group) - 1)
    return student(share, sqrt(variance) / trials, len(games) - len(groups))
