"""The game that a visitor plays against the animal."""

from dataclasses import dataclass
from typing import Any

from seac.sim.errors import SeacError
from seac.tools.game import Game, Match
from seac.tools.game.describe import habits, judge_score, luck_limit
from seac.tools.web.dispatch import exposed
from seac.tools.web.game_options import game_and_seed
from seac.tools.web.scoreboard import Moves, Point, point_of, stimuli_of

_MOST_HABITS = 3

_playing: tuple[Game, Match] | None = None


@dataclass(frozen=True)
class GameStart:
    stimuli: list[Moves]
    band: list[Point]  # at each trial of the whole game


@dataclass(frozen=True)
class Verdict:
    score: str
    rule: str
    formula: str | None
    fit: float | None
    habits: list[str]


@exposed
def begin(options: dict[str, Any]) -> GameStart:
    global _playing
    game, seed = game_and_seed(options | {"opponent": "human"})
    match = game.start(seed, record=True)
    match.advance()
    _playing = game, match
    band = [(trial, 0, luck_limit(trial)) for trial in range((game.settings.trials or 0) + 1)]
    return GameStart(stimuli_of(game), band)


@exposed
def move(move: int) -> dict[str, Any]:
    _, match = _current()
    trial = match.move(move)
    return trial._asdict() | {"matched": trial.matched, "point": point_of(trial.score)}


@exposed
def finish() -> Verdict:
    from seac.tools.formula import read_moves

    game, match = _current()
    result = match.leave()
    strategy = read_moves(*result.moves(), str(game.settings.view))
    return Verdict(
        judge_score(result),
        strategy.sentence_for_player,
        strategy.formula,
        strategy.fit,
        habits(game, result, _MOST_HABITS),
    )


def _current() -> tuple[Game, Match]:
    if _playing is None:
        raise SeacError("no game has begun")
    return _playing
