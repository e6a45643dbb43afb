"""Runs one macro of the library on many arguments, and measures it."""

from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np

from seac.sim.engines import create_machine
from seac.sim.paper import typed
from seac.sim.words import from_int, to_int
from seac.tools.asm import assemble_text

ONE = 2**42
MOST = 2**44 - 1

# `a` and `b` are read before each call, and `r` and `s` are printed after it. They are doubles, of
# which a single word is the first half.
DRIVER = """
        .relocatable
        .include "library.seac"
again:  in      wire, 1, a
        in      wire, 1, a + 1
        in      wire, 1, b
        in      wire, 1, b + 1
        {call}
after:  out     wire, 1, r
        out     wire, 1, r + 1
        out     wire, 1, s, again
a:      .space  2
b:      .space  2
r:      .space  2
s:      .int    0
        {data}
"""


class Outcome(NamedTuple):
    results: list[tuple[int, int, int]]  # r, r + 1 and s, for each call
    paper: str
    overflow: bool
    microseconds: float  # for a call, on average

    @property
    def singles(self):
        return [high for high, _, _ in self.results]

    @property
    def doubles(self):
        for high, low, _ in self.results:
            assert abs(low) < ONE and high * low >= 0, "not a proper double"
        return [high * ONE + low for high, low, _ in self.results]


@cache
def driver(call, data="", optimize=True):
    program = assemble_text(DRIVER.format(call=call, data=data), optimize=optimize)
    assert not program.note
    return program


def run(call, cases, *, data="", doubles=False):
    """Each case is `(a,)` or `(a, b)` in last places, and then any words that the call reads."""
    program = driver(call, data)
    machine = create_machine(program.image, "fast")
    for case in cases:
        for value in (*case, 0, 0)[:2]:
            machine.feed(map(from_int, halves(value) if doubles else (value, 0)))
        machine.feed(case[2:])
    logs = []
    stop = machine.run(max_orders=20_000 * len(cases), log=lambda log: logs.append(log.copy()))
    assert (stop, machine.next) == ("input", program.address("again"))
    log = np.concatenate(logs)
    own = [at for at, line in program.lines.items() if " wire, " in line.text]
    spent = np.diff(log["cycles"], prepend=0)[~np.isin(log["address"], own)].sum()
    numbers = [to_int(word) for unit, word in machine.output if unit not in machine.text_units]
    results = list(zip(numbers[0::3], numbers[1::3], numbers[2::3], strict=True))
    assert len(results) == len(cases)
    paper = typed(machine.output, machine.text_units)
    return Outcome(results, paper, machine.overflow, spent / len(cases))


def halves(units):
    high, low = divmod(abs(units), ONE)
    return (-high, -low) if units < 0 else (high, low)


def numbers(low, high, count=2_000, seed=0):
    """Both ends, the neighbours of every power of two, and random numbers of every length."""
    chance, bits = Random(seed), max(abs(low), high).bit_length()
    signs = (1, -1)
    edges = [sign * (2**n + off) for n, off, sign in product(range(bits + 1), (-1, 0, 1), signs)]
    even = [chance.randint(low, high) for _ in range(count)]
    short = [chance.randint(low, high) >> chance.randrange(bits) for _ in range(count)]
    return [each for each in (low, high, *edges, *even, *short) if low <= each <= high]


def pairs(most, count=2_000):
    """Random pairs within ±most, and the extreme values crossed with each other."""
    firsts, seconds = (numbers(-most, most, count, seed) for seed in (1, 2))
    Random(3).shuffle(seconds)
    sizes = (0, 1, 2, 3, ONE // 2, ONE - 1, ONE, ONE + 1, most // 4, most // 2, most - 1, most)
    extremes = [sign * size for size in sizes if size <= most for sign in (1, -1)]
    return [*zip(firsts, seconds, strict=True), *product(extremes, extremes)]


def decimal_text(value, places):
    """A fraction, rounded half away from zero."""
    units = int(abs(value) * 10**places + Fraction(1, 2))
    whole, rest = divmod(units, 10**places)
    return f"{'-' * (value < 0)}{whole}" + (f".{rest:0{places}}" if places else "")
