"""Phase-locked loops, to clock the design faster than the board's oscillator.

Only whole megahertz are of use, since a pulse is a whole number of clocks. Neither loop divides
its input: both phase detectors need 10 MHz, which leaves a usual oscillator no room for that.
"""

from bisect import bisect
from typing import Any, Protocol

from amaranth import Instance, Module, Signal
from amaranth.lib import io

LEAST_INPUT_MHZ = 10

Dividers = tuple[int, int]  # the loop's own oscillator over its input, and over its output


class Pll(Protocol):
    def choices(self, pin_mhz: int) -> dict[int, Dividers]:
        """The clocks that it can make, in MHz."""

    def build(self, pin: Any, pin_mhz: int, mhz: int, clock: Signal, locked: Signal) -> Any: ...


class Ice40PadPll:
    """For an oscillator on the PLL's own pad."""

    _FILTER_STEPS_MHZ = (17, 26, 44, 66, 101)

    def choices(self, pin_mhz: int) -> dict[int, Dividers]:
        return {
            inside // divisor: (inside // pin_mhz, divisor)
            for inside in _multiples(pin_mhz, 533, 1066)
            for divisor in (2, 4, 8, 16, 32, 64)
            if LEAST_INPUT_MHZ <= pin_mhz <= 133
            and inside % divisor == 0
            and 16 <= inside // divisor <= 275
        }

    def build(self, pin: Any, pin_mhz: int, mhz: int, clock: Signal, locked: Signal) -> Instance:
        factor, divisor = self.choices(pin_mhz)[mhz]
        return Instance(
            "SB_PLL40_PAD",
            p_FEEDBACK_PATH="SIMPLE",
            p_DIVR=0,
            p_DIVF=factor - 1,
            p_DIVQ=divisor.bit_length() - 1,
            p_FILTER_RANGE=1 + bisect(self._FILTER_STEPS_MHZ, pin_mhz),
            i_PACKAGEPIN=pin.io,
            i_RESETB=1,
            i_BYPASS=0,
            o_PLLOUTGLOBAL=clock,
            o_LOCK=locked,
        )


class Ecp5Pll:
    """One output closes the loop at the input's frequency, and a second is the clock."""

    def choices(self, pin_mhz: int) -> dict[int, Dividers]:
        # The last wins, and the loop's own oscillator is best in the middle of its range.
        insides = sorted(_multiples(pin_mhz, 400, 800), key=lambda mhz: -abs(mhz - 600))
        return {
            inside // divisor: (inside // pin_mhz, divisor)
            for inside in insides
            for divisor in range(2, inside // LEAST_INPUT_MHZ + 1)
            if LEAST_INPUT_MHZ <= pin_mhz <= 400 and inside % divisor == 0
        }

    def build(self, pin: Any, pin_mhz: int, mhz: int, clock: Signal, locked: Signal) -> Module:
        factor, divisor = self.choices(pin_mhz)[mhz]
        m = Module()
        feedback = Signal()
        m.submodules.buffer = buffer = io.Buffer("i", pin)
        m.submodules.loop = Instance(
            "EHXPLLL",
            a_ICP_CURRENT="12",
            a_LPF_RESISTOR="8",
            a_MFG_ENABLE_FILTEROPAMP="1",
            a_MFG_GMCREF_SEL="2",
            p_CLKI_DIV=1,
            p_CLKFB_DIV=1,
            p_FEEDBK_PATH="CLKOP",
            p_CLKOP_ENABLE="ENABLED",
            p_CLKOP_DIV=factor,
            p_CLKOP_CPHASE=factor - 1,
            p_CLKOS_ENABLE="ENABLED",
            p_CLKOS_DIV=divisor,
            p_CLKOS_CPHASE=divisor - 1,
            i_CLKI=buffer.i,
            i_CLKFB=feedback,
            i_RST=0,
            i_STDBY=0,
            o_CLKOP=feedback,
            o_CLKOS=clock,
            o_LOCK=locked,
        )
        return m


def _multiples(step: int, least: int, most: int) -> range:
    return range(least + -least % step, most + 1, step)
