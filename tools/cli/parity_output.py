"""What `seac parity` runs and prints."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from textwrap import fill
from typing import TypeVar

from seac.sim.engines import Engine
from seac.tools.cli.common import print_json, print_table, progress_bar
from seac.tools.common.figures import save_figure
from seac.tools.common.units import format_cycles
from seac.tools.parity import wording
from seac.tools.parity.automata import automaton
from seac.tools.parity.bits import SAMPLE
from seac.tools.parity.plots import plot_activations, plot_trials
from seac.tools.parity.random_search import Run, search, search_many
from seac.tools.parity.reader import Answer, classify
from seac.tools.parity.settings import PAPER_TASK, PASSES, Contrast, Net, Task, count
from seac.tools.parity.short_memory import ContrastRun, contrast, contrast_many

AnyRun = TypeVar("AnyRun", Run, ContrastRun)


@dataclass(frozen=True)
class Call:
    """The options that every learner takes."""

    task: Task
    seed: int
    runs: int | None
    engine: Engine
    port: str | None
    workers: int | None
    cluster: str | None
    json: bool

    def heading(self, learner: str, done: int) -> str:
        runs = "" if self.runs is None else f"{count(done, 'run')} from "
        return f"{learner}: {self.task}, {runs}seed {self.seed}"


def show_search(
    call: Call,
    net: Net,
    max_trials: int | None,
    remember: bool,
    bits: str | None,
    plot: Path | None,
) -> None:
    if call.runs is None:
        with progress_bar("Searching", None) as update:
            run = search(
                net, call.seed, task=call.task, max_trials=max_trials, remember=remember,
                engine=call.engine, port=call.port,
                progress=lambda trials, cycles: update(
                    trials, f"trial {trials:,}, {format_cycles(cycles)} in 1954"
                ),
            )  # fmt: skip
        _show_net(call, run, bits)
        if plot is not None:
            save_figure(plot_activations(run.weights, bits or SAMPLE), plot)
        return
    stream = search_many(
        net, call.runs, call.seed, task=call.task, max_trials=max_trials, remember=remember,
        engine=call.engine, workers=call.workers, cluster=call.cluster,
    )  # fmt: skip
    runs = _show_searches(call, stream, bits)
    if plot is not None:
        save_figure(plot_trials([runs], paper=call.task == PAPER_TASK), plot)


def show_contrast(call: Call, learner: Contrast) -> None:
    def summarize(runs: Sequence[ContrastRun]) -> None:
        print(call.heading(learner.description, len(runs)), end="\n\n")
        print_table(("", "SEAC"), wording.contrast_figures(runs, call.task).items())
        _say(f"It went through the training set {PASSES} times. A coin would get 50% right.")

    if call.runs is not None:
        stream = contrast_many(
            learner, call.runs, call.seed, task=call.task,
            engine=call.engine, workers=call.workers, cluster=call.cluster,
        )  # fmt: skip
        _gather(call, stream, asdict, summarize)
        return
    with progress_bar("Learning", None):
        run = contrast(learner, call.seed, task=call.task, engine=call.engine, port=call.port)
    if call.json:
        print_json(asdict(run))
    else:
        summarize([run])


def _show_net(call: Call, run: Run, bits: str | None) -> None:
    found, answer = automaton(run.weights), None
    if bits is not None:
        with progress_bar("Reading", len(bits)) as update:
            answer = classify(
                run.weights, bits, engine=call.engine, port=call.port,
                progress=lambda done: update(done, f"bit {done:,}"),
            )  # fmt: skip
    if call.json:
        print_json(_record(run, answer) | {"automaton": asdict(found)})
        return
    _print_figures(call, [run])
    print("\nThe net's weights:\n")
    print_table(wording.WEIGHT_HEADINGS, wording.weight_rows(run.weights))
    print("\nIts activations, from 0 to 1:\n")
    print(*wording.activation_lines(run.weights, bits or SAMPLE), sep="\n")
    print('\nThe automaton that it amounts to, which starts in "even":\n')
    print_table(wording.AUTOMATON_HEADINGS, wording.automaton_rows(found), text_columns=(0, 1, 2))
    _say(wording.automaton_verdict(found))
    if answer is not None:
        _say(wording.answer_sentence(answer))


def _show_searches(call: Call, stream: Generator[Run, None, None], bits: str | None) -> list[Run]:
    answers: list[Answer] = []

    def record(run: Run) -> Mapping[str, object]:
        if bits is None:
            return _record(run, None)
        answers.append(classify(run.weights, bits, engine=call.engine))
        return _record(run, answers[-1])

    def summarize(runs: Sequence[Run]) -> None:
        _print_figures(call, runs)
        if answers:
            right = sum(answer.correct for answer in answers)
            _say(f"Nets that got your string right: {right:,} of {len(answers):,}.")

    return _gather(call, stream, record, summarize)


def _gather(
    call: Call,
    stream: Generator[AnyRun, None, None],
    record: Callable[[AnyRun], Mapping[str, object]],
    summarize: Callable[[Sequence[AnyRun]], None],
) -> list[AnyRun]:
    """Print a line of JSON for each run, or else, even after Ctrl-C, a summary of those done."""
    runs: list[AnyRun] = []
    try:
        with closing(stream), progress_bar("Running", call.runs) as update:
            for run in stream:
                runs.append(run)
                line = record(run)
                if call.json:
                    print_json(line)
                update(len(runs), f"{len(runs):,} of {call.runs:,} runs")
    finally:
        if runs and not call.json:
            summarize(runs)
    return runs


def _record(run: Run, answer: Answer | None) -> dict[str, object]:
    return asdict(run) | ({} if answer is None else {"string": asdict(answer)})


def _print_figures(call: Call, runs: Sequence[Run]) -> None:
    net, figures = runs[0].net, wording.search_figures(runs, call.task)
    print(call.heading(net.design.title, len(runs)), end="\n\n")
    if call.task == PAPER_TASK:
        paper = wording.paper_figures(net)
        rows = [(name, value, paper.get(name, "")) for name, value in figures.items()]
        print_table(("", "SEAC", "the paper"), rows)
        if net == Net.A1:
            _say(wording.A1_CAVEAT)
    else:
        print_table(("", "SEAC"), figures.items())
    if unsolved := sum(not run.solved for run in runs):
        _say(
            f"{count(unsolved, 'run')} reached --max-trials with no net "
            "that fits the training set. The figures are those of the last draw."
        )


def _say(paragraph: str) -> None:
    print(f"\n{fill(paragraph, 78)}")
