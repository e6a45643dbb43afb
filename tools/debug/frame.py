"""One moment of the machine, copied out so that a screen can be drawn while it runs on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seac.hdl.isa import MINOR_CYCLE, WILLIAMS_BASE, Op, Order
from seac.hdl.steps import MEMORY_STEPS, Step
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.machine import Stop
from seac.sim.snapshot import Snapshot
from seac.tools.debug.debugger import Debugger
from seac.tools.debug.report import paper_tail
from seac.tools.debug.scope import PULSE_RECORD, Pulses
from seac.tools.debug.view import AdderBits, ProgramView, loop_digits

_USING_A_WORD = {step.name for step in (*MEMORY_STEPS, Step.WRITE_TUBES)}


@dataclass(frozen=True)
class Frame:
    state: Snapshot  # without its tape
    registers: Mapping[str, int | str] | None  # if the engine shows them
    adder: AdderBits | None  # in the coming pulse, if that is in the middle of an order
    pulses: Pulses  # those that the debugger's scope has seen of the last minor cycle
    view: ProgramView
    running: bool
    stop: Stop | None
    paper: Sequence[str]  # its last lines
    words_printed: int
    words_unread: int
    breakpoints: frozenset[int]
    watchpoints: frozenset[int]

    @classmethod
    def of(cls, debugger: Debugger, *, running: bool = False, paper_lines: int = 0) -> "Frame":
        machine, scope = debugger.machine, debugger.scope
        state = machine.snapshot(tape=False)
        hdl = machine if isinstance(machine, HdlMachine) else None
        return cls(
            state,
            hdl.registers() if hdl else None,
            AdderBits.of(hdl) if hdl and state.registers else None,
            scope.latest(MINOR_CYCLE) if scope else np.empty(0, PULSE_RECORD),
            debugger.view,
            running,
            debugger.stop,
            paper_tail(debugger, paper_lines),
            debugger.words_printed,
            machine.words_unread,
            frozenset(debugger.breakpoints),
            frozenset(debugger.watchpoints),
        )

    @property
    def pulse(self) -> int:
        return self.state.cycles % MINOR_CYCLE

    @property
    def minor_cycle(self) -> int:
        """The place in each delay line of the word that is leaving it."""
        return self.state.cycles // MINOR_CYCLE % self.state.model.words_per_line

    @property
    def lamps(self) -> dict[str, bool]:
        return {
            "run": self.running,
            "halt": self.stop == Stop.HALT,
            "input": self.state.reading is not None,
            "illegal": self.stop == Stop.ILLEGAL,
            "overflow": self.state.overflow,
        }

    @property
    def order(self) -> Order:
        """The present one, as it was fetched, even if it has overwritten itself since."""
        state = self.state
        if state.reading:
            return Order.decode(state.reading.order)
        if state.registers and state.registers["step"] not in ("START", "FETCH"):
            return Order.decode(int(state.registers["order"]))
        return Order.decode(state.memory[state.next])

    @property
    def doing(self) -> str:
        """The step that this minor cycle carries out."""
        registers = self.state.registers
        if registers is None:
            return "input" if self.state.reading else "next order"
        if registers["action"] == Step.COMPUTE.name and self.order.legal:
            rounds = self.state.model.rounds(Op(self.order.op).work)
            return f"round {int(registers['rounds']) + 1}/{rounds}"
        return str(registers["action"]).lower()

    @property
    def address_in_use(self) -> int | None:
        """The address that the machine is reading, writing or waiting for."""
        registers = self.state.registers
        if registers is None:
            return None if self.state.reading else self.state.next
        return int(registers["address"]) if registers["step"] in _USING_A_WORD else None

    def loop(self, name: str) -> int:
        """The number in `beta`, `accumulator` or `multiplier`."""
        return loop_digits(int((self.registers or {})[name]), self.state.cycles)

    def lines_in_use(self, count: int) -> list[int]:
        """That many delay lines: the present order's first, and then any that hold words."""
        state, order = self.state, self.order
        filled = (address for address, word in enumerate(state.memory) if word)
        used = [self.address_in_use, state.next, *order.reads, *order.stores, *order.exits, *filled]
        lines = [
            address // state.model.words_per_line
            for address in used
            if address is not None and address < WILLIAMS_BASE
        ]
        return sorted(list(dict.fromkeys([*lines, *range(state.model.lines)]))[:count])
