"""Playing a game in order to study the opponent, and saying what its strategy is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seac.hdl.isa import Model
from seac.sim.engines import Engine
from seac.sim.errors import SeacError
from seac.tools.formula.expression import shortest, truth_table
from seac.tools.formula.reader import Conditioning, Rule, read_rule
from seac.tools.formula.sentence import OF_THE_OPPONENT, TO_THE_PLAYER
from seac.tools.game import Game, Result, Settings, build_game
from seac.tools.game.settings import HUMAN_STIMULUS, Player, player_name
from seac.tools.game.stimulus import Stimulus

# A winning animal stops visiting most stimuli, so this one moves at random. A rule that feeds on
# itself can make a stimulus as rare as 1 in 10,000, and it must still come up dozens of times.
STUDY_DEFAULTS: dict[str, Any] = {"learner": "explorer", "time_constant": 256, "trials": 500_000}


@dataclass(frozen=True)
class Strategy:
    """What a game showed of the opponent. If it showed no rule, `formula` is None."""

    sentence: str
    trials: int
    stimuli: int
    formula: str | None = None  # as `rule:` reads it, or "0" or "1"
    variables: tuple[str, ...] = ()
    table: tuple[int, ...] = ()  # the first variable is the highest bit of the index
    fit: float | None = None  # the share of the opponent's moves that it foretells
    unknown: str | None = None  # a formula for the stimuli after which the rule is not known
    unknown_stimuli: int = 0
    sentence_for_player: str = ""  # the same, said to a person who was the opponent


def find_formula(
    opponent: Player,
    seed: int = 0,
    *,
    engine: Engine | str = Engine.FAST,
    model: Model | str | None = None,
    **options: Any,
) -> Strategy:
    """Play the opponent and read off its strategy. `options` are further fields of `Settings`."""
    game = study_game(Settings(opponent, **STUDY_DEFAULTS | options), model)
    return read_strategy(game.settings, game.play(seed, engine=engine, record=True))


def study_game(settings: Settings, model: Model | str | None = None) -> Game:
    """`build_game`, refusing a game whose result could not be read."""
    game = build_game(settings, model=model)
    if not game.by_stimulus:
        raise SeacError(
            f"the learner {player_name(settings.learner)} keeps no conditioning number for each "
            "stimulus, so there is no formula to read: use explorer or kirsch"
        )
    return game


def read_strategy(settings: Settings, result: Result) -> Strategy:
    """The strategy that a game shows. It must have been played with `record=True`."""
    conditioning = Conditioning(result.conditioning, settings.time_constant)
    return _strategy(
        read_rule(settings.view.variables, *result.moves(), conditioning), result.trials
    )


def read_moves(opponent: ArrayLike, animal: ArrayLike, stimulus: str = HUMAN_STIMULUS) -> Strategy:
    """The opponent's strategy in any game, from the two players' moves, the oldest first."""
    opponent, animal = np.asarray(opponent), np.asarray(animal)
    if opponent.ndim != 1 or opponent.shape != animal.shape:
        raise SeacError("the two players must have the same number of moves")
    if not np.isin([opponent, animal], (0, 1)).all():
        raise SeacError("every move must be 0 or 1")
    return _strategy(read_rule(Stimulus.parse(stimulus).variables, opponent, animal), len(animal))


def _strategy(rule: Rule, trials: int) -> Strategy:
    voices = OF_THE_OPPONENT, TO_THE_PLAYER
    if rule.objection:
        sentence, for_player = (voice.objection(rule.objection) for voice in voices)
        return Strategy(sentence, trials, rule.unknown.size, sentence_for_player=for_player)
    formula = shortest(rule.variables, rule.ones, rule.zeros)
    unknown = shortest(rule.moves, rule.unknown, ~rule.unknown)
    sentence, for_player = (each.rule(formula, certain=not rule.unknown.any()) for each in voices)
    return Strategy(
        sentence,
        trials,
        rule.unknown.size,
        sentence_for_player=for_player,
        formula=str(formula),
        variables=rule.variables,
        table=tuple(map(int, truth_table(formula, rule.variables).flat)),
        fit=rule.fit,
        unknown=str(unknown) if rule.unknown.any() else None,
        unknown_stimuli=int(rule.unknown.sum()),
    )
