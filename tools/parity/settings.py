"""The nets, the learners and the task."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeVar

from seac.sim.errors import SeacError
from seac.tools.common.ranges import check_whole
from seac.tools.common.units import format_count

TOLERANCE = 0.1  # an output this near its target is right
PAPER_TEST_ERROR = 0.001  # the paper's mean test errors were all below this
PAPER_RUNS = 10  # behind each of its means
PASSES = 20  # that a contrast learner makes over the training set

MAX_COUNT = 1_000_000  # of bits in a string and strings in a set: the firmware counts in 21 bits
MAX_TRIALS = 10**12

Choice = TypeVar("Choice", bound=StrEnum)


class NetShape(NamedTuple):
    title: str
    hidden_units: int
    hidden_self: bool
    output_self: bool
    paper_trials: int


class Net(StrEnum):
    A1 = "a1"
    A2 = "a2"
    A2_NO_SELF = "a2-no-self"

    @property
    def design(self) -> NetShape:
        return _DESIGNS[self]


_DESIGNS = {
    Net.A1: NetShape("A1", 1, True, True, 2906),
    Net.A2: NetShape("A2", 10, True, False, 2797),
    Net.A2_NO_SELF: NetShape("A2 without self-connections", 10, False, False, 250),
}


class Contrast(StrEnum):
    """The learners that see too little of a string."""

    Q_LEARNING = "q-learning"
    KIRSCH = "kirsch"

    @property
    def description(self) -> str:
        if self is Contrast.KIRSCH:
            return "Kirsch's conditioning on the last eight bits"
        return "Q-learning on the present bit"


_COUNTS = {
    "strings": "the number of strings",
    "shortest": "a string's length",
    "longest": "a string's length",
}


@dataclass(frozen=True)
class Task:
    """The strings. The defaults are the paper's."""

    strings: int = 100  # in the training set, and in the test set
    shortest: int = 500
    longest: int = 600

    def __post_init__(self) -> None:
        for name, what in _COUNTS.items():
            object.__setattr__(self, name, check_whole(what, getattr(self, name), 1, MAX_COUNT))
        if self.shortest > self.longest:
            raise SeacError(
                f"the shortest string ({self.shortest} bits) cannot be longer than the longest "
                f"({self.longest})"
            )

    def __str__(self) -> str:
        least = f"{self.shortest:,} to " if self.shortest < self.longest else ""
        return (
            f"{format_count(self.strings, 'string')} of {least}{format_count(self.longest, 'bit')}"
        )


def choose(kind: type[Choice], name: str) -> Choice:
    try:
        return kind(name.lower())
    except ValueError:
        raise SeacError(
            f"there is no {_KINDS[kind]} {name!r}: choose from {', '.join(kind)}"
        ) from None


_KINDS: dict[type, str] = {Net: "net", Contrast: "learner"}
PAPER_TASK = Task()
