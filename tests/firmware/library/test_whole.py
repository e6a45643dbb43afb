from fractions import Fraction
from random import Random

import pytest
from library_rig import MOST, numbers, pairs, run

from seac.tools.asm import AssemblyError


def test_division_is_exact():
    cases = [(n, d) for n, d in pairs(MOST) if d]
    outcome = run("divide a, b, r, s", cases)
    for (n, d), (quotient, _, remainder) in zip(cases, outcome.results, strict=True):
        assert quotient == int(Fraction(n, d)) and remainder == n - quotient * d, (n, d)
    assert not outcome.overflow


@pytest.mark.parametrize("n", [0, 5, -MOST])
def test_division_by_zero_lights_the_lamp_and_returns(n):
    assert run("divide a, b, r, s", [(n, 0)]).overflow


@pytest.mark.parametrize("places", [0, 1, 17, 42])
def test_shifts(places):
    values = numbers(-MOST, MOST, 200)
    right = run(f"shift_right a, {places}, r", [(x,) for x in values])
    assert right.singles == [int(Fraction(x, 2**places)) for x in values]
    fitting = [x for x in values if abs(x) << places <= MOST]
    left = run(f"shift_left a, {places}, r", [(x,) for x in fitting])
    assert left.singles == [x << places for x in fitting]
    assert not left.overflow and not right.overflow


def test_a_shift_that_loses_a_digit_lights_the_lamp():
    assert run("shift_left a, 17, r", [(2**27,)]).overflow


def test_a_shift_that_is_too_long_is_a_mistake():
    with pytest.raises(AssemblyError, match="0 to 42 places"):
        run("shift_left a, 43, r", [(1,)])


def test_modular_products_are_exact():
    chance = Random(0)
    cases = [
        (a, b, m << 1)
        for m in numbers(1, 2**41, 500)
        for a, b in [(m - 1, m - 1), (0, m - 1), (chance.randrange(m), chance.randrange(m))]
    ]
    outcome = run("in wire, 1, s\nmultiply_mod a, b, s, r", cases)
    assert outcome.singles == [a * b % (m >> 1) for a, b, m in cases]
    assert not outcome.overflow
