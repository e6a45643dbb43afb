"""What many games between two players add up to, with 95% intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple, Self

import numpy as np

from seac.hdl.isa import PULSES_PER_SECOND
from seac.tools.game.intervals import Estimate, student, wilson
from seac.tools.game.settings import Settings, player_name


class Outcome(NamedTuple):
    animal: int
    opponent: int
    cycles: int


@dataclass(frozen=True)
class Standing:
    """One row of a tournament, from the learner's side."""

    learner: str
    opponent: str
    settings: Settings
    swept: Mapping[str, float | str]
    games: int
    cut_short: int  # games that ran out of trials before either side had the lead asked for
    games_won: Estimate  # the share that ended with the learner ahead
    trials_won: Estimate  # the share of all the trials played
    length: Estimate  # the median in trials, between the quartiles
    seconds_1954: float  # of machine time for a trial

    @classmethod
    def of(
        cls,
        settings: Settings,
        swept: Mapping[str, float | str],
        outcomes: Sequence[Outcome],
        names: Sequence[str] = (),
    ) -> Self:
        """`names` are the two players', where their own would not tell them from others."""
        learner, opponent = names or map(player_name, settings.players.values())
        won, lost, cycles = np.array(outcomes, float).T
        trials, lead = won + lost, settings.stopping_lead
        return cls(
            learner,
            opponent,
            settings,
            swept,
            len(outcomes),
            int(np.sum(abs(won - lost) < lead)) if lead else 0,
            wilson(int(np.sum(won > lost)), len(outcomes)),
            _pooled_share(won, trials),
            Estimate(*np.percentile(trials, (50, 25, 75)).tolist()),
            float(cycles.sum() / trials.sum() / PULSES_PER_SECOND),
        )

    def as_json(self) -> dict[str, float | str]:
        """Flat, so that it is a row of the CSV file too."""
        columns = {
            ("games_won", "games_won_low", "games_won_high"): self.games_won,
            ("trials_won", "trials_won_low", "trials_won_high"): self.trials_won,
            ("median_length", "length_q1", "length_q3"): self.length,
        }
        return {
            "learner": self.learner,
            "opponent": self.opponent,
            **self.swept,
            "games": self.games,
            "cut_short": self.cut_short,
            **{k: v for keys, three in columns.items() for k, v in zip(keys, three, strict=True)},
            "seconds_1954": self.seconds_1954,
        }


def _pooled_share(won: np.ndarray, trials: np.ndarray) -> Estimate:
    """Trials within a game depend on each other, so the spread is taken between games."""
    games, share = len(trials), float(won.sum() / trials.sum())
    spread = float(np.std(won - share * trials, ddof=1)) if games > 1 else 0.0
    return student(share, spread / float(trials.mean()) / sqrt(games), games - 1)
