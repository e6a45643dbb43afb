"""Finding the fewest moves that account for the conditioning numbers, and judging the result.

The numbers give the rule. The record of the game says how much play stands behind each number, and
how well the rule fits. Evidence is measured in nats: the natural logarithm of the odds.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seac.tools.formula.cubes import FREE, Flags, anywhere_within, over_cubes
from seac.tools.formula.patterns import Misses, surprise
from seac.tools.formula.record import GameRecord

SEVERAL = 5  # Kirsch asks that each stimulus "will have occurred several times"

_PROOF = 14.0  # a million to one, since up to 3**8 cubes are tried
_CONFIRMED = 9.0  # for one stimulus
_LIKELY = 4.0
_LEAST_LAPSE = 0.02  # so that no one move is proof, even of an opponent that never lapses
_LEAST_NOISE = 0.001  # lapses that are rarer than this are too few to be shown to be random


class Conditioning(NamedTuple):
    numbers: Sequence[float]  # one for each stimulus
    time_constant: float


class Flaw(Enum):
    OUTSIDE = auto()  # a move beyond the stimulus is needed
    CHANCE = auto()  # the rule does no better than a coin
    PARTIAL = auto()  # it does no better after some stimuli
    PATTERN = auto()  # its misses can be foretold


class Objection(NamedTuple):
    flaw: Flaw
    move: str = ""  # the one beyond the stimulus


@dataclass(frozen=True)
class Rule:
    """The best rule on the moves in the stimulus. Moves are listed latest first."""

    moves: tuple[str, ...]
    unknown: Flags  # an axis for each of `moves`: the stimuli that the game did not settle
    variables: tuple[str, ...]
    ones: Flags  # an axis for each of `variables`; a case in neither array is undecided
    zeros: Flags
    fit: float  # the share of the opponent's moves that it foretells, after frequent stimuli
    objection: Objection | None  # why this is not the opponent's rule


def read_rule(
    names: Sequence[str],
    opponent_moves: ArrayLike,
    animal_moves: ArrayLike,
    conditioning: Conditioning | None = None,
) -> Rule:
    """`names` are the moves in a stimulus, such as o2 a2 o1 a1, from its highest bit down.

    Without `conditioning`, it reads the numbers of an animal whose memory never fades.
    """
    moves = tuple(reversed(names))
    record = GameRecord(opponent_moves, animal_moves, first=max(int(name[1:]) for name in moves))
    best = _Hypothesis(record, moves, conditioning)
    return Rule(
        moves, ~best.known(), best.variables, best.ones, best.zeros, best.fit, _objection(best)
    )


class _Hypothesis:
    """The fewest of `moves` that account for the evidence, set against the record."""

    def __init__(
        self, record: GameRecord, moves: tuple[str, ...], conditioning: Conditioning | None = None
    ) -> None:
        self.record, self.moves = record, moves
        shape, stimuli = (2,) * len(moves), record.cases(moves)
        visits, ones_played = (
            np.bincount(each, minlength=1 << len(moves)).reshape(shape).astype(float)
            for each in (stimuli, stimuli[record.played])
        )
        surplus = 2 * ones_played - visits
        if conditioning:
            numbers = np.reshape(conditioning.numbers, shape).T
            surplus = _net_moves(numbers, visits, conditioning.time_constant)
        lapse = _lapse_rate(visits, ones_played)
        axes, self.ones, self.zeros = _fewest_moves(surplus * math.log((1 - lapse) / lapse))
        self.variables = tuple(moves[axis] for axis in axes)

        spread = [2 if axis in axes else 1 for axis in range(len(moves))]
        forecast = np.broadcast_to(self.ones.reshape(spread), shape)
        judged = (self.ones | self.zeros).reshape(spread) & (visits >= min(SEVERAL, visits.mean()))
        self._tried = visits * judged
        self._missed = np.where(forecast, visits - ones_played, ones_played) * judged
        self.fit = float(1 - self._missed.sum() / self._tried.sum()) if self._tried.any() else 0.5
        tried = judged.ravel()[stimuli]
        missed = tried & (forecast.ravel()[stimuli] != record.played)
        self.misses = Misses(record, moves, tried, missed)

    def known(self) -> Flags:
        """The stimuli whose own record confirms the rule."""
        unexplained = (self._missed > 0) & (1 - self.fit < _LEAST_NOISE)
        return np.asarray((self._against_a_coin() > _CONFIRMED) & ~unexplained)

    def undecided(self) -> bool:
        return not (self.ones | self.zeros).all()

    def beats_chance(self) -> bool:
        """A rule must save more in describing the moves than it takes to write down."""
        trials = self._tried.sum()
        saving = trials * math.log(2) - surprise(trials, self._missed.sum())
        return bool(self.fit > 0.5 and saving > self.ones.size * math.log(2) + 2 * _LIKELY)

    def fails_in_part(self) -> bool:
        """Whether a coin would do better than the rule after some of the stimuli."""
        return bool(over_cubes(-self._against_a_coin(), np.add).max() > _PROOF)

    def holds(self) -> bool:
        return self.beats_chance() and not (self.fails_in_part() or self.misses.follow_a_pattern())

    def _against_a_coin(self) -> NDArray[np.float64]:
        lapse = min(max(_LEAST_LAPSE, 1 - self.fit), 0.5)
        hits = self._tried - self._missed
        return np.asarray(self._missed * math.log(2 * lapse) + hits * math.log(2 - 2 * lapse))


def _objection(rule: _Hypothesis) -> Objection | None:
    if rule.holds():
        return None
    # A move may go with the opponent's without being a cause, so it must complete a rule.
    outside = rule.misses.likeliest_cause()
    wider = _Hypothesis(rule.record, (*rule.moves, outside))
    if outside in wider.variables and not wider.undecided() and wider.holds():
        return Objection(Flaw.OUTSIDE, outside)
    if not rule.beats_chance():
        return Objection(Flaw.CHANCE)
    return Objection(Flaw.PARTIAL if rule.fails_in_part() else Flaw.PATTERN)


def _lapse_rate(visits: NDArray[np.float64], ones: NDArray[np.float64]) -> float:
    """How often the opponent departs from its rule, from how often a stimulus drew equal moves."""
    agreement = ((2 * ones - visits) ** 2 - visits).sum() / max(1, (visits**2 - visits).sum())
    return max(_LEAST_LAPSE, (1 - math.sqrt(max(0.01, agreement))) / 2)


def _net_moves(
    numbers: NDArray[np.float64], visits: NDArray[np.float64], time_constant: float
) -> NDArray[np.float64]:
    """The surplus of ones over zeros that each number is worth, given how its past fades."""
    kept = math.exp(-1 / time_constant)
    return numbers * (1 + kept) / ((1 - kept) * (1 + kept**visits))


def _fewest_moves(evidence: NDArray[np.float64]) -> tuple[tuple[int, ...], Flags, Flags]:
    """The fewest, and then the latest, moves of which no case holds proof of both a 1 and a 0."""
    pooled = over_cubes(evidence, np.add)
    has_one, has_zero = anywhere_within(pooled > _PROOF), anywhere_within(pooled < -_PROOF)
    every = range(evidence.ndim)
    choices = (axes for size in range(evidence.ndim + 1) for axes in combinations(every, size))
    for axes in sorted(choices, key=lambda axes: (len(axes), axes[::-1])):
        cases = (*(slice(FREE) if axis in axes else FREE for axis in every), ...)
        if not (has_one[cases] & has_zero[cases]).any():
            break
    ones = ~has_zero & (has_one | (pooled > _LIKELY))
    zeros = ~has_one & (has_zero | (pooled < -_LIKELY))
    return axes, ones[cases], zeros[cases]
