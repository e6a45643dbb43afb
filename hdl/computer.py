"""The whole machine: its units, joined by one bus for reading and one for writing."""

from collections.abc import Sequence

from amaranth import Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out, connect, flipped

from seac.hdl.arithmetic import Arithmetic
from seac.hdl.console import PANEL, Console
from seac.hdl.control import Control
from seac.hdl.fallible_tubes import FallibleWilliams
from seac.hdl.inout import InOut
from seac.hdl.isa import ADDRESS_BITS, SEAC, WILLIAMS_BASE, WORD_BITS, Model, Op
from seac.hdl.layouts import PRINTED
from seac.hdl.mercury import Mercury
from seac.hdl.registers import Registers
from seac.hdl.steps import Step
from seac.hdl.timing import Timing
from seac.hdl.tube_model import TubeModel
from seac.hdl.williams import Williams

_CLOCKED_UNITS = ("mercury", "williams", "arithmetic", "inout", "control", "console")


class Computer(wiring.Component):
    """SEAC, one pulse to a clock. It runs from `start` at power-up, with `memory` loaded.

    A reset clears everything but the memories. `order_done` is high during an order's last pulse.
    """

    def __init__(
        self,
        memory: Sequence[int] = (),
        start: int = 0,
        tubes: TubeModel | None = None,
        model: Model = SEAC,
    ) -> None:
        super().__init__(
            {
                "reader": In(stream.Signature(WORD_BITS)),
                "printer": Out(stream.Signature(PRINTED)),
                "panel": Out(PANEL),
                "next": Out(ADDRESS_BITS, init=start),
                "overflow": Out(1),
                "order_done": Out(1),
            }
        )
        self.model, self.tubes = model, tubes
        self.timing = Timing(model)
        self.mercury = Mercury(memory[:WILLIAMS_BASE], model)
        stored = memory[WILLIAMS_BASE:]
        self.williams = (
            Williams(stored, model) if tubes is None else FallibleWilliams(stored, tubes, model)
        )
        self.arithmetic = Arithmetic(model)
        self.inout = InOut(model)
        self.control = Control(start, model)
        self.console = Console(model)
        self.read_bus = Signal()
        self.write_bus = Signal()
        self.writing = Signal()

    def registers(self) -> Registers:
        """Every flip-flop of every unit."""
        units = [getattr(self, name) for name in ("timing", *_CLOCKED_UNITS)]
        return {name: register for unit in units for name, register in unit.registers().items()}

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.timing = self.timing
        for name in _CLOCKED_UNITS:
            m.submodules[name] = getattr(self, name)
        connect(m, self.timing.time, *(getattr(self, name).time for name in _CLOCKED_UNITS))
        connect(m, self.control.console, self.console.control)
        connect(m, flipped(self.panel), self.console.panel)
        connect(m, flipped(self.reader), self.console.reader)
        connect(m, flipped(self.printer), self.inout.printer)
        self._join_memories(m)

        control, arithmetic, inout = self.control, self.arithmetic, self.inout
        m.d.comb += [
            control.bus.eq(self.read_bus),
            control.less.eq(arithmetic.minus),
            control.device_done.eq(inout.expired),
            arithmetic.action.eq(control.console.action),
            arithmetic.op.eq(control.order.op),
            arithmetic.bus.eq(self.read_bus),
            inout.action.eq(control.console.action),
            inout.unit.eq(control.order.alpha),
            inout.printing.eq(control.order.op == Op.OUT),
            inout.bus.eq(self.read_bus),
            inout.load.eq(self.console.load),
            inout.word_in.eq(self.console.word_in),
            self.console.register.eq(inout.register),
            self.console.printer_busy.eq(inout.printer.valid),
            self.next.eq(control.next),
            self.overflow.eq(arithmetic.overflow),
            self.order_done.eq(control.console.ends_order & self.timing.time.idle_3),
        ]
        return m

    def _join_memories(self, m: Module) -> None:
        mercury, williams, control = self.mercury, self.williams, self.control
        action, in_williams = control.console.action, control.console.in_williams
        m.d.comb += [
            self.read_bus.eq(Mux(in_williams, williams.bit_out, mercury.bit_out)),
            self.write_bus.eq(
                Mux(action == Step.WRITE_IN, self.inout.bit_out, self.arithmetic.result)
            ),
            self.writing.eq(self.arithmetic.write | self.inout.write),
            mercury.line.eq(control.address[len(self.timing.time.minor) :]),
            mercury.write.eq(self.writing & ~in_williams),
            mercury.bit_in.eq(self.write_bus),
            williams.spot.eq(control.address),
            williams.fetch.eq(control.needs_memory & in_williams),
            williams.store.eq(action == Step.WRITE_TUBES),
            williams.sweeping.eq(control.console.live),
            williams.write.eq(self.writing & in_williams),
            williams.bit_in.eq(self.write_bus),
        ]
