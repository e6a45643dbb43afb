"""The engines by name. Each is imported only when it is asked for."""

from enum import StrEnum
from typing import TYPE_CHECKING

from seac.hdl.isa import Model
from seac.hdl.tube_model import TubeModel
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.snapshot import Snapshot

if TYPE_CHECKING:
    from seac.sim.machine import Machine


class Engine(StrEnum):
    RTL = "rtl"
    FAST = "fast"
    AMARANTH = "amaranth"
    BOARD = "board"


def create_machine(
    program: Image | Snapshot | None = None,
    engine: Engine | str = Engine.RTL,
    *,
    port: str | None = None,
    tubes: TubeModel | None = None,
    model: Model | str | None = None,
) -> "Machine":
    """A machine with `program` loaded, or a cleared one.

    `port` is a board's serial device, and `tubes` makes the Williams tubes fallible. Without
    `tubes` or `model`, a snapshot keeps those that it was saved with.
    """
    if engine not in tuple(Engine):
        raise SeacError(f"there is no engine {engine!r}: choose from {', '.join(Engine)}")
    if (engine == Engine.BOARD) != (port is not None):
        raise SeacError("the board engine needs a port, and a port needs the board engine")
    if isinstance(program, Snapshot):
        tubes, model = tubes or program.tubes, model or program.model
    if tubes and engine in (Engine.FAST, Engine.BOARD):
        why = "has no slots and no sweep" if engine == Engine.FAST else "is built with perfect ones"
        raise SeacError(
            f"fallible tubes need the rtl or amaranth engine: the {engine} engine {why}"
        )
    machine = _build(Engine(engine), port, tubes, Model.cast(model))
    try:
        machine.load(Image(0, {}) if program is None else program)
    except BaseException:
        machine.close()
        raise
    return machine


def _build(engine: Engine, port: str | None, tubes: TubeModel | None, model: Model) -> "Machine":
    if port is not None:
        from seac.sim.board.machine import BoardMachine

        return BoardMachine(port, model=model)
    if engine == Engine.FAST:
        from seac.sim.engines.fast.machine import FastMachine

        return FastMachine(model)
    if engine == Engine.RTL:
        from seac.sim.engines.hdl.compiled import compiled_harness

        return compiled_harness(model, tubes is not None).create_machine(model, tubes)
    from seac.hdl.computer import Computer
    from seac.sim.engines.hdl.amaranth import amaranth_machine

    return amaranth_machine(Computer(tubes=tubes, model=model))
