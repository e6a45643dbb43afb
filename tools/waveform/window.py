"""The stretch of a run that a waveform covers."""

from dataclasses import dataclass

from seac.sim.errors import SeacError
from seac.sim.observer import NO_LIMIT
from seac.tools.common.ranges import check_whole

MAX_HISTORY = 1_000_000  # pulses, which wait in memory for the trigger

_COUNTED_OPENINGS = ("from_label", "from_store", "from_value", "from_overflow")
_OPENINGS = ("from_cycle", "from_trial", *_COUNTED_OPENINGS)
_RANGES = {
    **dict.fromkeys(("from_cycle", "to_cycle"), (0, NO_LIMIT)),
    **dict.fromkeys(("from_trial", "occurrence", "for_cycles", "for_orders"), (1, NO_LIMIT)),
    "history": (0, MAX_HISTORY),
}


@dataclass(frozen=True)
class Window:
    """It opens in one way at most, and closes at the first of its ends. Empty: the whole run."""

    from_cycle: int | None = None
    from_label: str | int | None = None  # with the order that stands there
    from_store: str | int | None = None  # with an order that stores there
    from_trial: int | None = None
    occurrence: int | None = None  # which such order or moment, from 1
    to_cycle: int | None = None  # the first pulse left out
    for_cycles: int | None = None
    for_orders: int | None = None
    from_value: str | None = None  # a condition on words, or on signals
    from_overflow: bool = False  # with an order that overflows
    history: int | None = None  # pulses before it opens that are shown too

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, check_whole(name, value, least, most))
        openings = [name for name in _OPENINGS if self._has(name)]
        if len(openings) > 1:
            raise SeacError(f"a window opens in one way: give {openings[0]} or {openings[1]}")
        if self.occurrence and not set(openings).intersection(_COUNTED_OPENINGS):
            raise SeacError(f"occurrence goes with one of {', '.join(_COUNTED_OPENINGS)}")
        if self.history and not openings:
            raise SeacError(f"history goes with one of {', '.join(_OPENINGS)}")
        if self.to_cycle is not None and self.to_cycle <= (self.from_cycle or 0):
            raise SeacError(
                f"the window is empty: to_cycle must be above {self.from_cycle or 0}, "
                "where it opens"
            )

    @property
    def has_end(self) -> bool:
        return any((self.to_cycle, self.for_cycles, self.for_orders))

    def _has(self, name: str) -> bool:
        value = getattr(self, name)
        return value is not None and value is not False
