"""One run or many of a learner, with the checks that `seac parity` makes of each net."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, TypeVar

from seac.sim.engines import Engine
from seac.sim.progress import Progress, describing
from seac.tools.parity.automata import Automaton, automaton
from seac.tools.parity.random_search import Run, search, search_many
from seac.tools.parity.reader import Answer, classify
from seac.tools.parity.settings import Contrast, Net, Task
from seac.tools.parity.short_memory import ContrastRun, contrast, contrast_many

AnyRun = TypeVar("AnyRun", Run, ContrastRun)


@dataclass(frozen=True)
class CheckedRun:
    run: Run
    answer: Answer | None  # to the user's string
    automaton: Automaton | None  # of a single run

    def as_json(self) -> dict[str, object]:
        checks = {"string": self.answer, "automaton": self.automaton}
        return asdict(self.run) | {key: asdict(each) for key, each in checks.items() if each}


@dataclass(frozen=True)
class Experiment:
    """What every learner is given. Without `runs` there is one run, of the seed itself."""

    task: Task
    seed: int
    runs: int | None
    engine: Engine
    model: str | None
    port: str | None
    workers: int | None
    cluster: str | None

    def searches(
        self, net: Net, string: str | None, **options: Any
    ) -> Generator[CheckedRun, None, None]:
        """`options` are further keywords of `search`."""
        read = partial(classify, engine=self.engine, port=self.port, model=self.model)
        with closing(self._runs(search, search_many, net, **options)) as runs:
            for run in runs:
                answer = None if string is None else read(run.weights, string)
                yield CheckedRun(run, answer, None if self.runs else automaton(run.weights))

    def contrasts(self, learner: Contrast) -> Generator[ContrastRun, None, None]:
        return self._runs(contrast, contrast_many, learner)

    def _runs(
        self,
        one: Callable[..., AnyRun],
        many: Callable[..., Generator[AnyRun, None, None]],
        learner: Net | Contrast,
        **options: Any,
    ) -> Generator[AnyRun, None, None]:
        options |= {"task": self.task, "engine": self.engine, "model": self.model}
        if self.runs is None:
            yield one(learner, self.seed, port=self.port, **options)
            return
        runs = many(
            learner, self.runs, self.seed, workers=self.workers, cluster=self.cluster, **options
        )
        done = 0
        with (
            closing(runs),
            describing(lambda: Progress(f"{done:,} of {self.runs:,} runs", done, self.runs)),
        ):
            for run in runs:
                done += 1
                yield run
