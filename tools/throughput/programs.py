"""Timing whole programs and games, in each layout of their words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from seac.hdl.isa import PULSES_PER_SECOND, Model
from seac.sim.engines import Engine, create_machine
from seac.sim.progress import listening
from seac.tools.asm import firmware_file
from seac.tools.asm.profile import Profile
from seac.tools.asm.profiler import Profiler
from seac.tools.game import Settings, build_game
from seac.tools.game.paper import ECHO, PaperGame
from seac.tools.programs import Program, load_program
from seac.tools.throughput.published import PRIME, Published

PLACED, SOURCE_ORDER = "placed", "source order"
ECHO_TRIALS = 45_500  # Kirsch gives no score for this game, only the move at which it locked in


@dataclass(frozen=True)
class ProgramTime:
    name: str
    engine: Engine
    profile: Profile  # of the first layout
    layouts: Mapping[str, int]  # the microseconds that each takes
    published: Published | None = None
    speeds: Mapping[Engine, float] = field(default_factory=dict)  # times as fast as SEAC


@dataclass(frozen=True, kw_only=True)
class GameTime(ProgramTime):
    trials: int

    @property
    def parts(self) -> dict[str, int]:
        times = {row.name: row.time.cycles for row in self.profile.by_routine()}
        return {name: times.get(name, 0) for name in ("animal", "opponent", "tally", "printing")}

    @property
    def trials_a_second(self) -> float:
        return self.trials * PULSES_PER_SECOND / self.profile.total.cycles


@dataclass(frozen=True)
class Stopwatch:
    """Runs programs, all in the same way. What they print is dropped."""

    engine: Engine
    model: Model
    tape: Sequence[int] = ()
    max_orders: int | None = None

    def profile(self, program: Program) -> Profile:
        profiler = Profiler(program.assembly)
        stop, _ = self._run(program, profiler)
        return profiler.profile(stop)

    def cycles(self, program: Program) -> int:
        """The time of the orders that it finishes, as in a profile, but found sooner."""
        stop, cycles = self._run(program)
        stopped_within_an_order = stop in ("input", "illegal")
        return self.profile(program).total.cycles if stopped_within_an_order else cycles

    def _run(self, program: Program, *observers: Profiler) -> tuple[str, int]:
        machine = create_machine(program.state, self.engine, model=self.model)
        machine.feed(self.tape)
        with machine, machine.observed_by(*observers), listening(machine.take_output):
            return machine.run(max_orders=self.max_orders), machine.cycles


def time_prime_test(engine: Engine, model: Model) -> ProgramTime:
    source, stopwatch = firmware_file("prime.seac"), Stopwatch(engine, model)
    profile = stopwatch.profile(load_program(source, model=model))
    plain = stopwatch.cycles(load_program(source, optimize=False, model=model))
    layouts = {PLACED: profile.total.cycles, SOURCE_ORDER: plain}
    return ProgramTime("trial division of 99,999,999,977", engine, profile, layouts, PRIME)


def as_long_as_kirschs(paper: PaperGame) -> Settings:
    """The game, stopped after as many trials as the first time that he played it."""
    trials = ECHO_TRIALS if paper is ECHO else sum(paper.scores[0])
    return replace(paper.settings, lead=None, trials=trials)


def time_game(paper: PaperGame, engine: Engine, model: Model) -> GameTime:
    settings, stopwatch = as_long_as_kirschs(paper), Stopwatch(engine, model)

    def program(optimize: bool, swap: bool) -> Program:
        game = build_game(settings, optimize=optimize, swap_memories=swap, model=model)
        return Program(game.image(), game.assembly)

    profile = stopwatch.profile(program(optimize=True, swap=False))
    layouts = {
        PLACED: profile.total.cycles,
        SOURCE_ORDER: stopwatch.cycles(program(optimize=False, swap=False)),
        f"swapped, {PLACED}": stopwatch.cycles(program(optimize=True, swap=True)),
        f"swapped, {SOURCE_ORDER}": stopwatch.cycles(program(optimize=False, swap=True)),
    }
    return GameTime(paper.name, engine, profile, layouts, trials=settings.trials or 0)
