from collections.abc import Iterator
from dataclasses import asdict
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

import typer

from seac.sim.engines import Engine, create_machine
from seac.tools.cli.common import (
    FastByDefaultOption,
    JsonOption,
    ModelOption,
    PortOption,
    print_json,
)
from seac.tools.cli.game_options import GameOptions, with_game_options

if TYPE_CHECKING:
    from seac.tools.formula.strategy import Strategy

_LONGEST_UNKNOWN = 200  # characters


@with_game_options
def formula(
    game: GameOptions,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="Read N games, each with its own seed.")
    ] = None,
    engine: FastByDefaultOption = Engine.FAST,
    port: PortOption = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Read the opponent's strategy off the conditioning numbers.

    Its own defaults are --learner explorer --time-constant 256 --trials 500000. For example:

    seac formula --opponent 'rule:a1 ^ o2' --noise 30
    """
    from seac.tools.cli.game_terminal import play_at_terminal
    from seac.tools.formula.strategy import STUDY_DEFAULTS, read_strategy, study_game
    from seac.tools.game import GameInterrupted, Result
    from seac.tools.game.game import game_seeds

    settings = game.settings(**STUDY_DEFAULTS)
    study_game(settings, model)

    def show(result: Result) -> None:
        strategy = read_strategy(settings, result)
        if json:
            print_json(asdict(strategy))
        else:
            print(
                _as_text(strategy, settings.human),
                end="\n" if games is None else "\n\n",
                flush=True,
            )

    with create_machine(None, engine, port=port, model=model) as machine:
        for seed in [game.seed] if games is None else game_seeds(game.seed, games):
            try:
                show(play_at_terminal(settings, seed, json=json, machine=machine, record=True))
            except GameInterrupted as interruption:
                show(interruption.result)
                raise


def _as_text(strategy: "Strategy", to_player: bool) -> str:
    paragraphs = [strategy.sentence_for_player if to_player else strategy.sentence]
    if strategy.fit is not None:
        whose = "your" if to_player else "the opponent's"
        fit = f"Fit: {strategy.fit:.1%} of {whose} moves"
        if strategy.unknown is not None:
            fit += " after the commoner stimuli"
        if (noise := round(200 * (1 - strategy.fit))) > 0:
            fit += f", as if a coin made {noise}% of them"
        paragraphs += [f"{fit}.", *_doubts(strategy)]
    formula = [] if strategy.formula is None else [f"Formula: {strategy.formula}"]
    lines = (fill(text, 80) for text in paragraphs)
    return "\n".join([*formula, *lines, f"Trials played: {strategy.trials:,}."])


def _doubts(strategy: "Strategy") -> Iterator[str]:
    if strategy.unknown is None:
        return
    if strategy.unknown_stimuli == strategy.stimuli:
        yield "No one stimulus occurred often enough to confirm the rule, so each is still unknown."
        return
    short = len(strategy.unknown) <= _LONGEST_UNKNOWN
    yield (
        f"The rule is unknown for {strategy.unknown_stimuli} of the {strategy.stimuli} "
        "stimuli, which occurred too seldom or never. There the formula is only a guess. "
        + (f"They are: {strategy.unknown}" if short else "Add --json to see which they are.")
    )
    yield "Moves before the stimulus may matter too, in ways that this game never reached."
