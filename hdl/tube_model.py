"""The constants of fallible Williams tubes. Plain Python, like isa.py."""

from dataclasses import dataclass
from numbers import Real

from seac.hdl.errors import SeacError
from seac.hdl.isa import MINOR_CYCLE, PULSES_PER_SECOND

RASTER_WIDTH = 32  # spots in a row of the raster (our convention)
MAX_HOLD_SECONDS = 3600
MAX_READ_AROUND = 60_000


@dataclass(frozen=True)
class TubeModel:
    """How the tubes fail. docs/machine.md grades the defaults."""

    hold: float = 0.2  # seconds for which a spot keeps its charge
    read_around: int = 64  # accesses to its neighbours that a spot stands between regenerations
    regenerate: bool = True  # whether the free slots sweep the raster

    def __post_init__(self) -> None:
        if not isinstance(self.hold, Real) or not 0 < float(self.hold) <= MAX_HOLD_SECONDS:
            raise SeacError(
                f"the tubes' hold must be above 0 and at most {MAX_HOLD_SECONDS} seconds, "
                f"not {self.hold!r:.40}"
            )
        if self.read_around not in range(MAX_READ_AROUND + 1):
            raise SeacError(
                f"the read-around ratio must be 0 to {MAX_READ_AROUND}, "
                f"not {self.read_around!r:.40}"
            )
        # numpy's numbers and fractions could not be saved in a snapshot.
        object.__setattr__(self, "hold", float(self.hold))
        object.__setattr__(self, "read_around", int(self.read_around))

    @property
    def hold_minor_cycles(self) -> int:
        return max(1, round(self.hold * PULSES_PER_SECOND / MINOR_CYCLE))
