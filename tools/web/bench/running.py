"""The calls that load the machine and move it. Each move answers with a report."""

from typing import Any

import numpy as np

from seac.hdl.isa import MINOR_CYCLE, PULSES_PER_SECOND
from seac.sim.errors import SeacError
from seac.tools.common.files import read_text
from seac.tools.debug import Stride
from seac.tools.debug.scope import MOST_PULSES
from seac.tools.examples import Example, list_examples
from seac.tools.web.bench.moment import Moment
from seac.tools.web.bench.picture import Record, layout, picture
from seac.tools.web.bench.session import Session
from seac.tools.web.bench.work import PROGRAMS, OpenProgram
from seac.tools.web.dispatch import exposed

Wants = dict[str, Any]

_SPEEDS = {
    "A pulse a second": 1,
    "4 pulses a second": 4,
    "12 pulses a second": 12,
    "A word a second": MINOR_CYCLE,
    "4 words a second": 4 * MINOR_CYCLE,
    "1/1,000 of 1954’s": PULSES_PER_SECOND // 1000,
    "1/30 of 1954’s": PULSES_PER_SECOND // 30,
    "As in 1954": PULSES_PER_SECOND,
    "30 times 1954’s": 30 * PULSES_PER_SECOND,
    "Flat out": None,
}
_MOST_LEVELS = 2000  # of sound in one move; beyond that, a level is a whole minor cycle's

_loaded: list[Session] = []


def session() -> Session:
    if not _loaded:
        raise SeacError("no program is loaded")
    return _loaded[0]


@exposed
def catalogue() -> Record:
    tables = Example("tables.seac", "Averaging two tables", read_text(PROGRAMS / "tables.seac"))
    return {
        "speeds": [{"label": label, "rate": rate} for label, rate in _SPEEDS.items()],
        "examples": [example._asdict() for example in (*list_examples(), tables)],
        "demonstration": tables.name,
    }


@exposed
def load(program: dict[str, str] | None, files: dict[str, str], breakpoints: list[int]) -> Record:
    """If this fails, the program that was loaded stays."""
    loaded = Session(OpenProgram(**program) if program else None, files)
    loaded.set_breakpoints(breakpoints)
    _loaded[:] = [loaded]
    return layout(loaded.debugger.machine.model)


@exposed
def restart(wants: Wants) -> Record:
    session().restart()
    return report(wants)


@exposed
def advance(pulses: int | None, wants: Wants) -> Record:
    machine, sound = session().debugger.machine, wants.get("sound")
    started = machine.cycles
    session().scope.depth = MOST_PULSES if sound else MINOR_CYCLE
    session().advance(pulses)
    heard = {"sound": _sound(machine.cycles - started, sound["rate"])} if sound else {}
    return report(wants) | heard


@exposed
def step(stride: str, backward: bool, wants: Wants) -> Record:
    debugger = session().debugger
    (debugger.back if backward else debugger.step)(1, Stride(stride))
    return report(wants)


@exposed
def report(wants: Wants) -> Record:
    status = session().status()
    if not wants.get("picture"):
        return {"status": status}
    drawn = picture(Moment(session().debugger), wants.get("line"))
    return {"status": status, "picture": drawn}


def _sound(count: int, rate: int | None) -> Record:
    """Faster than in 1954 the pitch would pass hearing, so snatches are played at SEAC's own."""
    pulses = session().scope.latest(count)
    levels = np.where(pulses["writing"], pulses["write_bus"], pulses["read_bus"])
    if len(levels) > _MOST_LEVELS:
        whole = levels[len(levels) % MINOR_CYCLE :]
        levels = np.sqrt(whole.reshape(-1, MINOR_CYCLE).mean(axis=1))
    return {
        "levels": (levels * 255).astype(np.uint8).tobytes(),
        "seconds": len(pulses) / min(rate or PULSES_PER_SECOND, PULSES_PER_SECOND),
    }
