"""Running everything that `seac throughput` reports."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from seac.hdl.isa import Model, Op, Unit
from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.sim.progress import Progress, describing
from seac.sim.snapshot import Snapshot
from seac.tools.asm import Memory, assemble
from seac.tools.asm.build import Parameters
from seac.tools.common.files import printable
from seac.tools.common.parallel import run_jobs
from seac.tools.game import build_game
from seac.tools.game.paper import PAPER_GAMES
from seac.tools.programs import Program, load_program
from seac.tools.throughput.figures import Throughput
from seac.tools.throughput.orders import OrderTime, time_order, time_printing
from seac.tools.throughput.programs import (
    PLACED,
    SOURCE_ORDER,
    ProgramTime,
    Stopwatch,
    as_long_as_kirschs,
    time_game,
    time_prime_test,
)
from seac.tools.throughput.speeds import Speedometer
from seac.tools.throughput.tables import TABLE_RUNS, time_table

DEFAULT_MAX_ORDERS = 1_000_000  # so that a program which never halts is timed too


def measure_throughput(
    engine: Engine | str | None = None,
    *,
    speeds: bool = True,
    workers: int | None = None,
    model: Model | str | None = None,
) -> Throughput:
    """Time the orders, the prime test, Kirsch's games and two tables of the 1950s.

    With no `engine`, the orders run on the HDL, and the programs, which took SEAC hours, on `fast`.
    `speeds` times the engines too.
    """
    if engine not in (None, Engine.RTL, Engine.FAST):
        raise SeacError(f"these runs are too long for the engine {engine}: choose rtl or fast")
    for_orders, for_programs = Engine(engine or Engine.RTL), Engine(engine or Engine.FAST)
    model = Model.cast(model)
    jobs: list[Callable[[], Any]] = [
        *(partial(time_table, run, for_programs, model) for run in TABLE_RUNS),
        *(partial(time_game, paper, for_programs, model) for paper in PAPER_GAMES),
        partial(time_prime_test, for_programs, model),
        partial(_time_orders, for_orders, model),
    ]
    results: list[Any] = []
    with describing(lambda: Progress("", len(results), len(jobs) + speeds)):
        results.extend(run_jobs(lambda job: job(), jobs, workers=workers))
        tables = results[: len(TABLE_RUNS)]
        *games, division, (orders, units) = results[len(TABLE_RUNS) :]
        if speeds:  # one at a time, with nothing else running
            speedometer = Speedometer(model)
            for index, (paper, game) in enumerate(zip(PAPER_GAMES, games, strict=True)):
                image = build_game(as_long_as_kirschs(paper), model=model).image()
                games[index] = replace(game, speeds=speedometer.speeds(image, game.layouts[PLACED]))
    return Throughput(for_orders, model, [division, *games], games[0], orders, units, tables)


def measure_program(
    path: Path | str,
    *,
    tape: Sequence[int] = (),
    max_orders: int | None = None,
    engine: Engine | str = Engine.RTL,
    speeds: bool = True,
    parameters: Parameters | None = None,
    model: Model | str | None = None,
) -> Throughput:
    """Time a program: source in each layout, and an image or a snapshot as it is."""
    if engine == Engine.BOARD:
        raise SeacError("a board cannot time each layout: choose rtl, fast or amaranth")
    program = load_program(path, parameters=parameters, model=model)
    model = Model.cast(model or program.model)
    saved = program.state if isinstance(program.state, Snapshot) else None
    if max_orders is None:
        max_orders = DEFAULT_MAX_ORDERS + (saved.orders if saved else 0)
    stopwatch = Stopwatch(Engine(engine), model, tape, max_orders)
    profile = stopwatch.profile(program)
    cycles = profile.total.cycles
    layouts = {"as given": cycles}
    if program.assembly is not None:
        again = partial(assemble, path, parameters=parameters, model=model)
        plain, guided = again(optimize=False), again(profile=profile.traffic())
        layouts = {
            PLACED: cycles,
            SOURCE_ORDER: stopwatch.cycles(Program(plain.image)),
            "placed by its profile": stopwatch.cycles(Program(guided.image)),
        }
    timed = ProgramTime(printable(Path(path).name), stopwatch.engine, profile, layouts)
    if speeds and cycles:
        speedometer = Speedometer(model, saved.tubes if saved else None)
        timed = replace(timed, speeds=speedometer.speeds(program.state, cycles, tape))
    return Throughput(timed.engine, model, [timed], timed)


def _time_orders(engine: Engine, model: Model) -> tuple[list[OrderTime], dict[Unit, float]]:
    machine = create_machine(None, engine, model=model)
    orders = [time_order(machine, op, memory) for memory in Memory for op in Op]
    return orders, {unit: time_printing(machine, unit) for unit in Unit}
