"""The stretch of a run that a waveform covers."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from seac.sim.errors import SeacError
from seac.tools.asm.addresses import find_address
from seac.tools.waveform.trigger import Trigger, trial_trigger

if TYPE_CHECKING:
    from seac.tools.asm import Assembly

_OPENINGS = ("from_cycle", "from_label", "from_store", "from_trial")
_LEAST = {"from_cycle": 0, "to_cycle": 0}  # the other numbers start at 1


@dataclass(frozen=True)
class Window:
    """It opens in one way at most, and closes at the first of its ends. Empty: the whole run."""

    from_cycle: int | None = None
    from_label: str | int | None = None  # with the order that stands there
    from_store: str | int | None = None  # with an order that stores there
    from_trial: int | None = None
    occurrence: int | None = None  # which such order, from 1
    to_cycle: int | None = None  # the first pulse left out
    for_cycles: int | None = None
    for_orders: int | None = None

    def __post_init__(self) -> None:
        openings = [_option(name) for name in _OPENINGS if getattr(self, name) is not None]
        if len(openings) > 1:
            raise SeacError(f"a window opens in one way: give {openings[0]} or {openings[1]}")
        if self.occurrence is not None and self.from_label is None and self.from_store is None:
            raise SeacError("--occurrence goes with --from-label or --from-store")
        for name in {field.name for field in fields(self)} - {"from_label", "from_store"}:
            value, least = getattr(self, name), _LEAST.get(name, 1)
            if value is not None and value < least:
                raise SeacError(f"{_option(name)} must be {least} or more, not {value}")
        if self.to_cycle is not None and self.to_cycle <= (self.from_cycle or 0):
            raise SeacError(
                f"the window is empty: --to-cycle must be above {self.from_cycle or 0}, "
                "where it opens"
            )

    @property
    def has_end(self) -> bool:
        return any((self.to_cycle, self.for_cycles, self.for_orders))

    def trigger(self, assembly: "Assembly | None") -> Trigger | None:
        if self.from_trial is not None:
            return trial_trigger(assembly, self.from_trial)
        place = self.from_store if self.from_label is None else self.from_label
        if place is None:
            return None
        address = find_address(place, assembly)
        return Trigger(address, self.occurrence or 1, by_store=self.from_label is None)


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")
