import operator
from fractions import Fraction

import pytest
from library_page import check_error
from library_rig import ONE, decimal_text, numbers, pairs, run

UNIT = ONE**2
MOST = 4 * UNIT - 1
# A quotient must keep clear of 4, since the first guess at it is made from the high words alone.
LIMITS = {"dadd": MOST, "dsub": MOST, "dmul": MOST, "ddiv": 4 * UNIT - 16 * ONE}
EXACT = {
    "dadd": operator.add,
    "dsub": operator.sub,
    "dmul": lambda a, b: Fraction(a * b, UNIT),
    "ddiv": lambda a, b: Fraction(a * UNIT, b) if b else 2 * MOST,
}


@pytest.mark.parametrize("name", EXACT)
def test_arithmetic_is_as_accurate_as_the_page_says(name):
    cases = [case for case in pairs(MOST) if abs(EXACT[name](*case)) <= LIMITS[name]]
    outcome = run(f"{name} a, b, r", cases, doubles=True)
    results = zip(cases, outcome.doubles, strict=True)
    check_error(name, [got - EXACT[name](*case) for case, got in results])
    assert not outcome.overflow


@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        ("dadd", MOST, 1),
        ("dsub", -MOST, 1),
        ("dmul", 2 * UNIT, -2 * UNIT),
        ("ddiv", UNIT, 0),
        ("ddiv", 0, 0),
        ("ddiv", UNIT, 1),
        ("ddiv", 3 * UNIT, UNIT // 2),
    ],
)
def test_a_result_that_does_not_fit_lights_the_lamp(name, a, b):
    assert run(f"{name} a, b, r", [(a, b)], doubles=True).overflow


def test_the_result_may_replace_an_operand():
    call = "dmul a, a, a\ndadd a, a, a\nddiv b, a, b\ndsub b, a, a\ndcopy a, r"
    assert run(call, [(UNIT // 2, UNIT)], doubles=True).doubles == [3 * UNIT // 2]


def test_comparison():
    cases = pairs(MOST, 300)
    outcome = run("copy #1, r\ndcmp a, b, after\ncopy #0, r", cases, doubles=True)
    assert outcome.singles == [a < b for a, b in cases]


def test_constants_are_the_nearest_doubles():
    data = "third: double -1/3\ntiny: double 1e-20"
    outcome = run("dadd third, tiny, r", [()], data=data)
    assert outcome.doubles == [round(Fraction(-UNIT, 3)) + round(Fraction(UNIT, 10**20))]


@pytest.mark.parametrize("places", [1, 20, 24])
def test_printing_is_rounded(places):
    values = numbers(-MOST, MOST, 150)
    outcome = run(f"print_double a, {places}\nnewline", [(x,) for x in values], doubles=True)
    for x, line in zip(values, outcome.paper.splitlines(), strict=True):
        # The half that rounds it is itself a double, so a near tie may go either way.
        assert line in {
            decimal_text(Fraction(x + off * (x != 0), UNIT), places) for off in (-1, 0, 1)
        }
        assert line.startswith("-") == (x < 0)
    assert not outcome.overflow
