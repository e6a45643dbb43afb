import re
from fractions import Fraction
from math import prod

import mpmath
import pytest
from library_rig import decimal_text
from loops import run_image

from seac.sim.paper import typed
from seac.sim.words import from_int
from seac.tools.asm import AssemblyError, assemble, firmware_file


def paper(name, **parameters):
    program = assemble(firmware_file(f"{name}.seac"), parameters=parameters)
    stop, machine = run_image(program.image, max_orders=10**9)
    assert stop == "halt" and not machine.overflow and not program.note
    return typed(machine.output, machine.text_units)


def rows(name, **parameters):
    """The lines of the paper that hold only numbers."""
    lines = paper(name, **parameters).splitlines()
    return [line.split() for line in lines if re.fullmatch(r"[\d. -]+", line)]


def close_to(text, exact):
    """Within a rounding of ten places, and a little for the arithmetic."""
    return abs(mpmath.mpf(text) - exact) < 0.53e-10


def test_hello():
    assert paper("hello") == "Hello from SEAC, at the National Bureau of Standards.\n"


def test_squares():
    assert rows("squares", last=1100) == [[str(n**k) for k in (1, 2, 3)] for n in range(1, 1101)]


def test_roots():
    table = rows("roots", last=255)
    assert [int(n) for n, _ in table] == list(range(1, 256))
    assert all(close_to(root, mpmath.sqrt(n)) for n, root in table)


def test_sines():
    table = rows("sines", step=1)
    assert [int(row[0]) for row in table] == list(range(91))
    for degrees, sine, cosine in table:
        angle = mpmath.radians(int(degrees))
        assert close_to(sine, mpmath.sin(angle)) and close_to(cosine, mpmath.cos(angle))


def test_logarithms():
    table = rows("logarithms")
    assert [Fraction(x) * 10 for x, _ in table] == list(range(10, 100))
    assert all(close_to(logarithm, mpmath.log10(x)) for x, logarithm in table)


@pytest.mark.parametrize("places", [10, 20, 50, 240, 1000, 4000])
def test_e(places):
    with mpmath.workdps(places + 20):
        digits = str(int((mpmath.e - 2) * 10**places))
    assert "".join(paper("e", places=places).split()) == f"e=2.{digits}"


def wilson_quotients(limit):
    primes = [p for p in range(2, limit + 1) if all(p % d for d in range(2, int(p**0.5) + 1))]
    factorial, last = 1, 1
    for p in primes:
        factorial, last = factorial * prod(range(last, p)), p
        yield [str(p), str((factorial + 1) // p % p)]


@pytest.mark.parametrize("limit", [2, 3, 600, pytest.param(20_000, marks=pytest.mark.slow)])
def test_wilson(limit):
    assert rows("wilson", limit=limit) == list(wilson_quotients(limit))


def test_wilson_at_the_top_of_its_range():
    p, factorial = 999_983, 1
    for k in range(2, p):
        factorial = factorial * k % p**2
    program = assemble(firmware_file("wilson.seac"), parameters={"limit": 10**6})
    _, machine = run_image(program.patched({"p": from_int(p)}), max_orders=10**8)
    last_line = typed(machine.output, machine.text_units).splitlines()[-1]
    assert last_line.split() == [str(p), str((factorial + 1) // p)] and not machine.overflow


def check_gauss(n):
    """Each value is the true one, rounded."""
    table = rows("gauss", n=n)
    assert len(table) == n // 2 and table == sorted(table) and len(dict(table)) == len(table)
    with mpmath.workdps(40):
        for row in table:
            x = mpmath.findroot(lambda x: mpmath.legendre(n, x), (row[0], row[0] + "1"))
            weight = 2 * (1 - x**2) / (n * mpmath.legendre(n - 1, x)) ** 2
            assert row == [decimal_text(Fraction(str(each)), 20) for each in (x, weight)]


@pytest.mark.parametrize("n", [4, 20, 96])
def test_gauss(n):
    check_gauss(n)


@pytest.mark.slow
@pytest.mark.parametrize("n", range(6, 96, 2))
def test_gauss_of_every_order(n):
    check_gauss(n)


def test_the_weight_of_order_2_is_typed_as_a_fraction_like_the_rest():
    assert rows("gauss", n=2) == [["0.57735026918962576451", "0." + "9" * 20]]


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("gauss", {"n": 21}),
        ("gauss", {"n": 98}),
        ("gauss", {"n": 0}),
        ("wilson", {"limit": 1}),
        ("e", {"places": 25}),
        ("roots", {"last": 256}),
    ],
)
def test_a_parameter_out_of_range_is_refused(name, parameters):
    with pytest.raises(AssemblyError, match="must be"):
        paper(name, **parameters)
