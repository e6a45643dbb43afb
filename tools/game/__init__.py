"""Kirsch's coin-matching game. Python assembles it and reads the result; the machine plays it."""

from seac.tools.game.game import Game, build_game, play, play_many
from seac.tools.game.match import Match
from seac.tools.game.outside import LeaveGame, Turn
from seac.tools.game.result import GameInterrupted, Result, Score
from seac.tools.game.settings import Settings
from seac.tools.game.standing import Standing
from seac.tools.game.stimulus import Stimulus
from seac.tools.game.tournaments import tournament
from seac.tools.game.trial import Trial

__all__ = [
    "Game",
    "GameInterrupted",
    "LeaveGame",
    "Match",
    "Result",
    "Score",
    "Settings",
    "Standing",
    "Stimulus",
    "Trial",
    "Turn",
    "build_game",
    "play",
    "play_many",
    "tournament",
]
