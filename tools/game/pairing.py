"""The games between two entrants in a round robin, and who is to blame if one goes wrong."""

import traceback
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from seac.hdl.isa import MEMORY_WORDS, PULSES_PER_SECOND
from seac.sim.errors import SeacError
from seac.sim.machine import Machine, OrderLog
from seac.sim.observer import OrderLogger
from seac.sim.progress import tick
from seac.tools.game.arena import Arena
from seac.tools.game.faults import Fault
from seac.tools.game.match import Match
from seac.tools.game.outside import LeaveGame, PlayerFunction, Turn, bad_move, is_move
from seac.tools.game.players import PlayerFirmware
from seac.tools.game.ranking import Forfeit
from seac.tools.game.result import Score
from seac.tools.game.seats import ANIMAL, OPPONENT, SCOPES, deal_seats, seat_outsider
from seac.tools.game.settings import Player, Settings

_SEAT_NAMES = {ANIMAL: "learner", OPPONENT: "opponent"}


class Competitor(NamedTuple):
    """An entrant that is ready to play."""

    name: str
    short_name: str
    player: Player  # a .py file is by now a `PythonEntry`
    routine: PlayerFirmware


class Forfeited(Exception):
    def __init__(self, name: str, rival: str, forfeit: Forfeit) -> None:
        self.name, self.rival, self.forfeit = name, rival, forfeit


class Pairing:
    """Raises `Forfeited` for the fault of either. `seats` has the two by their scopes."""

    def __init__(
        self, arena: Arena, settings: Settings, seats: Mapping[str, Competitor], machine: Machine
    ) -> None:
        self._seats, self._machine = seats, machine
        self._functions = {
            scope: _answerable(each.player, each.name, scope)
            for scope, each in seats.items()
            if callable(each.player)
        }
        learner, opponent = (self._functions.get(scope, seats[scope].player) for scope in SCOPES)
        try:
            self._game = arena.game(
                replace(settings, learner=learner, opponent=opponent),
                {scope: each.routine for scope, each in seats.items()},
            )
        except Fault as fault:
            raise self._forfeited(fault, None) from None

    def play(self, seed: int, trials: int | None = None) -> Score:
        """One game, or only its first trials."""
        try:
            if len(self._functions) == len(SCOPES):
                return self._play_outside(seed, trials)
            match = Match(self._game, seed, self._machine)
            match.advance(trials=trials)
        except Fault as fault:
            raise self._forfeited(fault, seed) from None
        return match.score

    def measure(self, scope: str, seed: int, trials: int) -> tuple[int, float]:
        """The words of that seat's entrant, and the seconds that its orders take in a trial."""
        own, cycles, ended = np.zeros(MEMORY_WORDS, bool), 0, 0
        own[self._game.seated[scope].addresses] = True

        def count(log: OrderLog) -> None:
            nonlocal cycles, ended
            cycles += int(np.diff(log["cycles"], prepend=ended)[own[log["address"]]].sum())
            ended = log["cycles"][-1]

        with self._machine.observed_by(OrderLogger(count)):
            score = self.play(seed, trials)
        return int(own.sum()), cycles / sum(score) / PULSES_PER_SECOND

    def _play_outside(self, seed: int, trials: int | None) -> Score:
        """Between two functions the machine would only pass moves on, at thrice the cost."""
        settings, seats = self._game.settings, deal_seats(seed)
        animal, opponent = (seat_outsider(self._functions[each], seats, each) for each in SCOPES)
        won = lost = guess = move = 0
        while won + lost != (trials or settings.trials) and abs(won - lost) != settings.lead:
            tick()
            guess, move = animal.move(move), opponent.move(guess)
            won, lost = won + (guess == move), lost + (guess != move)
        return Score(won, lost)

    def _forfeited(self, fault: Fault, seed: int | None) -> Exception:
        scope = fault.scope or next(iter(self._game.confinements), None)
        if scope is None:
            return fault
        rival = self._seats[OPPONENT if scope == ANIMAL else ANIMAL].name
        game = f"as the {_SEAT_NAMES[scope]} against {rival}, with seed {seed}"
        forfeit = Forfeit(str(fault), "" if seed is None else game)
        return Forfeited(self._seats[scope].name, rival, forfeit)


def _answerable(function: PlayerFunction, name: str, scope: str) -> PlayerFunction:
    """The same function, but whatever goes wrong in it is a `Fault` of its seat."""

    def move(turn: Turn) -> int:
        try:
            played = function(turn)
        except SeacError as error:
            raise Fault(str(error), scope) from None
        except LeaveGame:
            raise Fault(f"{name}: it left the game in trial {turn.trial:,}", scope) from None
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            said = traceback.format_exception_only(error)[-1].strip()
            cause = f"{frame.filename}:{frame.lineno}: it raised {said} in trial {turn.trial:,}"
            raise Fault(cause, scope) from None
        if not is_move(played):
            raise Fault(f"{name}: it {bad_move(played, turn.trial)}", scope)
        return played

    return move
