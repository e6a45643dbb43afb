"""One run of a program: its progress, and the record that `seac run --json` prints."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from seac.hdl.isa import Model
from seac.sim.engines import Engine, create_machine
from seac.sim.machine import Machine
from seac.sim.progress import Progress, describing
from seac.sim.words import format_word
from seac.tools.common.units import format_count, format_cycles
from seac.tools.programs import AnyProgram, as_program, load_program


def run_program(
    program: AnyProgram,
    tape: Iterable[int] = (),
    *,
    max_orders: int | None = None,
    max_cycles: int | None = None,
    dump: bool = False,
    engine: Engine | str = Engine.RTL,
    model: Model | str | None = None,
) -> dict[str, Any]:
    """Run until the machine stops or reaches a limit, and return its `run_record`."""
    if isinstance(program, Path | str):
        program = load_program(program, model=model)
    with create_machine(as_program(program).state, engine, model=model) as machine:
        machine.feed(tape)
        with describing_run(machine, max_orders, max_cycles):
            stop = machine.run(max_orders=max_orders, max_cycles=max_cycles)
        return run_record(machine, stop, dump)


def run_record(machine: Machine, stop: str, dump: bool = False) -> dict[str, Any]:
    """Where a machine stopped and what it printed, as plain data."""
    record: dict[str, Any] = {"stop": str(stop)}
    record |= {name: getattr(machine, name) for name in ("cycles", "orders", "next", "overflow")}
    if dump:
        record["memory"] = [format_word(word) for word in machine.memory()]
    return record | {"output": [format_word(word) for _, word in machine.output]}


def describing_run(
    machine: Machine, max_orders: int | None, max_cycles: int | None
) -> AbstractContextManager[None]:
    """Meanwhile the progress is how far the machine has come toward its limit."""

    def describe() -> Progress:
        note = f"{format_count(machine.orders, 'order')}, {format_cycles(machine.cycles)} in 1954"
        done = machine.orders if max_orders else machine.cycles
        return Progress(note, done, max_orders or max_cycles)

    return describing(describe)
