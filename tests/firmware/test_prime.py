from math import isqrt

import pytest
from loops import run_image

from seac.sim.words import from_int, to_int
from seac.tools.asm import assemble, firmware_file


@pytest.fixture(scope="module")
def least_factor():
    program = assemble(firmware_file("prime.seac"))

    def run(number):
        stop, machine = run_image(program.patched({"number": from_int(number)}), max_orders=10**7)
        assert stop == "halt" and not machine.overflow
        return to_int(machine.output[0].word)

    return run


def test_small_numbers(least_factor):
    for number in range(2, 1000):
        factors = (d for d in range(2, isqrt(number) + 1) if number % d == 0)
        assert least_factor(number) == next(factors, number)


@pytest.mark.parametrize(
    ("number", "factor"),
    [
        (99_999_999_977, 99_999_999_977),
        (316_223 * 316_241, 316_223),
        (1_482_907**2, 1_482_907),
        (2**41 - 1, 13_367),
        (2**41, 2),
    ],
)
def test_large_numbers(least_factor, number, factor):
    assert least_factor(number) == factor
