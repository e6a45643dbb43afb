"""A sweep's measurements, and the best trade-offs among them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from seac.hdl.isa import PULSES_PER_SECOND, SEAC, Model
from seac.sim.observer import Stop

GAME, PRIME, PROGRAM = "game", "prime", "program"
_UNITS = {"hours": 3600, "min": 60, "s": 1, "ms": 1e-3}  # in seconds


@dataclass(frozen=True)
class Size:
    """What a model takes on a board."""

    logic_cells: int
    ram_blocks: int
    fmax_mhz: float | None  # None if it does not fit
    shortage: str = ""  # what the board has too little of


@dataclass(frozen=True)
class ModelRow:
    model: Model
    cycles: Mapping[str, int]  # for each workload
    size: Size | None = None

    @property
    def parts(self) -> int:
        """The delay lines and the multiplier's adders: all that the models differ in."""
        return self.model.lines + self.model.multiplier_digits

    @property
    def cost(self) -> int:
        return self.size.logic_cells if self.size else self.parts

    @property
    def fits(self) -> bool:
        return not (self.size and self.size.shortage)


@dataclass(frozen=True)
class Sweep:
    rows: Sequence[ModelRow]  # SEAC's is always among them
    titles: Mapping[str, str]  # of the workloads
    stop: Stop | None = None  # of the user's program

    @property
    def seac(self) -> ModelRow:
        return next(row for row in self.rows if row.model == SEAC)

    @property
    def cost_name(self) -> str:
        return "logic cells" if self.seac.size else "delay lines and adders"

    def unit(self, workload: str) -> str:
        """One unit of time for all the models, so that they can be compared at a glance."""
        seconds = self.seac.cycles[workload] / PULSES_PER_SECOND
        return next((name for name, size in _UNITS.items() if seconds >= 2 * size), "ms")

    def time(self, row: ModelRow, workload: str) -> float:
        """In that unit."""
        return row.cycles[workload] / PULSES_PER_SECOND / _UNITS[self.unit(workload)]

    def speed(self, row: ModelRow, workload: str) -> float:
        """As a multiple of SEAC's."""
        return self.seac.cycles[workload] / row.cycles[workload]

    def best(self, workload: str) -> list[ModelRow]:
        """The models that no other beats in both time and cost, the cheapest first."""
        best: list[ModelRow] = []
        for row in sorted(self.rows, key=lambda row: (row.cost, row.cycles[workload])):
            if row.fits and (not best or row.cycles[workload] < best[-1].cycles[workload]):
                best.append(row)
        return best

    def record(self, row: ModelRow) -> dict[str, object]:
        """The row as `seac sweep --json` prints it."""
        return {
            "model": str(row.model),
            **asdict(row.model),
            "parts": row.parts,
            "cycles": dict(row.cycles),
            "speed": {workload: self.speed(row, workload) for workload in self.titles},
            "best_for": [workload for workload in self.titles if row in self.best(workload)],
            **({"stop": self.stop} if self.stop else {}),
            **({"fits": row.fits, **asdict(row.size)} if row.size else {}),
        }
