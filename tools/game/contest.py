"""A round robin: each entrant against each other one, in both seats. A fault forfeits."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from seac.hdl.isa import Model
from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import Machine
from seac.sim.progress import Progress, describing
from seac.tools.common.parallel import check_seed, derive_seed, run_jobs
from seac.tools.common.ranges import check_number, check_whole
from seac.tools.game.arena import Arena
from seac.tools.game.entrants import Entrant, find_entrants
from seac.tools.game.pairing import Competitor, Forfeited, Pairing
from seac.tools.game.players import entrant_routine
from seac.tools.game.python_entry import DEFAULT_TIME_LIMIT, PythonEntry
from seac.tools.game.ranking import Cost, Forfeit, GameScore, Ranking, TournamentInterrupted, rank
from seac.tools.game.seats import ANIMAL, OPPONENT, SCOPES
from seac.tools.game.settings import (
    LONGEST_GAME,
    Player,
    Settings,
    is_python_file,
    is_rule,
    listed,
)

DEFAULT_GAMES = 5
DEFAULT_TRIALS = 1000
MAX_GAMES_IN_ALL = 10**7

_QUALIFYING_TRIALS = 200
_MOST_PROCESSES = 100  # each takes two of the 256 files that a Mac lets a program open


def round_robin(
    entrants: Iterable[Player] | Player,
    *,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    engine: Engine | str = Engine.FAST,
    workers: int | None = None,
    model: Model | str | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    **settings: Any,
) -> Ranking:
    """Rank the entrants: folders, files, built-in names, `Source`s or functions.

    Each pair plays `games` games each way round. `settings` are those of `Settings`. A .py file is
    run with the caller's rights, and has `time_limit` seconds for each thousand moves. Ctrl-C
    raises `TournamentInterrupted`.
    """
    found, not_entries = find_entrants(listed(entrants))
    if "forget_every" in settings and "forget" not in settings:
        raise SeacError("forget-every needs a fraction to forget, such as 1/16")
    if settings.get("trials") is None:
        settings["trials"] = DEFAULT_TRIALS if settings.get("lead") is None else LONGEST_GAME
    any_rule = next((each.player for each in found if is_rule(each.player)), "random")
    pairings = len(found) * (len(found) - 1)
    contest = _Contest(
        found,
        Settings(any_rule, "random", **settings),
        check_whole("the number of games", games, 1, MAX_GAMES_IN_ALL // pairings),
        check_seed(seed),
        engine,
        Model.cast(model),
        check_number("the time limit", time_limit, 0.01, 10**6),
    )
    try:
        with closing(contest), describing(contest.progress):
            contest.play(workers)
    except KeyboardInterrupt:
        raise TournamentInterrupted(contest.ranking(not_entries, complete=False)) from None
    return contest.ranking(not_entries, complete=True)


Names = tuple[str, str]  # of a pairing's learner and opponent


class _Contest:
    def __init__(
        self,
        entrants: Sequence[Entrant],
        settings: Settings,
        games: int,
        seed: int,
        engine: Engine | str,
        model: Model,
        time_limit: float,
    ) -> None:
        self._entrants, self._games, self._seed = entrants, games, seed
        self._noise, self._settings = settings.noise, replace(settings, noise=0)
        self._engine, self._model, self._time_limit = engine, model, time_limit
        self._arena = Arena(self._settings, model)
        self._coin = Competitor("random", "random", "random", entrant_routine("random"))
        self._competitors: dict[str, Competitor] = {}
        self._processes: list[PythonEntry] = []
        self._machines: dict[int, Machine] = {}
        self._costs: dict[str, Cost] = {}
        self._forfeits: dict[str, Forfeit] = {}
        self._played: set[Names] = set()
        self._begun: dict[Names, list[GameScore]] = {}  # with their games so far, for Ctrl-C

    def progress(self) -> Progress:
        count = len(self._entrants) - len(self._forfeits)
        if len(self._competitors) < count:
            return Progress(f"trying entrant {len(self._competitors) + 1:,} of {count:,}")
        done, total = len(self._played), count * (count - 1)
        return Progress(f"{done:,} of {total:,} pairings", done, total)

    def play(self, workers: int | None) -> None:
        for entrant in self._entrants:
            self._qualify(entrant)
        # Python code takes turns anyway, and an entry's process plays one game at a time.
        if any(callable(each.player) for each in self._competitors.values()):
            workers = 1
        # A fault against an entrant who then forfeits would not have happened without that entrant.
        # So it is forgiven, once, and the pairings that it missed are played.
        fell_against: dict[str, str] = {}
        forgiven: set[str] = set()
        while pending := [each for each in self._schedule() if self._is_due(each)]:
            with closing(run_jobs(self._play_pairing, pending, workers=workers)) as outcomes:
                for pairing, outcome in zip(pending, outcomes, strict=True):
                    if not self._is_due(pairing):
                        continue
                    if outcome is not None:
                        self._forfeits[outcome.name] = outcome.forfeit
                        fell_against[outcome.name] = outcome.rival
                    else:
                        self._played.add(pairing)
            for name, rival in reversed(list(fell_against.items())):
                if rival in self._forfeits and name not in forgiven:
                    forgiven.add(name)
                    del self._forfeits[name], fell_against[name]

    def ranking(self, not_entries: Sequence[Path], complete: bool) -> Ranking:
        counted = [
            list(games)
            for pairing, games in sorted(self._begun.copy().items())
            if games and self._forfeits.keys().isdisjoint(pairing)
        ]
        places = rank((each.name for each in self._entrants), counted, self._costs, self._forfeits)
        games = [game for series in counted for game in series]
        return Ranking(
            places, games, not_entries, self._settings, self._games, self._seed, complete
        )

    def close(self) -> None:
        for process in self._processes:
            process.close()

    def _schedule(self) -> list[Names]:
        """In rounds, so that all have played about as much whenever it is cut short."""
        names = list(self._competitors)
        return [
            (name, names[(number + offset) % len(names)])
            for offset in range(1, len(names))
            for number, name in enumerate(names)
        ]

    def _is_due(self, pairing: Names) -> bool:
        return pairing not in self._played and self._forfeits.keys().isdisjoint(pairing)

    def _qualify(self, entrant: Entrant) -> None:
        """A short game against a coin in each seat finds most faults, and measures the cost."""
        name, short_name, player = entrant
        try:
            if is_python_file(player):
                player = PythonEntry(str(player), self._time_limit, quiet=True)
                self._processes.append(player)
            competitor = Competitor(name, short_name, player, entrant_routine(player, self._noise))
        except SeacError as error:
            self._forfeits[name] = Forfeit(str(error))
            return
        try:
            (words, as_learner), (_, as_opponent) = (
                self._measure(competitor, scope) for scope in SCOPES
            )
        except Forfeited as fault:
            self._forfeits[name] = fault.forfeit
            return
        finally:
            self._limit_processes(player)
        self._competitors[name] = competitor
        if not callable(player):
            self._costs[name] = Cost(words, as_learner, as_opponent)

    def _measure(self, competitor: Competitor, scope: str) -> tuple[int, float]:
        seats = dict.fromkeys(SCOPES, self._coin) | {scope: competitor}
        trials = min(_QUALIFYING_TRIALS, self._settings.trials or 0)
        return self._pair(seats).measure(scope, self._seed, trials)

    def _play_pairing(self, names: Names) -> Forfeited | None:
        if not self._is_due(names):  # one of the two has forfeited since this was queued
            return None
        learner, opponent = (self._competitors[name] for name in names)
        scores = self._begun[names] = []
        try:
            pairing = self._pair({ANIMAL: learner, OPPONENT: opponent})
            for number in range(1, self._games + 1):
                seed = derive_seed(self._seed, learner.short_name, opponent.short_name, number)
                score = pairing.play(seed)
                scores.append(GameScore(*names, number, seed, sum(score), *score))
        except Forfeited as fault:
            del self._begun[names]
            return fault
        finally:
            self._limit_processes(learner.player, opponent.player)
        return None

    def _pair(self, seats: dict[str, Competitor]) -> Pairing:
        return Pairing(self._arena, self._settings, seats, self._machine())

    def _machine(self) -> Machine:
        """One for each thread."""
        if (thread := threading.get_ident()) not in self._machines:
            self._machines[thread] = create_machine(None, self._engine, model=self._model)
        return self._machines[thread]

    def _limit_processes(self, *players: Player) -> None:
        for player in players:
            if isinstance(player, PythonEntry) and len(self._processes) > _MOST_PROCESSES:
                player.close()
