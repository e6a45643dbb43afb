"""What a design can tell the compiler about itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from seac.sim.netlist.circuit import UnsupportedDesignError

MAX_PERIOD = 1024

Setting = tuple[Any, int]  # a register, or a slice of one, and a value for it


@dataclass(frozen=True)
class Hints:
    """Where the design spends its time. Hints change the speed and never the result.

    Whenever the registers in `anchor` and in one of `cases` have their values, the next `period`
    clocks are run by code made for those values. The first case that fits is taken.
    """

    period: int
    anchor: Sequence[Setting]
    cases: Sequence[Sequence[Setting]]

    def __post_init__(self) -> None:
        if self.period not in range(1, MAX_PERIOD + 1):
            raise UnsupportedDesignError(
                f"a hint's period must be 1 to {MAX_PERIOD} clocks, not {self.period!r}"
            )
