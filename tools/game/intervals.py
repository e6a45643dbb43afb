"""Shares with 95% intervals."""

from math import sqrt
from typing import NamedTuple

Z = 1.96  # standard deviations that hold 95%
_LEAST_FREEDOM = 2


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def as_percentages(self, digits: int = 1) -> str:
        return "{} ({}–{})".format(*(f"{100 * each:.{digits}f}" for each in self))


def wilson(successes: int, count: int) -> Estimate:
    centre = (successes + Z**2 / 2) / (count + Z**2)
    margin = Z * sqrt(successes * (count - successes) / count + Z**2 / 4) / (count + Z**2)
    share = successes / count
    return _share(share, min(centre - margin, share), max(centre + margin, share))


def student(share: float, error: float, freedom: int) -> Estimate:
    """For a share whose standard error was measured with that many degrees of freedom."""
    if freedom < _LEAST_FREEDOM:
        return Estimate(share, 0.0, 1.0)
    factor = Z + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3  # Cornish and Fisher
    return _share(share, share - factor * error, share + factor * error)


def _share(value: float, low: float, high: float) -> Estimate:
    return Estimate(value, max(low, 0.0), min(high, 1.0))
