"""The Williams ("electrostatic") memory: 48 tubes of 512 spots, read in parallel in 12 µs slots
and joined to the serial machine by a shift register (documented, NBS Circular 551).

Each slot points the beam at one spot, reads it and writes it back. A slot that serves no access
takes the next spot of the regeneration sweep. Which slots serve is our convention.
"""

from collections.abc import Sequence

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.isa import SEAC, WILLIAMS_SPOTS, WILLIAMS_TUBES, Model
from seac.hdl.registers import Register, Registers, Role
from seac.hdl.timing import phases


class Williams(wiring.Component):
    """With `fetch` high during pulses 46 and 47, the last slot reads `spot`, and its bit n is on
    `bit_out` during pulse n of the next minor cycle. While `write` is high, `bit_in` takes that
    bit's place in the shift register. With `store` high for the minor cycle after that, the first
    slot writes the shift register to `spot`. The sweep waits while `sweeping` is low."""

    def __init__(self, words: Sequence[int] = (), model: Model = SEAC) -> None:
        super().__init__(
            {
                "time": In(phases(model)),
                "spot": In(range(WILLIAMS_SPOTS)),
                "fetch": In(1),
                "store": In(1),
                "sweeping": In(1),
                "write": In(1),
                "bit_in": In(1),
                "bit_out": Out(1),
            }
        )
        self.tubes = memory.Memory(
            shape=WILLIAMS_TUBES, depth=WILLIAMS_SPOTS, init=words, attrs={"no_rw_check": 1}
        )
        self.pickup = self.tubes.read_port()
        self.gun = self.tubes.write_port()
        self.shift_register = Signal(WILLIAMS_TUBES)
        self.sweep = Signal(range(WILLIAMS_SPOTS))
        self.first_slot = Signal(init=1)
        self.beam = Signal(range(WILLIAMS_SPOTS))
        self.serving = Signal()

    def registers(self) -> Registers:
        return {
            "shift_register": Register(self.shift_register),
            "pickup": Register(self.pickup.data),
            "first_slot": Register(self.first_slot, steady=1),
            "regeneration": Register(self.sweep, Role.LASTING),
        }

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.tubes = self.tubes
        time = self.time

        storing = self.store & self.first_slot
        m.d.comb += [
            self.serving.eq(storing | self.fetch & (time.idle_2 | time.idle_3)),
            self.beam.eq(Mux(self.serving, self.spot, self.sweep)),
            self.pickup.addr.eq(self.beam),
            self.pickup.en.eq(time.slot_read),
            self.gun.addr.eq(self.beam),
            self.gun.data.eq(Mux(storing, self.shift_register, self.pickup.data)),
            self.gun.en.eq(time.slot_write),
        ]
        with m.If(time.slot_write):
            m.d.sync += self.first_slot.eq(time.idle_3)
            with m.If(self.sweeping & ~self.serving):
                m.d.sync += self.sweep.eq(self.sweep + 1)

        m.d.comb += self.bit_out.eq(self.shift_register[0])
        with m.If(time.idle_3 & self.fetch):
            m.d.sync += self.shift_register.eq(self.pickup.data)
        with m.Elif(~self.store):
            entering = Mux(self.write, self.bit_in, self.bit_out)
            m.d.sync += self.shift_register.eq(Cat(self.shift_register[1:], entering))
        return m
