"""The machine with plain ports, for export as Verilog. With every input at 0 it simply runs."""

from collections.abc import Sequence

from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.computer import Computer
from seac.hdl.console import Key
from seac.hdl.isa import ADDRESS_BITS, SEAC, WORD_BITS, Model
from seac.hdl.layouts import UNIT_BITS
from seac.hdl.steps import Status


class Standalone(wiring.Component):
    """docs/fpga.md describes the ports."""

    def __init__(self, memory: Sequence[int] = (), start: int = 0, model: Model = SEAC) -> None:
        self.computer = computer = Computer(memory, start, model=model)
        reader, printer, panel = computer.reader, computer.printer, computer.panel
        command = panel.command
        self._wires = {
            "halted": (Out(1), panel.halted),
            "status": (Out(Status), panel.status),
            "overflow": (Out(1), computer.overflow),
            "next": (Out(ADDRESS_BITS), computer.next),
            "order_done": (Out(1), computer.order_done),
            "input_word": (In(WORD_BITS), reader.payload),
            "input_valid": (In(1), reader.valid),
            "input_ready": (Out(1), reader.ready),
            "output_word": (Out(WORD_BITS), printer.payload.word),
            "output_unit": (Out(UNIT_BITS), printer.payload.unit),
            "output_valid": (Out(1), printer.valid),
            "stop": (In(1), panel.stop),
            "console_key": (In(Key), command.payload.key),
            "console_address": (In(ADDRESS_BITS), command.payload.address),
            "console_word": (In(WORD_BITS), command.payload.word),
            "console_valid": (In(1), command.valid),
            "console_ready": (Out(1), command.ready),
            "console_answer": (Out(WORD_BITS), panel.word),
        }
        ports = {name: member for name, (member, _) in self._wires.items()}
        super().__init__({**ports, "output_hold": In(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.computer = self.computer
        m.d.comb += self.computer.printer.ready.eq(~self.output_hold)
        for name, (member, inner) in self._wires.items():
            port = getattr(self, name)
            m.d.comb += port.eq(inner) if member.flow == Out else inner.eq(port)
        return m
