"""A game assembled once, to be played with any number of seeds."""

from collections.abc import Callable, Generator, Iterable
from functools import cached_property, lru_cache, partial
from pathlib import Path

from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.machine import Machine
from seac.sim.snapshot import Snapshot
from seac.sim.words import from_int
from seac.tools.asm import Assembly, Source, assemble, firmware_file
from seac.tools.common.parallel import check_seed, derive_seed, run_jobs
from seac.tools.common.ranges import check_whole
from seac.tools.game.faults import check_routine
from seac.tools.game.outside import OutsidePlayer, PlayerFunction
from seac.tools.game.players import is_file, learner_routine, opponent_routine
from seac.tools.game.referee import Referee, RunHook
from seac.tools.game.result import Result, Score
from seac.tools.game.seats import ANIMAL, OPPONENT, Seat, deal_seats, past_moves
from seac.tools.game.settings import Settings

MAX_GAMES = 10**9
_TABLE_END = "animal.conditioning_end"


class Game:
    """The firmware for one choice of settings. `build_game` makes one."""

    def __init__(self, settings: Settings, assembly: Assembly) -> None:
        self.settings = settings
        self.assembly = assembly

    def __repr__(self) -> str:
        return f"<Game of {self.settings}>"

    @cached_property
    def conditioning(self) -> range:
        """The addresses of the learner's numbers."""
        start = self.assembly.symbols.get("animal.conditioning")
        if start is None:
            return range(0)
        table_end = start + self.assembly.extents.get(start, 0)
        return range(start, min(table_end, self.assembly.symbols.get(_TABLE_END, table_end)))

    @property
    def by_stimulus(self) -> bool:
        """Whether the learner keeps one number for each stimulus, as Kirsch's animal does."""
        whole_table = _TABLE_END not in self.assembly.symbols
        return whole_table and len(self.conditioning) == self.settings.view.count

    def image(self, seed: int = 0) -> Image:
        """The whole game as a program, ready for any engine, the debugger or a board."""
        return self.assembly.patched(_seat_words(deal_seats(seed)))

    def play(
        self,
        seed: int = 0,
        *,
        engine: Engine | str = Engine.RTL,
        machine: Machine | None = None,
        run: RunHook | None = None,
        record: bool = False,
        progress: Callable[[Score], None] | None = None,
        person: PlayerFunction | None = None,
    ) -> Result:
        """Play one game, on `machine` if one is given. Ctrl-C raises `GameInterrupted`.

        `run(machine, **limits)` is called in place of `machine.run`. `record` keeps every move.
        `person` gives the moves of the opponent `human`.
        """
        seed = check_seed(seed)
        seats = deal_seats(seed)
        outsiders = self._outsiders(seats, person)
        memory = self._memory.copy()
        for name, word in _seat_words(seats).items():
            memory[self.assembly.symbols[name]] = word
        machine = machine or create_machine(None, engine)
        machine.load(Snapshot(memory, self.assembly.image.start))
        return Referee(self, machine, outsiders, run, record, progress).play(seed)

    def play_many(
        self,
        games: int,
        seed: int = 0,
        *,
        engine: Engine | str = Engine.FAST,
        record: bool = False,
        workers: int | None = None,
        cluster: str | None = None,
    ) -> Generator[Result, None, None]:
        """Yield the results of many games in order. `play` with a result's seed replays it."""
        play_one = partial(self.play, engine=engine, record=record)
        workers = safe_workers(workers, cluster, [self.settings])
        return run_jobs(play_one, game_seeds(seed, games), workers=workers, cluster=cluster)

    @cached_property
    def _memory(self) -> list[int]:
        return self.assembly.image.memory()

    def _outsiders(
        self, seats: dict[str, Seat], person: PlayerFunction | None
    ) -> dict[int, OutsidePlayer]:
        """The players outside the machine, by the address of the order that asks for a move."""
        if self.settings.human and person is None:
            raise SeacError(
                "the opponent human plays one game at a time, with seac play; "
                "in Python, make a function the opponent"
            )
        opponent = person if self.settings.human else self.settings.opponent
        outsiders = {}
        for scope, player in ((ANIMAL, self.settings.learner), (OPPONENT, opponent)):
            if callable(player):
                seat = seats[scope]
                pasts = past_moves(seat.my_past), past_moves(seat.rival_past)
                ask = self.assembly.address(f"{scope}.ask")
                outsiders[ask] = OutsidePlayer(player, scope == ANIMAL, *pasts, seat.seed)
        return outsiders


def _seat_words(seats: dict[str, Seat]) -> dict[str, int]:
    return {
        f"{scope}.{label}": from_int(value)
        for scope, seat in seats.items()
        for label, value in zip(Seat._fields, seat, strict=True)
    }


def build_game(
    settings: Settings | None = None, *, optimize: bool = True, swap_memories: bool = False
) -> Game:
    """Assemble a game. `swap_memories` gives the learner the mercury, and the rest the tubes."""
    settings = settings or Settings()
    if not isinstance(settings, Settings):
        raise SeacError(f"a game needs Settings, such as Settings('echo:10'), not {settings!r}")
    # A user's file may have been edited since the last call, and a function may not be hashable.
    users_own = is_file(settings.learner) or is_file(settings.opponent) or settings.has_function
    return (_build if users_own else _build_once)(settings, optimize, swap_memories)


def _build(settings: Settings, optimize: bool, swap_memories: bool) -> Game:
    routines = {ANIMAL: learner_routine(settings), OPPONENT: opponent_routine(settings)}
    parameters: dict[str, float] = {
        "time_constant": settings.time_constant,
        "forget": settings.forget,
        "forget_every": settings.forget_every,
        "stimulus_bits": settings.view.bits,
        "stimulus_pairs": int(settings.view.pairs),
        "stopping_lead": settings.stopping_lead or 0,
        "last_trial": settings.trials or 0,
        "animal_memory": int(not swap_memories),
        "tally_memory": int(swap_memories),
    }
    includes: dict[str, Source | Path] = {
        "learner": routines[ANIMAL].file,
        "opponent": routines[OPPONENT].file,
    }
    for scope, routine in routines.items():
        parameters[f"check_{scope}"] = int(not routine.shipped)
        parameters |= {f"{scope}.{name}": value for name, value in routine.parameters.items()}
        includes |= routine.includes
    assembly = assemble(
        firmware_file("game.seac"), parameters=parameters, includes=includes, optimize=optimize
    )
    for scope, routine in routines.items():
        if not routine.shipped:
            check_routine(assembly, scope, routine.file)
    return Game(settings, assembly)


_build_once = lru_cache(maxsize=64)(_build)


def play(
    settings: Settings | None = None,
    seed: int = 0,
    *,
    engine: Engine | str = Engine.RTL,
    machine: Machine | None = None,
    run: RunHook | None = None,
    record: bool = False,
    progress: Callable[[Score], None] | None = None,
) -> Result:
    """Play one game: by default Kirsch's 25% game, on the compiled HDL. See `Game.play`."""
    return build_game(settings).play(
        seed, engine=engine, machine=machine, run=run, record=record, progress=progress
    )


def play_many(
    settings: Settings | None = None,
    games: int = 100,
    seed: int = 0,
    *,
    engine: Engine | str = Engine.FAST,
    record: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
) -> Generator[Result, None, None]:
    """Play many games on all cores, by default on the word-level engine. See `Game.play_many`."""
    return build_game(settings).play_many(
        games, seed, engine=engine, record=record, workers=workers, cluster=cluster
    )


def game_seeds(seed: int, games: int) -> Generator[int, None, None]:
    check_seed(seed)
    count = check_whole("--games", games, 1, MAX_GAMES)
    return (derive_seed(seed, "game", number) for number in range(count))


def safe_workers(workers: int | None, cluster: str | None, games: Iterable[Settings]) -> int | None:
    """Unless told otherwise, keep a user's function to one thread. More would not be quicker."""
    unchosen = workers is None and cluster is None
    return 1 if unchosen and any(settings.has_function for settings in games) else workers
