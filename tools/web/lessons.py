"""What the lessons run, besides games."""

from collections.abc import Generator

from seac.hdl.isa import MINOR_CYCLE, PULSES_PER_SECOND
from seac.sim.engines import create_machine
from seac.sim.machine import NO_LIMIT, Stop
from seac.tools.common.units import format_count
from seac.tools.programs import parse_program
from seac.tools.running import describe_stop
from seac.tools.web.dispatch import exposed
from seac.tools.web.slices import run_in_slices

_MOST_CYCLES = 60 * PULSES_PER_SECOND


@exposed
def time_program(name: str, text: str) -> Generator[None, None, str]:
    """How long a program takes with its words just where the student put them."""
    machine = create_machine(parse_program(name, text, optimize=False).state)
    stop = yield from run_in_slices(machine, NO_LIMIT, _MOST_CYCLES)
    if stop == Stop.LIMIT:
        return "It had not halted after a minute of SEAC’s time, so we stopped it."
    if stop != Stop.HALT:
        return describe_stop(machine, stop)
    minor_cycles = format_count(machine.cycles // MINOR_CYCLE, "minor cycle")
    return f"It halted after {machine.cycles:,} pulses, which is {minor_cycles}."
