"""Numbers from a caller, numpy's included, as plain ones or as an error that gives the range."""

from numbers import Real

from seac.sim.errors import SeacError


def check_number(what: str, value: object, low: float, high: float) -> float:
    if isinstance(value, Real) and not value < low and value <= high:
        return float(value)
    raise _outside(f"{what} must be", value, low, high)


def check_whole(what: str, value: object, low: int, high: int) -> int:
    """A float will do if it has no fraction, as 1e6 has none."""
    if isinstance(value, Real) and not value < low and value <= high and not value % 1:
        return int(value)  # type: ignore[call-overload, no-any-return]
    raise _outside(f"{what} must be a whole number", value, low, high)


def _outside(demand: str, value: object, low: float, high: float) -> SeacError:
    shown = f"{value:.15g}" if isinstance(value, float) else repr(value)
    return SeacError(f"{demand} from {low:,} to {high:,}, not {shown}")
