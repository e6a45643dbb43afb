"""Times and counts as people read them."""

from seac.hdl.isa import PULSES_PER_SECOND

_UNITS = (("days", 86_400, 2), ("hours", 3_600, 2), ("min", 60, 2), ("s", 1, 1), ("ms", 1e-3, 1))


def format_seconds(seconds: float) -> str:
    for name, size, least in _UNITS:
        if seconds >= size * least:
            return f"{seconds / size:,.1f} {name}"
    return f"{seconds * 1e6:,.0f} µs"


def format_cycles(cycles: float) -> str:
    """How long that many pulses took in 1954."""
    return format_seconds(cycles / PULSES_PER_SECOND)


def format_count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
