"""Numbers from a caller, as plain ones or as an error that states the range.

Python's and numpy's numbers will do, and so will text such as "0.25" or "1/16".
"""

from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

from seac.sim.errors import SeacError


def check_number(what: str, value: object, low: float, high: float) -> float:
    number = as_number(value)
    if number is not None and low <= number <= high:
        return float(number)
    raise _outside(f"{what} must be{' a number' if number is None else ''}", value, low, high)


def check_whole(what: str, value: object, low: int, high: int) -> int:
    """A float will do if it has no fraction, as 1e6 has none."""
    number = as_number(value)
    if number is not None and low <= number <= high and not number % 1:
        return int(number)
    raise _outside(f"{what} must be a whole number", value, low, high)


def as_number(value: object) -> Any:
    """The real number that `value` is or spells, or else None."""
    if not isinstance(value, str | Decimal):
        return value if isinstance(value, Real) else None
    with suppress(ValueError):
        return int(str(value))  # a float would lose the last digits of a seed
    numerator, slash, denominator = str(value).partition("/")
    with suppress(ValueError, ZeroDivisionError):
        return float(numerator) / (float(denominator) if slash else 1)
    return None


def _outside(demand: str, value: object, low: float, high: float) -> SeacError:
    shown = str(value) if isinstance(value, Real) else repr(value)
    shown = f"{value:.15g}" if isinstance(value, float) else shown
    return SeacError(f"{demand} from {low:,} to {high:,}, not {shown[:40]}")
