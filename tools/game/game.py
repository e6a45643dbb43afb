"""A game assembled once, to be played with any number of seeds."""

from collections.abc import Callable, Generator, Iterable, Mapping
from functools import lru_cache, partial
from pathlib import Path

from seac.hdl.isa import Model
from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import Machine
from seac.sim.progress import listening
from seac.tools.asm import Memory
from seac.tools.common.parallel import check_seed, derive_seed, run_jobs
from seac.tools.common.ranges import check_whole
from seac.tools.game.confinement import Confinement
from seac.tools.game.faults import check_labels, check_routine
from seac.tools.game.firmware import GameFirmware, assemble_game
from seac.tools.game.match import Match, RunHook
from seac.tools.game.players import learner_routine, opponent_routine
from seac.tools.game.result import GameInterrupted, Result, Score
from seac.tools.game.seats import ANIMAL, OPPONENT
from seac.tools.game.settings import Settings, check_interval, is_built_in

MAX_GAMES = 10**9


class Game(GameFirmware):
    """A game that is ready to play. `build_game` makes one."""

    def start(
        self,
        seed: int = 0,
        *,
        engine: Engine | str = Engine.RTL,
        machine: Machine | None = None,
        run: RunHook | None = None,
        record: bool = False,
        conditioning_every: int | None = None,
    ) -> Match:
        """Load one game, on `machine` if one is given, to be played a stretch or a move at a time.

        `run(machine, **limits)` is called in place of `machine.run`. `record` keeps every move.
        The result's `history` has the learner's numbers after each `conditioning_every` trials.
        """
        seed = check_seed(seed)
        every = None if conditioning_every is None else check_interval(conditioning_every)
        machine = machine or create_machine(None, engine, model=self.model)
        return Match(self, seed, machine, record=record, conditioning_every=every, run=run)

    def play(
        self,
        seed: int = 0,
        *,
        engine: Engine | str = Engine.RTL,
        machine: Machine | None = None,
        run: RunHook | None = None,
        record: bool = False,
        conditioning_every: int | None = None,
        progress: Callable[[Score], None] | None = None,
    ) -> Result:
        """`start` a game and play it to its end. Ctrl-C raises `GameInterrupted`."""
        if self.settings.human:
            raise SeacError(
                "the opponent human plays one game at a time, with seac play; "
                "in Python, use build_game(...).start() and give it each move"
            )
        match = self.start(
            seed,
            engine=engine,
            machine=machine,
            run=run,
            record=record,
            conditioning_every=conditioning_every,
        )
        try:
            with listening(progress and (lambda: progress(match.score))):
                match.advance()
        except KeyboardInterrupt:
            raise GameInterrupted(match.interrupt()) from None
        return match.result()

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


def build_game(
    settings: Settings | None = None,
    *,
    optimize: bool = True,
    swap_memories: bool = False,
    model: Model | str | None = None,
    includes: Mapping[str, Path] | None = None,
) -> Game:
    """Assemble a game. `swap_memories` gives the learner the mercury, and the rest the tubes.

    `includes` puts other files in place of those that game.seac includes, such as printing.seac.
    """
    settings = settings or Settings()
    if not isinstance(settings, Settings):
        raise SeacError(f"a game needs Settings, such as Settings('echo:10'), not {settings!r}")
    # A user's file may have been edited since the last call, and a function may not be hashable.
    users_own = not all(map(is_built_in, settings.players.values()))
    if users_own or includes:
        return _build(settings, optimize, swap_memories, Model.cast(model), includes)
    return _build_once(settings, optimize, swap_memories, Model.cast(model))


def _build(
    settings: Settings,
    optimize: bool,
    swap_memories: bool,
    model: Model,
    includes: Mapping[str, Path] | None = None,
) -> Game:
    routines = {ANIMAL: learner_routine(settings), OPPONENT: opponent_routine(settings)}
    memories = Memory.WILLIAMS, Memory.MERCURY
    assembly = assemble_game(
        settings,
        routines,
        optimize=optimize,
        memories=memories[::-1] if swap_memories else memories,
        model=model,
        replaced=includes,
    )
    users = {scope: routine.name for scope, routine in routines.items() if not routine.shipped}
    for scope, name in users.items():
        check_labels(assembly, scope, name)
    confinements = {scope: Confinement(assembly, scope) for scope in users}
    for scope, confinement in confinements.items():
        check_routine(assembly, confinement, users[scope])
    return Game(settings, assembly, confinements)


_build_once = lru_cache(maxsize=64)(_build)


def play(
    settings: Settings | None = None,
    seed: int = 0,
    *,
    engine: Engine | str = Engine.RTL,
    machine: Machine | None = None,
    run: RunHook | None = None,
    record: bool = False,
    conditioning_every: int | None = None,
    progress: Callable[[Score], None] | None = None,
    model: Model | str | None = None,
) -> Result:
    """Play one game: by default Kirsch's 25% game, on the compiled HDL. See `Game.play`."""
    if machine is not None and model is not None and Model.cast(model) != machine.model:
        raise SeacError(f"the machine is of the model {machine.model}, not {Model.cast(model)}")
    return build_game(settings, model=machine.model if machine else model).play(
        seed,
        engine=engine,
        machine=machine,
        run=run,
        record=record,
        conditioning_every=conditioning_every,
        progress=progress,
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
    model: Model | str | None = None,
) -> Generator[Result, None, None]:
    """Play many games on all cores, by default on the word-level engine. See `Game.play_many`."""
    return build_game(settings, model=model).play_many(
        games, seed, engine=engine, record=record, workers=workers, cluster=cluster
    )


def game_seeds(seed: int, games: int) -> Generator[int, None, None]:
    check_seed(seed)
    count = check_whole("the number of games", games, 1, MAX_GAMES)
    return (derive_seed(seed, "game", number) for number in range(count))


def safe_workers(workers: int | None, cluster: str | None, games: Iterable[Settings]) -> int | None:
    """Unless told otherwise, keep a user's function to one thread. More would not be quicker."""
    unchosen = workers is None and cluster is None
    return 1 if unchosen and any(settings.has_function for settings in games) else workers
