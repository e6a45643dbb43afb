"""Input and output: a one-word shift register, and the time that each device takes for a word.

The devices' speeds are documented; see docs/machine.md.
"""

from amaranth import Cat, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.isa import SEAC, UNIT_TIME, WORD_BITS, Model
from seac.hdl.layouts import PRINTED, UNIT_BITS
from seac.hdl.registers import Register, Registers
from seac.hdl.steps import Step
from seac.hdl.timing import phases


class InOut(wiring.Component):
    """`load` puts `word_in` in the register. During pulse n of WRITE_IN its bit n is on `bit_out`,
    and during pulse n of READ_OUT it is taken from `bus`. `expired` is high from pulse 1 of the
    last minor cycle of DEVICE. If `printing`, `printer` then offers the word from pulse 45."""

    def __init__(self, model: Model = SEAC) -> None:
        super().__init__(
            {
                "time": In(phases(model)),
                "action": In(Step),
                "unit": In(UNIT_BITS),
                "printing": In(1),
                "load": In(1),
                "word_in": In(WORD_BITS),
                "bus": In(1),
                "bit_out": Out(1),
                "write": Out(1),
                "expired": Out(1),
                "printer": Out(stream.Signature(PRINTED)),
            }
        )
        self.register = Signal(WORD_BITS)
        self.elapsed = Signal(range(max(UNIT_TIME.values())))  # whole minor cycles

    def registers(self) -> Registers:
        return {
            "io_register": Register(self.register),
            "device_elapsed": Register(self.elapsed),
            "device_expired": Register(self.expired),
            "word_offered": Register(self.printer.valid, steady=0),
        }

    def elaborate(self, platform: object) -> Module:
        m = Module()
        time = self.time
        m.d.comb += [
            self.bit_out.eq(self.register[0]),
            self.write.eq((self.action == Step.WRITE_IN) & time.word_time),
            self.printer.payload.word.eq(self.register),
            self.printer.payload.unit.eq(self.unit),
        ]
        with m.If(self.load):
            m.d.sync += self.register.eq(self.word_in)
        with m.Elif(self.write | (self.action == Step.READ_OUT) & time.word_time):
            m.d.sync += self.register.eq(Cat(self.register[1:], self.bus))

        with m.If(self.printer.ready):
            m.d.sync += self.printer.valid.eq(0)
        with m.If(self.action == Step.DEVICE):
            with m.If(time.sign_time), m.Switch(self.unit):
                for unit, minor_cycles in UNIT_TIME.items():
                    with m.Case(unit):
                        m.d.sync += self.expired.eq(self.elapsed == minor_cycles - 1)
            with m.If(time.last_digit & self.expired & self.printing):
                m.d.sync += self.printer.valid.eq(1)
            with m.If(time.idle_3):
                m.d.sync += self.elapsed.eq(self.elapsed + 1)
                with m.If(self.expired):
                    m.d.sync += self.elapsed.eq(0)
        return m
