"""Published times, in microseconds, and digits. Grade D is documented, and R only recalled."""

from collections.abc import Mapping
from typing import NamedTuple

from seac.hdl.isa import LONG_OPS, TRANSFER_OPS, Op, Unit
from seac.tools.asm import Memory


class Published(NamedTuple):
    microseconds: float
    grade: str
    source: str


def _recalled(microseconds: float) -> Published:
    return Published(microseconds, "R", "recalled")


def _mercury(least: int, mean: int, most: int) -> dict[str, Published]:
    dyseac = "BRL survey, for DYSEAC"
    return {
        "least": Published(least, "D", dyseac),
        "mean": Published(mean, "D", "published for SEAC"),
        "most": Published(most, "D", dyseac),
    }


_MULTIPLY = _mercury(2304, 2980, 3648)
ORDERS: dict[tuple[Op, Memory], dict[str, Published]] = {
    (Op.ADD, Memory.MERCURY): _mercury(192, 864, 1536),
    (Op.MUL, Memory.MERCURY): _MULTIPLY,
    (Op.DIV, Memory.MERCURY): _MULTIPLY,
    (Op.CMP, Memory.MERCURY): {
        "least": _recalled(200),
        "mean": _recalled(700),
        "most": _recalled(1200),
    },
    (Op.ADD, Memory.WILLIAMS): {"mean": _recalled(240)},
    (Op.MUL, Memory.WILLIAMS): {"mean": _recalled(2350)},
}

_COCHRANE = "Cochrane, Measures for Progress"
RATES = {
    Op.ADD: ("additions a second", Published(1e6 / 1000, "D", _COCHRANE)),
    Op.MUL: ("multiplications a second", Published(1e6 / 330, "D", _COCHRANE)),
}

_CHARACTERS = 12  # of a word
UNITS = {
    Unit.TELETYPE: Published(_CHARACTERS * 1e6 / 6, "D", "6 characters a second"),
    Unit.FLEXOWRITER: Published(_CHARACTERS * 1e6 / 10, "D", "10 characters a second"),
    Unit.WIRE: Published(_CHARACTERS * 1e6 / 3500, "D", "3,500 digits a second, for DYSEAC"),
}

PRIME = _recalled(30 * 60e6)

# Abscissas and weights from later reprints of Davis and Rabinowitz's table.
GAUSS_20 = {
    "least": ("0.07652652113349733375", "0.15275338713072585070"),
    "greatest": ("0.99312859918509492479", "0.01761400713915211831"),
}
WILSON_QUOTIENTS = (1, 1, 0, 5, 1, 0, 5, 2, 8, 18, 19, 7)  # OEIS A002068
WILSON_PRIMES = (5, 13, 563)


class Contemporary(NamedTuple):
    name: str
    add: int
    multiply: int
    addresses: int  # in an instruction
    grade: str
    source: str

    def estimate(self, mix: Mapping[Op, int]) -> int:
        """Microseconds for these orders, with no input or output.

        A one-address machine also fetches an operand and stores the result or branches, which is
        counted as two more additions. A divide is counted as a multiply.
        """
        extra = 2 * self.add if self.addresses == 1 else 0
        return sum(
            count * (extra + (self.multiply if op in LONG_OPS else self.add))
            for op, count in mix.items()
            if op not in TRANSFER_OPS
        )


CONTEMPORARIES = (
    Contemporary("EDVAC", 864, 2900, 4, "D", "Wikipedia, EDVAC"),
    Contemporary("UNIVAC I", 525, 2150, 1, "R", "recalled"),
    Contemporary("ORDVAC", 72, 732, 1, "D", "Wikipedia, ORDVAC"),
    Contemporary("IBM 701", 60, 456, 1, "R", "recalled"),
    Contemporary("SWAC", 64, 384, 4, "D", "Wikipedia, SWAC"),
    Contemporary("Whirlwind I", 49, 61, 1, "R", "recalled"),
)
