"""Profiling a whole run, or a whole game."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from seac.hdl.isa import Model
from seac.sim.engines import Engine, create_machine
from seac.sim.machine import Machine, Stop
from seac.sim.progress import listening
from seac.tools.asm.profile import Profile
from seac.tools.asm.profiler import Profiler
from seac.tools.programs import AnyProgram, as_program
from seac.tools.running import describing_run

if TYPE_CHECKING:
    from seac.tools.game import Game


def profile_program(
    program: AnyProgram,
    *,
    tape: Iterable[int] = (),
    max_orders: int | None = None,
    max_cycles: int | None = None,
    engine: Engine | str = Engine.RTL,
    model: Model | str | None = None,
) -> Profile:
    """Run a program and profile it. What it prints is dropped. Ctrl-C raises `ProfileSoFar`."""
    loaded = as_program(program, model)
    profiler = Profiler(loaded.assembly)
    with (
        create_machine(loaded.state, engine, model=model or loaded.model) as machine,
        _observing(machine, profiler),
        describing_run(machine, max_orders, max_cycles),
        listening(machine.drop_output),
    ):
        machine.feed(tape)
        stop = machine.run(max_orders=max_orders, max_cycles=max_cycles)
    return profiler.profile(stop)


def profile_game(game: "Game", seed: int = 0, *, engine: Engine | str = Engine.RTL) -> Profile:
    """Play a game from `build_game` and profile it. Its routines are the players and the tally."""
    profiler = Profiler(game.assembly)
    with create_machine(None, engine, model=game.model) as machine, _observing(machine, profiler):
        game.play(seed, machine=machine)
    return profiler.profile(Stop.HALT)


class ProfileSoFar(KeyboardInterrupt):
    """Ctrl-C during a profiled run."""

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self.profile = profile


@contextmanager
def _observing(machine: Machine, profiler: Profiler) -> Iterator[None]:
    try:
        with machine.observed_by(profiler):
            yield
    except KeyboardInterrupt:
        raise ProfileSoFar(profiler.profile("interrupted")) from None
