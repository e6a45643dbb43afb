"""What a chapter of `seac reproduce` is given, and what it hands back. All text is plain text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import TYPE_CHECKING

from seac.hdl.isa import SEAC, Model
from seac.sim.engines import Engine
from seac.sim.errors import SeacError
from seac.tools.common.ranges import check_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_GAMES = 100_000

KIRSCH = "Kirsch’s notes of 1954"

_USUAL_PERCENTILES = (5, 95)


@dataclass(frozen=True)
class Plan:
    """How much to run."""

    games: int = 200
    seed: int = 0
    engine: Engine = Engine.FAST
    workers: int | None = None  # None: every core
    model: Model | str | None = None  # which changes only the times

    def __post_init__(self) -> None:
        games = check_whole("the number of games", self.games, 1, MAX_GAMES)
        object.__setattr__(self, "games", games)
        model = Model.cast(self.model)
        object.__setattr__(self, "model", None if model == SEAC else model)
        if self.engine == Engine.BOARD:
            raise SeacError("a board plays one game at a time: choose fast, rtl or amaranth")


@dataclass(frozen=True)
class Finding:
    """A published figure beside the same measure of each of our runs."""

    name: str
    measure: str  # such as "trials to a lead of 250"
    paper: float
    sample: Sequence[float]
    fitted: str = ""  # the settings that the paper omits and that we chose to agree with it
    details: Mapping[str, object] = field(default_factory=dict)  # further keys for the JSON
    remark: str = ""  # a sentence to print below the table
    title: str = ""  # `name` is for programs, and this for people
    source: str = KIRSCH  # of the published figure
    paper_words: str = ""  # where the source has a bound or a remark in place of a number

    @property
    def published(self) -> str:
        return self.paper_words or figure_text(self.paper)

    @property
    def median(self) -> float:
        return median(self.sample)

    @property
    def percentile(self) -> float:
        """The share of our runs that fall below the paper's figure. A tie counts as half."""
        below = sum((value < self.paper) + (value == self.paper) / 2 for value in self.sample)
        return float(100 * below / len(self.sample))

    @property
    def typical(self) -> bool:
        low, high = _USUAL_PERCENTILES
        return low <= self.percentile <= high

    @property
    def usual_range(self) -> tuple[float, float]:
        """The ends of the middle 90% of our runs."""
        ordered = sorted(self.sample)
        low, high = (ordered[len(ordered) * each // 100] for each in _USUAL_PERCENTILES)
        return low, high

    def as_json(self) -> dict[str, object]:
        keys = ("name", "paper", "median", "percentile", "measure", "usual_range", "typical")
        return {
            **{key: getattr(self, key) for key in (*keys, "fitted", "remark", "title", "source")},
            "runs": len(self.sample),
            **self.details,
        }


@dataclass(frozen=True)
class Chart:
    """A picture, drawn only if a report is written."""

    caption: str
    draw: Callable[[], "Figure"]


@dataclass(frozen=True)
class Table:
    """Cells already formatted. The first column is text, and the rest are aligned as numbers."""

    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Quotation:
    text: str
    source: str


@dataclass(frozen=True)
class Chapter:
    """A part of the report. A string in `body` is a paragraph."""

    title: str
    body: Sequence[str | Chart | Table | Quotation]
    findings: Sequence[Finding] = ()


def figure_text(value: float) -> str:
    """A measure as it is printed: whole if it is large, and to three digits if not."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
