"""Running the chapters in order."""

from collections.abc import Collection, Iterator
from contextlib import closing
from importlib import import_module

from seac.sim.errors import SeacError
from seac.sim.progress import Progress, describing
from seac.tools.common.parallel import run_jobs
from seac.tools.reproduce.results import Chapter, Plan

CHAPTERS = (
    "january",
    "inverse",
    "echo",
    "debruijn",
    "duel",
    "postscript",
    "parity",
    "throughput",
    "models",
)
_REPORT_ONLY = ("postscript", "throughput", "models")  # these have no findings


def chapter_names(only: Collection[str] = (), *, report: bool = True) -> list[str]:
    """Those asked for, or else all that will be shown, in the report's order."""
    asked = {name.lower() for name in ([only] if isinstance(only, str) else only)}
    if unknown := asked.difference(CHAPTERS):
        raise SeacError(f"there is no part {min(unknown)!r}: choose from {', '.join(CHAPTERS)}")
    if not report and (unseen := asked.intersection(_REPORT_ONLY)):
        raise SeacError(
            f"the part {min(unseen)} appears only in the report: add --report FILE.html"
        )
    wanted = asked or set(CHAPTERS).difference(() if report else _REPORT_ONLY)
    return [name for name in CHAPTERS if name in wanted]


def reproduce(plan: Plan | None = None, only: Collection[str] = ()) -> Iterator[Chapter]:
    """Rerun the experiments, and yield the chapters in order as they are finished."""
    plan, names, done = plan or Plan(), chapter_names(only), 0
    writers = [import_module(f"{__package__}.chapters.{name}").chapter for name in names]
    # With two at a time, the cores have work while one assembles or waits for its last run.
    chapters = run_jobs(lambda write: write(plan), writers, workers=1 if plan.workers else 2)
    with (
        closing(chapters),
        describing(lambda: Progress(names[min(done, len(names) - 1)], done, len(names))),
    ):
        for chapter in chapters:
            done += 1
            yield chapter
