"""Games between two routines, which the page watches."""

import time
from dataclasses import dataclass
from typing import Any

from seac.hdl.isa import PULSES_PER_SECOND
from seac.sim.errors import SeacError
from seac.sim.machine import NO_LIMIT
from seac.tools.common.units import format_count, format_cycles
from seac.tools.game import Match, Score
from seac.tools.game.describe import describe_settings
from seac.tools.game.players import FAMILIES, LEARNERS, OPPONENTS
from seac.tools.game.settings import player_name
from seac.tools.web.dispatch import exposed
from seac.tools.web.game_options import game_and_seed
from seac.tools.web.scoreboard import Moves, Point, point_of, stimuli_of
from seac.tools.web.slices import SLICE_SECONDS

_POINTS_IN_A_CHART = 200
_SHORTEST_STEP = 20_000  # pulses: about a trial
_LONGEST_STEP = 12_000_000  # about half a slice


class _Duel:
    """A match that goes in steps, each of which gives the chart a point."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self._step = _SHORTEST_STEP
        self._score = match.score

    def step(self, last_cycle: int) -> Point:
        machine = self.match.machine
        self.match.advance(cycles=min(self._step, last_cycle - machine.cycles))
        before, self._score = self._score, self.match.score
        # While the score stands still there is nothing to draw, and a player may be looping.
        step = 2 * self._step if self._score == before else machine.cycles // _POINTS_IN_A_CHART
        self._step = min(max(step, _SHORTEST_STEP), _LONGEST_STEP)
        return point_of(self._score)


_duels: dict[int, _Duel] = {}  # by the page's number for the place where each is shown


@dataclass(frozen=True)
class DuelStart:
    learner: str
    opponent: str
    settings: str
    stimuli: list[Moves]


@dataclass(frozen=True)
class Stretch:
    points: list[Point]
    score: Score
    numbers: list[float]
    seconds: float  # on the machine's clock, since the game began
    machine_time: str
    ending: str | None


@exposed
def players() -> dict[str, list[str]]:
    families = [f"{family}:{argument}" for family, argument in FAMILIES.items()]
    named = [name for name in OPPONENTS if name != "human"]
    return {"learners": list(LEARNERS), "opponents": [*families, *named]}


@exposed
def begin(place: int, options: dict[str, Any]) -> DuelStart:
    game, seed = game_and_seed(options)
    settings = game.settings
    if settings.human:
        raise SeacError("a game with a person cannot be watched: choose another opponent")
    _duels[place] = _Duel(game.start(seed))
    names = player_name(settings.learner), player_name(settings.opponent)
    return DuelStart(*names, describe_settings(game), stimuli_of(game))


@exposed
def advance(place: int, until: float | None) -> Stretch:
    """Play for a slice at most, or until the machine's clock shows that many seconds."""
    duel = _duels[place]
    match, machine = duel.match, duel.match.machine
    last_cycle = NO_LIMIT if until is None else int(until * PULSES_PER_SECOND)
    deadline = time.perf_counter() + SLICE_SECONDS
    points = []
    while not match.over and machine.cycles < last_cycle and time.perf_counter() < deadline:
        points.append(duel.step(last_cycle))
    return Stretch(
        points,
        match.score,
        [round(number, 3) for number in match.conditioning],
        machine.cycles / PULSES_PER_SECOND,
        format_cycles(machine.cycles),
        _describe_ending(match) if match.over else None,
    )


def _describe_ending(match: Match) -> str:
    trials, lead, luck = point_of(match.score)
    after = f"After {format_count(trials, 'trial')}"
    if not lead:
        return f"{after} the game is drawn."
    winner = "learner" if lead > 0 else "opponent"
    side = "inside" if abs(lead) <= luck else "outside"
    return f"{after} the {winner} is ahead by {abs(lead):,}, {side} the band of luck."
