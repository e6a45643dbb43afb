"""Every setting that either PLL can be given, against the limits in its data sheet."""

from fractions import Fraction

import pytest
from amaranth import IOPort, Signal
from amaranth.hdl import Fragment, Instance
from amaranth.lib import io

from seac.hdl.boards.pll import Ecp5Pll, Ice40PadPll

OSCILLATORS = [8, 10, 12, 16, 25, 27, 48, 100]


def settings(pll, pin_mhz):
    """Each clock on offer, with the parameters that its cell gets."""
    for mhz in pll.choices(pin_mhz):
        built = pll.build(
            io.SingleEndedPort(IOPort(1, name="pin")), pin_mhz, mhz, Signal(), Signal()
        )
        if not isinstance(built, Instance):
            built = Fragment.get(built, None).find_subfragment("loop")
        yield mhz, built.parameters


@pytest.mark.parametrize("pin_mhz", OSCILLATORS)
def test_the_ice40s(pin_mhz):
    for mhz, given in settings(Ice40PadPll(), pin_mhz):
        detector = Fraction(pin_mhz, given["DIVR"] + 1)
        inside = detector * (given["DIVF"] + 1)
        assert 10 <= detector <= 133 and 533 <= inside <= 1066 and 16 <= mhz <= 275
        assert inside / 2 ** given["DIVQ"] == mhz
        assert given["DIVF"] < 128 and 1 <= given["DIVQ"] <= 6
        assert given["FILTER_RANGE"] == {25: 2, 27: 3, 48: 4, 100: 5}.get(pin_mhz, 1)


@pytest.mark.parametrize("pin_mhz", [8, 12, 25, 100])
def test_the_ecp5s(pin_mhz):
    for mhz, given in settings(Ecp5Pll(), pin_mhz):
        detector = Fraction(pin_mhz, given["CLKI_DIV"])
        inside = detector * given["CLKFB_DIV"] * given[f"{given['FEEDBK_PATH']}_DIV"]
        assert 10 <= detector <= 400 and 400 <= inside <= 800 and 3.125 <= mhz <= 400
        assert inside / given["CLKOS_DIV"] == mhz
        assert max(given["CLKOP_DIV"], given["CLKOS_DIV"]) <= 128


def test_the_usual_clocks_are_on_offer():
    assert {24, 30, 36} <= Ice40PadPll().choices(12).keys()
    assert set(range(10, 161, 5)) <= Ecp5Pll().choices(25).keys()
