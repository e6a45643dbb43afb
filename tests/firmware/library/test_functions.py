from math import isqrt

import mpmath
import pytest
from library_page import check_error
from library_rig import MOST, ONE, numbers, pairs, run


def last_places(value):
    return int(value * ONE)


DOMAINS = {
    "exp": (-MOST, last_places(mpmath.log(4)) - 1),
    "log": (last_places(mpmath.exp(-4)) + 1, MOST),
    "sin": (-MOST, MOST),
    "cos": (-MOST, MOST),
}


@pytest.mark.parametrize("name", DOMAINS)
def test_functions_are_as_accurate_as_the_page_says(name):
    values = numbers(*DOMAINS[name], 4_000)
    outcome = run(f"{name} a, r", [(x,) for x in values])
    with mpmath.workprec(80):
        exact = [getattr(mpmath, name)(mpmath.mpf(x) / ONE) * ONE for x in values]
        check_error(name, [got - true for got, true in zip(outcome.singles, exact, strict=True)])
    assert not outcome.overflow


def test_square_roots_are_cut_off_at_the_last_place():
    values = numbers(0, MOST) + [
        n * n + off for n in numbers(1, isqrt(MOST), 100) for off in (-1, 0)
    ]
    fractions, wholes = (
        run(f"{name} a, r", [(x,) for x in values]) for name in ("sqrt", "sqrt_int")
    )
    assert fractions.singles == [isqrt(x * ONE) for x in values]
    assert wholes.singles == [isqrt(x) for x in values]
    assert not fractions.overflow and not wholes.overflow
    check_error(
        "sqrt", [r - mpmath.sqrt(x * ONE) for x, r in zip(values, fractions.singles, strict=True)]
    )


@pytest.mark.parametrize(
    ("name", "x"),
    [
        ("sqrt", -1),
        ("sqrt", -MOST),
        ("exp", last_places(1.3863)),
        ("exp", MOST),
        ("log", 0),
        ("log", -ONE),
        ("log", 1),
        ("log", last_places(0.0183)),
    ],
)
def test_outside_its_range_a_function_lights_the_lamp_and_returns(name, x):
    assert run(f"{name} a, r", [(x,)]).overflow


def test_a_polynomial_loses_half_a_last_place_for_each_product():
    cases = pairs(ONE, 300)
    call, data = "polynomial table, 4, a, r", "table: .fixed 1/4, -1/2, 0, 1"
    for (x, _), got in zip(cases, run(call, cases, data=data).singles, strict=True):
        assert abs(got * 4 * ONE**2 - (x**3 - 2 * x**2 * ONE + 4 * ONE**3)) <= 3 * 2 * ONE**2
