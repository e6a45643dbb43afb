"""A game at the terminal: a progress bar, or a line for each of a person's moves."""

import sys
from typing import Any

from seac.tools.cli.common import progress_bar
from seac.tools.cli.game_keyboard import persons_moves
from seac.tools.game import Game, GameInterrupted, Result, Settings, Trial, build_game

_TRIAL = "{:>5}  {:>3}  {:>6}  {:14}  {:>7}"
_MIND = "  {:{width}}  {:>9}  {}"


def play_at_terminal(
    game: Game | Settings, seed: int = 0, *, json: bool = False, **options: Any
) -> Result:
    """`Game.play` for a command. With `json`, standard output is left to the caller."""
    if isinstance(game, Settings):
        game = build_game(game, model=getattr(options.get("machine"), "model", None))
    if not game.settings.human:
        with progress_bar("Playing"):
            return game.play(seed, **options)
    screen = sys.stdout if not json else sys.stderr if sys.stderr.isatty() else None

    def say(text: str) -> None:
        if screen is not None:
            print(text, file=screen, flush=True)

    match = game.start(seed, **options)
    try:
        match.advance()
        with persons_moves() as moves:
            say(_instructions(game))
            while not match.over and (move := next(moves, None)) is not None:
                say(_trial_line(game, match.move(move)))
    except KeyboardInterrupt:
        raise GameInterrupted(match.interrupt()) from None
    finally:
        say("")
    return match.leave()


def _instructions(game: Game) -> str:
    lines = [
        "The animal chooses first, and wins if it matches your move.",
        "Play 0 or 1 (or t and h, for tails and heads). q leaves the game.",
    ]
    headings = _TRIAL.format("trial", "you", "animal", "", "you:it")
    if game.by_stimulus:
        whose = "your last moves/its own" if game.settings.view.pairs else "your last moves"
        lines += [
            f"It sees {whose}, oldest first, and keeps a number for each",
            "such sight. That number sets its odds of playing 1, and moves toward your move.",
        ]
        headings += _mind(game, "it saw", "odds of 1", "the number")
    return "\n".join([*lines, "", headings])


def _trial_line(game: Game, trial: Trial) -> str:
    outcome = "it matched you" if trial.matched else "you fooled it"
    score = f"{trial.score.opponent}:{trial.score.animal}"
    line = _TRIAL.format(trial.number, trial.person, trial.animal, outcome, score)
    if trial.stimulus is None:
        return line
    saw = "/".join(game.settings.view.moves(trial.stimulus))
    odds = "" if trial.odds is None else f"{trial.odds:.0%}"
    return line + _mind(game, saw, odds, f"{trial.before:+.2f} to {trial.after:+.2f}")


def _mind(game: Game, saw: str, odds: str, number: str) -> str:
    return _MIND.format(saw, odds, number, width=max(game.settings.view.bits + 1, len("it saw")))
