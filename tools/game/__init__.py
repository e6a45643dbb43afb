"""Kirsch's coin-matching game. Python assembles it and reads the result; the machine plays it.

Each name is imported when it is first used, so that a Python entry's process starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seac.tools.game.contest import round_robin as round_robin
    from seac.tools.game.game import Game as Game
    from seac.tools.game.game import build_game as build_game
    from seac.tools.game.game import play as play
    from seac.tools.game.game import play_many as play_many
    from seac.tools.game.match import Match as Match
    from seac.tools.game.outside import LeaveGame as LeaveGame
    from seac.tools.game.outside import Turn as Turn
    from seac.tools.game.ranking import Ranking as Ranking
    from seac.tools.game.ranking import TournamentInterrupted as TournamentInterrupted
    from seac.tools.game.result import GameInterrupted as GameInterrupted
    from seac.tools.game.result import Result as Result
    from seac.tools.game.result import Score as Score
    from seac.tools.game.settings import Settings as Settings
    from seac.tools.game.standing import Standing as Standing
    from seac.tools.game.stimulus import Stimulus as Stimulus
    from seac.tools.game.tournaments import tournament as tournament
    from seac.tools.game.trial import Trial as Trial

_NAMES = {
    "contest": ("round_robin",),
    "game": ("Game", "build_game", "play", "play_many"),
    "match": ("Match",),
    "outside": ("LeaveGame", "Turn"),
    "ranking": ("Ranking", "TournamentInterrupted"),
    "result": ("GameInterrupted", "Result", "Score"),
    "settings": ("Settings",),
    "standing": ("Standing",),
    "stimulus": ("Stimulus",),
    "tournaments": ("tournament",),
    "trial": ("Trial",),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _NAMES.values() for name in names)

    def __dir__() -> list[str]:
        return __all__

    def __getattr__(name: str) -> object:
        for module, names in _NAMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
