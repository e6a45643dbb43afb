"""The timing generator: counts pulses and minor cycles, and hands out named strobes.

The 48-pulse minor cycle and the 12 µs Williams slot are documented (NBS Circular 551). The
strobes are our convention.
"""

from collections.abc import Iterable
from typing import Any

from amaranth import Const, Module, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import Out

from seac.hdl.isa import (
    FRACTION_BITS,
    MINOR_CYCLE,
    ORDER_FIELDS,
    SEAC,
    WILLIAMS_SLOT,
    WORD_BITS,
    Model,
)
from seac.hdl.registers import Register, Registers, Role

# The pulses during which each strobe is high. Bit n of a word is on the bus during pulse n.
STROBES = {
    "sign_time": range(1),
    "code_time": range(ORDER_FIELDS["delta"].shift),  # an order's halt flag and operation
    "word_time": range(WORD_BITS),
    "digit_time": range(1, WORD_BITS),
    "units_time": range(FRACTION_BITS + 1, FRACTION_BITS + 2),  # the digit worth 1.0
    "last_digit": range(WORD_BITS - 1, WORD_BITS),
    "idle_1": range(WORD_BITS, WORD_BITS + 1),
    "idle_2": range(WORD_BITS + 1, WORD_BITS + 2),
    "idle_3": range(WORD_BITS + 2, MINOR_CYCLE),
    "slot_read": range(WILLIAMS_SLOT - 2, MINOR_CYCLE, WILLIAMS_SLOT),
    "slot_write": range(WILLIAMS_SLOT - 1, MINOR_CYCLE, WILLIAMS_SLOT),
}


def phases(model: Model) -> wiring.Signature:
    """What the timing generator hands to every unit."""
    return wiring.Signature(
        {
            "pulse": Out(range(MINOR_CYCLE)),
            "minor": Out(range(model.words_per_line)),  # which word of each line is passing
            **{name: Out(1, init=0 in pulses) for name, pulses in STROBES.items()},
        }
    )


def during(time: Any, pulses: Iterable[int]) -> Value:
    """High during these pulses: a strobe if there is one for them, or else a decoder."""
    pulses = sorted(pulses)
    strobe = next((name for name, high in STROBES.items() if list(high) == pulses), None)
    table = Const(sum(1 << pulse for pulse in pulses), 1 << len(time.pulse))
    return getattr(time, strobe) if strobe else table.bit_select(time.pulse, 1)


class Timing(wiring.Component):
    def __init__(self, model: Model = SEAC) -> None:
        super().__init__({"time": Out(phases(model))})
        self._revolution = range(MINOR_CYCLE * model.words_per_line)

    def registers(self) -> Registers:
        pulses = range(MINOR_CYCLE)
        values = {
            "pulse": list(pulses),
            "minor": [cycle // MINOR_CYCLE for cycle in self._revolution],
            **{name: [int(pulse in high) for pulse in pulses] for name, high in STROBES.items()},
        }
        return {
            name: Register(getattr(self.time, name), Role.DERIVED, by_pulse=by_pulse)
            for name, by_pulse in values.items()
        }

    def elaborate(self, platform: object) -> Module:
        m = Module()
        time = self.time
        m.d.sync += time.pulse.eq(time.pulse + 1)
        with m.If(time.idle_3):
            m.d.sync += [time.pulse.eq(0), time.minor.eq(time.minor + 1)]

        # Strobes are registers, decoded a pulse early; most just follow another.
        for name, pulses in STROBES.items():
            early = during(time, [(pulse - 1) % MINOR_CYCLE for pulse in pulses])
            m.d.sync += getattr(time, name).eq(early)
        return m
