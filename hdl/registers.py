"""How a unit names its registers. Snapshots, the debugger and the compiler's hints read these.

Users keep snapshots, so a saved register keeps its name and its meaning from release to release.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple


class Role(Enum):
    SAVED = auto()  # matters only in the middle of an order
    LASTING = auto()  # outlives an order, and has a field of its name in a snapshot
    WEAR = auto()  # the state of fallible tubes
    DERIVED = auto()  # follows from the count of pulses, the memory or the settings


class Register(NamedTuple):
    """A register that steers its unit is marked `steady`, or else named in `Control.steering`."""

    value: Any  # a signal, several joined, or a memory
    role: Role = Role.SAVED
    steady: int | None = None  # what it holds as any minor cycle of a running program begins
    by_pulse: Sequence[int] = ()  # what it holds at each pulse from power-up, over and over
    names: type[Enum] | None = None  # of its values


Registers = dict[str, Register]
