"""Williams tubes that behave like tubes. For simulation; the default machine does not have this.

That charge leaks away, and that a much-used spot sprays its neighbours, is true of all such tubes.
The rules here are our convention:

- A spot that the beam has not visited for `hold` fades: all its bits become 0.
- A spot whose four neighbours are accessed more than `read_around` times before the beam comes
  back to it takes on the ones of the neighbour being accessed.

Both act in the first pulses of a slot, clear of the beam, and only while the machine's time runs.
"""

from collections.abc import Sequence

from amaranth import Module, Mux, Signal
from amaranth.lib.memory import Memory

from seac.hdl.isa import MINOR_CYCLE, SEAC, WILLIAMS_SLOT, WILLIAMS_SPOTS, WILLIAMS_TUBES, Model
from seac.hdl.registers import Register, Registers, Role
from seac.hdl.tube_model import MAX_READ_AROUND, RASTER_WIDTH, TubeModel
from seac.hdl.williams import Williams

AGE_BITS = 48  # minor cycles; centuries


class FallibleWilliams(Williams):
    def __init__(self, words: Sequence[int], tubes: TubeModel, model: Model = SEAC) -> None:
        super().__init__(words, model)
        # Signals that nothing drives, so that one compiled netlist serves every setting.
        self.hold = Signal(AGE_BITS, init=tubes.hold_minor_cycles)
        self.read_around = Signal(range(MAX_READ_AROUND + 1), init=tubes.read_around)
        self.regenerate = Signal(init=tubes.regenerate)

        self.now = Signal(AGE_BITS)
        self.visited = Memory(shape=AGE_BITS, depth=WILLIAMS_SPOTS, init=())
        self.splashes = Memory(shape=len(self.read_around), depth=WILLIAMS_SPOTS, init=())
        self.inspected = Signal(range(WILLIAMS_SPOTS))  # the next spot to be checked for fading
        self.hit = Signal()  # the slot before this one served an access
        self.hit_spot = Signal(range(WILLIAMS_SPOTS))
        self.hit_word = Signal(WILLIAMS_TUBES)

    def registers(self) -> Registers:
        wear = ("visited", "splashes", "now", "inspected", "hit", "hit_spot", "hit_word")
        settings = ("hold", "read_around", "regenerate")
        return {
            **super().registers(),
            **{name: Register(getattr(self, name), Role.WEAR) for name in wear},
            **{name: Register(getattr(self, name), Role.DERIVED) for name in settings},
        }

    def elaborate(self, platform: object) -> Module:
        spot = Signal(range(WILLIAMS_SPOTS))
        memories = (self.tubes, self.visited, self.splashes)
        charge, visited, splashes = (each.read_port(domain="comb") for each in memories)
        new_charge, new_visited, new_splashes = (each.write_port() for each in memories)
        m = super().elaborate(platform)
        m.submodules.visited, m.submodules.splashes = self.visited, self.splashes
        for port in (charge, visited, splashes, new_charge, new_visited, new_splashes):
            m.d.comb += port.addr.eq(spot)

        def slot_pulse(number: int) -> range:
            return range(number, MINOR_CYCLE, WILLIAMS_SLOT)

        column, row = self.hit_spot % RASTER_WIDTH, self.hit_spot // RASTER_WIDTH
        neighbours = (
            (-1, column != 0),
            (+1, column != RASTER_WIDTH - 1),
            (-RASTER_WIDTH, row != 0),
            (+RASTER_WIDTH, row != WILLIAMS_SPOTS // RASTER_WIDTH - 1),
        )
        with m.If(self.sweeping), m.Switch(self.time.pulse):
            for number, (offset, exists) in enumerate(neighbours):
                with m.Case(*slot_pulse(number)), m.If(self.hit & exists):
                    overdone = splashes.data >= self.read_around
                    m.d.comb += [
                        spot.eq(self.hit_spot + offset),
                        new_splashes.data.eq(Mux(overdone, splashes.data, splashes.data + 1)),
                        new_splashes.en.eq(1),
                        new_charge.data.eq(charge.data | self.hit_word),
                        new_charge.en.eq(overdone),
                    ]
            with m.Case(*slot_pulse(len(neighbours))):
                age = (self.now - visited.data)[:AGE_BITS]
                m.d.comb += [spot.eq(self.inspected), new_charge.en.eq(age > self.hold)]
                m.d.sync += self.inspected.eq(self.inspected + 1)
            with m.Case(*slot_pulse(WILLIAMS_SLOT - 1)):
                m.d.comb += [
                    spot.eq(self.beam),
                    new_visited.data.eq(self.now),
                    new_visited.en.eq(self.serving | self.regenerate),
                    new_splashes.en.eq(self.serving | self.regenerate),
                ]
                m.d.sync += [
                    self.hit.eq(self.serving),
                    self.hit_spot.eq(self.beam),
                    self.hit_word.eq(self.gun.data),
                    self.now.eq(self.now + self.time.idle_3),
                ]
        return m
