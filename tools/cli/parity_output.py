"""What `seac parity` prints."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from textwrap import fill
from typing import TypeVar

from seac.tools.cli.common import print_json, print_table, progress_bar
from seac.tools.common.figures import save_figure
from seac.tools.common.units import format_count
from seac.tools.parity import wording
from seac.tools.parity.automata import Automaton
from seac.tools.parity.bits import SAMPLE
from seac.tools.parity.experiment import CheckedRun, Experiment
from seac.tools.parity.plots import plot_activations, plot_trials
from seac.tools.parity.random_search import Run
from seac.tools.parity.settings import PAPER_TASK, PASSES, Net
from seac.tools.parity.short_memory import ContrastRun
from seac.tools.parity.weights import Weights

AnyRun = TypeVar("AnyRun", CheckedRun, ContrastRun)


def show_searches(
    experiment: Experiment,
    stream: Generator[CheckedRun, None, None],
    string: str | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    def finish(checked: Sequence[CheckedRun]) -> None:
        runs, sample = [each.run for each in checked], string or SAMPLE
        if not as_json:
            _print_figures(experiment, runs)
            _print_checks(checked, sample)
        if plot is not None and experiment.runs is None:
            save_figure(plot_activations(runs[0].weights, sample), plot)
        elif plot is not None:
            save_figure(plot_trials([runs], paper=experiment.task == PAPER_TASK), plot)

    _gather("Searching", stream, CheckedRun.as_json if as_json else None, finish)


def show_contrasts(
    experiment: Experiment, stream: Generator[ContrastRun, None, None], as_json: bool
) -> None:
    def finish(runs: Sequence[ContrastRun]) -> None:
        if not as_json:
            _print_heading(experiment, runs[0].learner.description, len(runs))
            print_table(("", "SEAC"), wording.contrast_figures(runs, experiment.task).items())
            _say(f"It went through the training set {PASSES} times. A coin would get 50% right.")

    _gather("Learning", stream, vars if as_json else None, finish)


def _gather(
    title: str,
    stream: Generator[AnyRun, None, None],
    record: Callable[[AnyRun], Mapping[str, object]] | None,
    finish: Callable[[Sequence[AnyRun]], None],
) -> None:
    """Print any `record` of each run as JSON. Then, even after Ctrl-C, `finish` with those done."""
    runs: list[AnyRun] = []
    try:
        with closing(stream), progress_bar(title):
            for run in stream:
                runs.append(run)
                if record:
                    print_json(record(run))
    finally:
        if runs:
            finish(runs)


def _print_heading(experiment: Experiment, learner: str, done: int) -> None:
    runs = "" if experiment.runs is None else f"{format_count(done, 'run')} from "
    print(f"{learner}: {experiment.task}, {runs}seed {experiment.seed}\n")


def _print_figures(experiment: Experiment, runs: Sequence[Run]) -> None:
    net, figures = runs[0].net, wording.search_figures(runs, experiment.task)
    _print_heading(experiment, net.design.title, len(runs))
    if experiment.task == PAPER_TASK:
        paper = wording.paper_figures(net)
        rows = [(name, value, paper.get(name, "")) for name, value in figures.items()]
        print_table(("", "SEAC", "the paper"), rows)
        if net == Net.A1:
            _say(wording.A1_CAVEAT)
    else:
        print_table(("", "SEAC"), figures.items())
    if unsolved := sum(not run.solved for run in runs):
        _say(
            f"{format_count(unsolved, 'run')} reached --max-trials with no net "
            "that fits the training set. The figures are those of the last draw."
        )


def _print_checks(checked: Sequence[CheckedRun], sample: str) -> None:
    first = checked[0]
    if first.automaton:
        _print_net(first.run.weights, first.automaton, sample)
        if first.answer:
            _say(wording.answer_sentence(first.answer))
    elif answers := [each.answer.correct for each in checked if each.answer]:
        _say(f"Nets that got your string right: {sum(answers):,} of {len(answers):,}.")


def _print_net(weights: Weights, automaton: Automaton, sample: str) -> None:
    print("\nThe net's weights:\n")
    print_table(wording.WEIGHT_HEADINGS, wording.weight_rows(weights))
    print("\nIts activations, from 0 to 1:\n")
    print(*wording.activation_lines(weights, sample), sep="\n")
    print('\nThe automaton that it amounts to, which starts in "even":\n')
    rows = wording.automaton_rows(automaton)
    print_table(wording.AUTOMATON_HEADINGS, rows, text_columns=(0, 1, 2))
    _say(wording.automaton_verdict(automaton))


def _say(paragraph: str) -> None:
    print(f"\n{fill(paragraph, 78)}")
