"""Running everything that `seac throughput` reports."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from seac.hdl.isa import Op, Unit
from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.sim.snapshot import Snapshot
from seac.tools.asm import Memory, assemble, firmware_file
from seac.tools.common.parallel import check_cancelled, run_jobs
from seac.tools.game import build_game
from seac.tools.game.paper import PAPER_GAMES
from seac.tools.profiling import Profile, profile_program
from seac.tools.programs import Program, load_program
from seac.tools.throughput.figures import Throughput
from seac.tools.throughput.orders import OrderTime, time_order, time_printing
from seac.tools.throughput.programs import (
    PLACED,
    SOURCE_ORDER,
    ProgramTime,
    as_long_as_kirschs,
    engine_speeds,
    time_game,
)
from seac.tools.throughput.published import PRIME

DEFAULT_MAX_ORDERS = 1_000_000  # so that a program which never halts is timed too


def measure_throughput(
    engine: Engine | str = Engine.RTL,
    *,
    speeds: bool = True,
    workers: int | None = None,
    progress: Callable[[float], None] = lambda _share: None,
) -> Throughput:
    """Time the orders, the prime test and Kirsch's games. `speeds` times the engines too."""
    if engine not in (Engine.RTL, Engine.FAST):
        raise SeacError(f"these runs are too long for the engine {engine}: choose rtl or fast")
    engine = Engine(engine)
    prime = firmware_file("prime.seac")
    jobs: list[Callable[[], object]] = [
        partial(_profile, load_program(prime), engine),
        partial(_profile, load_program(prime, optimize=False), engine),
        partial(_time_orders, engine),
        *(partial(time_game, paper, engine) for paper in PAPER_GAMES),
    ]
    results: list[Any] = []
    for result in run_jobs(lambda job: job(), jobs, workers=workers):
        results.append(result)
        progress(len(results) / (len(jobs) + speeds))
    placed, plain, (orders, units), *games = results
    if speeds:  # one at a time, with nothing else running
        for index, paper in enumerate(PAPER_GAMES):
            image, cycles = (
                build_game(as_long_as_kirschs(paper)).image(),
                games[index].layouts[PLACED],
            )
            games[index] = replace(games[index], speeds=engine_speeds(image, cycles))
    name = "trial division of 99,999,999,977"
    layouts = {PLACED: placed.total.cycles, SOURCE_ORDER: plain.total.cycles}
    division = ProgramTime(name, engine, placed, layouts, PRIME)
    return Throughput(engine, [division, *games], games[0], orders, units)


def measure_program(
    path: Path | str,
    *,
    tape: Sequence[int] = (),
    max_orders: int | None = None,
    engine: Engine | str = Engine.RTL,
    speeds: bool = True,
) -> Throughput:
    """Time a program: source in each layout, and an image or a snapshot as it is."""
    program = load_program(path)
    if max_orders is None:
        done = program.state.orders if isinstance(program.state, Snapshot) else 0
        max_orders = done + DEFAULT_MAX_ORDERS
    run = partial(_profile, engine=engine, tape=tape, max_orders=max_orders)
    placed = run(program)
    layouts = {"as given": placed.total.cycles}
    if program.assembly is not None:
        guided = assemble(path, profile=placed.traffic())
        layouts = {
            PLACED: placed.total.cycles,
            SOURCE_ORDER: run(load_program(path, optimize=False)).total.cycles,
            "placed by its profile": run(Program(guided.image)).total.cycles,
        }
    timed = ProgramTime(Path(path).name, Engine(engine), placed, layouts)
    if speeds and placed.total.cycles:
        timed = replace(timed, speeds=engine_speeds(program.state, placed.total.cycles, tape))
    return Throughput(timed.engine, [timed], timed)


def _profile(
    program: Program, engine: Engine | str, tape: Sequence[int] = (), max_orders: int | None = None
) -> Profile:
    return profile_program(
        program,
        tape=tape,
        max_orders=max_orders,
        engine=engine,
        progress=lambda _: check_cancelled(),
    )


def _time_orders(engine: Engine) -> tuple[list[OrderTime], dict[Unit, float]]:
    machine = create_machine(None, engine)
    orders = [time_order(machine, op, memory) for memory in Memory for op in Op]
    return orders, {unit: time_printing(machine, unit) for unit in Unit}
