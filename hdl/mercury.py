"""The mercury ("acoustic") memory: 64 delay lines of 384 pulses (documented, NBS Circular 551).

The tanks are one RAM, with a column for each line and a row for each pulse of a revolution. In
every pulse one row leaves the tanks, passes the amplifiers and is sent back in. Nothing else can
be reached, so a word's latency comes from where it is.
"""

from collections.abc import Sequence

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.isa import SEAC, Model
from seac.hdl.registers import Register, Registers, Role
from seac.hdl.tanks import rows_of
from seac.hdl.timing import phases

PLACE_BITS = 3  # the low bits of a line's number
READ_AHEAD = 2  # pulses from addressing a row to its leaving the amplifiers


class Mercury(wiring.Component):
    """`bit_out` is the bit now leaving `line`: during pulse n of minor cycle k, bit n of the line's
    word k, counted round and round. While `write` is high, `bit_in` goes back in its place."""

    def __init__(self, words: Sequence[int] = (), model: Model = SEAC) -> None:
        super().__init__(
            {
                "time": In(phases(model)),
                "line": In(range(model.lines)),
                "write": In(1),
                "bit_in": In(1),
                "bit_out": Out(1),
            }
        )
        rows = rows_of(words, model)
        self.tanks = memory.Memory(
            shape=model.lines, depth=len(rows), init=rows, attrs={"no_rw_check": 1}
        )
        self._receiver = self.tanks.read_port()
        self._transmitter = self.tanks.write_port()
        self.amplifiers = Signal(model.lines)
        self.warm = Signal()  # the first rows have arrived, so sending them back is safe

    def registers(self) -> Registers:
        return {
            "this_row": Register(self.amplifiers, Role.DERIVED),
            "next_row": Register(self._receiver.data, Role.DERIVED),
            "warm": Register(self.warm, Role.DERIVED, steady=1),
        }

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.tanks = self.tanks
        time = self.time

        pulse_ahead = Signal.like(time.pulse)
        minor_ahead = Signal.like(time.minor)
        m.d.comb += [pulse_ahead.eq(time.pulse + READ_AHEAD), minor_ahead.eq(time.minor)]
        with m.If(time.idle_2 | time.idle_3):
            m.d.comb += [pulse_ahead.eq(time.idle_3), minor_ahead.eq(time.minor + 1)]
        m.d.comb += [self._receiver.addr.eq(Cat(minor_ahead, pulse_ahead)), self._receiver.en.eq(1)]
        m.d.sync += self.amplifiers.eq(self._receiver.data)

        # A line is chosen where its bank's wire crosses its place's, which takes a cell a line.
        bank, place = 1 << self.line[PLACE_BITS:], 1 << self.line[:PLACE_BITS]
        chosen = Signal.like(self.amplifiers)
        rewritten = self.amplifiers & ~chosen | Mux(self.bit_in, chosen, 0)
        m.d.comb += [
            self.bit_out.eq(self.amplifiers.bit_select(self.line, 1)),
            chosen.eq(Mux(self.write, Cat(Mux(wire, place, 0) for wire in bank), 0)),
            self._transmitter.addr.eq(Cat(time.minor, time.pulse)),
            self._transmitter.data.eq(rewritten),
            self._transmitter.en.eq(self.warm),
        ]
        with m.If(time.idle_3):
            m.d.sync += self.warm.eq(1)
        return m
