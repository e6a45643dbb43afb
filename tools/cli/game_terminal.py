"""A game at the terminal: a progress bar, or a person's keys and the score after each."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from seac.sim.errors import SeacError
from seac.tools.cli.common import progress_bar
from seac.tools.game import Game, GameInterrupted, Result, Settings, Trial, build_game

_LEAVE = -1
_WORDS = {"0": 0, "t": 0, "tails": 0, "1": 1, "h": 1, "heads": 1, "q": _LEAVE, "quit": _LEAVE}
_KEYS = _WORDS | {"\x1b[d": 0, "\x1b[c": 1, "\x04": _LEAVE}  # left, right, Ctrl-D
_KEY = re.compile(r"\x1b\[[0-9;]*.|.")  # an escape sequence may hold digits, which are no moves
_WORD = re.compile(r"[01]|[^\s,01]+")
_LONGEST_LINE = 1 << 20


def play_at_terminal(
    game: Game | Settings, seed: int = 0, *, json: bool = False, **options: Any
) -> Result:
    """`Game.play` for a command. With `json`, standard output is left to the caller."""
    game = game if isinstance(game, Game) else build_game(game)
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
        with _persons_moves() as moves:
            say(_instructions(game))
            while not match.over and (move := next(moves, _LEAVE)) != _LEAVE:
                say(_trial_line(game, match.move(move)))
    except KeyboardInterrupt:
        raise GameInterrupted(match.interrupt()) from None
    say("")
    return match.leave()


def _instructions(game: Game) -> str:
    return (
        "The animal chooses first, and wins if it matches your move.\n"
        "Play 0 or 1 (or t and h, for tails and heads). q leaves the game.\n\n"
        "trial  you  animal                 score: you  animal"
    )


def _trial_line(game: Game, trial: Trial) -> str:
    outcome = "it matched you" if trial.matched else "you fooled it"
    return (
        f"{trial.number:5}  {trial.person:3}  {trial.animal:6}  {outcome:14} "
        f"{trial.score.opponent:10}  {trial.score.animal:6}"
    )


@contextmanager
def _persons_moves() -> Iterator[Iterator[int]]:
    if not sys.stdin.isatty():
        yield _piped_moves()
        return
    import termios
    import tty

    # The keyboard stays in this mode for the whole game, so that no quick key is lost or echoed.
    before = termios.tcgetattr(sys.stdin)
    try:
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        yield _typed_moves()
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)


def _typed_moves() -> Iterator[int]:
    while typed := os.read(sys.stdin.fileno(), io.DEFAULT_BUFFER_SIZE):
        keys = _KEY.findall(typed.decode(errors="replace").lower())
        yield from (_KEYS[key] for key in keys if key in _KEYS)


def _piped_moves() -> Iterator[int]:
    with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as lines:
        for number, line in enumerate(iter(lambda: lines.readline(_LONGEST_LINE), ""), 1):
            for word in _WORD.finditer(line.partition(";")[0].lower()):
                if word[0] not in _WORDS:
                    raise SeacError(
                        f"<stdin>:{number}:{word.start() + 1}: {word[0][:40]!r} is not a move: "
                        "write 0 or 1 (or t or h), or q to leave, as UTF-8 text"
                    )
                yield _WORDS[word[0]]
