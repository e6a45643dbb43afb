"""docs/library.md gives each macro's words and time as they are measured here."""

import re
from random import Random

import pytest
from library_page import ENTRIES
from library_rig import ONE, driver, run

from seac.sim.paper import words_of
from seac.tools.asm import firmware_file

CHANCE = Random(0)


def between(*ranges):
    return [[CHANCE.randint(*each) for each in ranges] for _ in range(200)]


def tape(text):
    return [(0, 0, *words_of(text))] * 20


WHOLE = between((0, 10**6), (1, 1000))
FRACTION = between((-4 * ONE + 1, 4 * ONE - 1))
POSITIVE = between((ONE // 50, 4 * ONE - 1))
DOUBLES = between((-(ONE**2), ONE**2), (ONE**2 // 2, 2 * ONE**2))
TABLE = "table: .space 10"
ROUTINE = ".routine nothing\nentry:\nreturn\n.endroutine"

# A typical call of each macro, with its arguments.
CALLS = {
    "call": ("call nothing", WHOLE),
    "copy": ("copy a, r", WHOLE),
    "loop": ("loop a, b, after", WHOLE),
    "count_down": ("count_down a, after", WHOLE),
    "if_zero": ("if_zero a, after", WHOLE),
    "if_equal": ("if_equal a, b, after", WHOLE),
    "load": ("load table, a, r", between((0, 9))),
    "store": ("store b, table, a", between((0, 9))),
    "shift_left": ("shift_left a, 3, r", WHOLE),
    "shift_right": ("shift_right a, 3, r", WHOLE),
    "divide": ("divide a, b, r, s", WHOLE),
    "multiply_mod": ("multiply_mod a, b, #10 ** 7, r", WHOLE),
    "sqrt_int": ("sqrt_int a, r", WHOLE),
    "sqrt": ("sqrt a, r", POSITIVE),
    "exp": ("exp a, r", between((-4 * ONE + 1, ONE))),
    "log": ("log a, r", POSITIVE),
    "sin": ("sin a, r", FRACTION),
    "cos": ("cos a, r", FRACTION),
    "polynomial": ("polynomial table, 10, a, r", FRACTION),
    "dadd": ("dadd a, b, r", DOUBLES),
    "dsub": ("dsub a, b, r", DOUBLES),
    "dmul": ("dmul a, b, r", DOUBLES),
    "ddiv": ("ddiv a, b, r", DOUBLES),
    "dcmp": ("dcmp a, b, after", DOUBLES),
    "type": ('type "Hello, world"', WHOLE),
    "print_int": ("print_int a", WHOLE),
    "print_digits": ("print_digits a, 10", WHOLE),
    "print_decimal": ("print_decimal a, 2", WHOLE),
    "print_fixed": ("print_fixed a, 10", POSITIVE),
    "print_double": ("print_double a, 20", DOUBLES),
    "read_character": ("read_character r", tape("a")),
    "read_int": ("read_int r", tape("12345 ")),
    "read_decimal": ("read_decimal r, 2", tape("12.34 ")),
    "read_fixed": ("read_fixed r", tape("1.234567890 ")),
}
DESCRIBED_IN_THE_TEXT = {"return", "halt", "newline", "type_word", "double", "dcopy", "widen"}
INTERNAL = {"copy_sign", "collect", "flush", "print_layout", "times_ten", "cross", "finish_digit"}


def measure(name):
    """The words of a first use and of a second, and the microseconds of one."""
    call, cases = CALLS[name]
    data = f"{TABLE}\n{ROUTINE}"
    none, once, twice = (len(driver(f"{call}\n" * n, data, False).lines) for n in range(3))
    outcome = run(call, cases, data=data, doubles=cases is DOUBLES)
    return once - none, twice - once, outcome.microseconds


def test_the_page_has_every_macro():
    files = re.findall(r'\.include "(.*)"', firmware_file("library.seac").read_text("utf-8"))
    source = "".join(firmware_file(name).read_text("utf-8") for name in files)
    macros = set(re.findall(r"\.macro +(\w+)", source))
    assert ENTRIES.keys() == CALLS.keys() == macros - DESCRIBED_IN_THE_TEXT - INTERNAL


@pytest.mark.slow
@pytest.mark.parametrize("name", CALLS)
def test_words_and_times(name):
    first, further, microseconds = measure(name)
    entry = ENTRIES[name]
    assert entry.words == f"{first}/{further}"
    # The page rounds to two figures, and a change of placement may add a wait or save one.
    milliseconds = float(entry.milliseconds.replace(",", ""))
    assert microseconds / 1000 == pytest.approx(milliseconds, rel=0.1, abs=0.4)
