"""One moment of the machine, copied out so that the screen can be drawn while it runs on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from seac.hdl.isa import MINOR_CYCLE, Order
from seac.hdl.steps import MEMORY_STEPS, Step
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.machine import Printed, Stop
from seac.sim.snapshot import Snapshot
from seac.tools.debug import Debugger
from seac.tools.debug.report import latest_printed

_PAPER_LINES = 100
_WANTING_A_WORD = {step.name for step in (*MEMORY_STEPS, Step.WRITE_TUBES)}


@dataclass(frozen=True)
class Frame:
    state: Snapshot
    registers: Mapping[str, int | str] | None  # if the engine shows them
    running: bool
    stop: Stop | None
    paper: Sequence[Printed]
    words_printed: int
    breakpoints: frozenset[int]
    watchpoints: frozenset[int]

    @classmethod
    def of(cls, debugger: Debugger, *, running: bool = False) -> "Frame":
        machine = debugger.machine
        return cls(
            machine.snapshot(),
            machine.registers() if isinstance(machine, HdlMachine) else None,
            running,
            debugger.stop,
            latest_printed(debugger, _PAPER_LINES),
            debugger.words_printed,
            frozenset(debugger.breakpoints),
            frozenset(debugger.watchpoints),
        )

    @property
    def pulse(self) -> int:
        return self.state.cycles % MINOR_CYCLE

    @property
    def order(self) -> Order:
        """The one in hand: as it was fetched, even if it has overwritten itself since."""
        state = self.state
        if state.reading:
            return Order.decode(state.reading.order)
        if state.registers and state.registers["step"] not in ("START", "FETCH"):
            return Order.decode(int(state.registers["order"]))
        return Order.decode(state.memory[state.next])

    @property
    def wanted(self) -> int | None:
        """The address that the machine is using or waiting for."""
        registers = self.state.registers
        if registers is None:
            return None if self.state.reading else self.state.next
        return int(registers["address"]) if registers["step"] in _WANTING_A_WORD else None
