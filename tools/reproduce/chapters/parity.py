"""Parity by random search, and the two learners that cannot do it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from seac.tools.common.parallel import derive_seed
from seac.tools.parity import wording
from seac.tools.parity.automata import automaton
from seac.tools.parity.plots import plot_activations, plot_reach, plot_trials
from seac.tools.parity.random_search import Run, search_many
from seac.tools.parity.settings import PAPER_RUNS, PAPER_TASK, PASSES, Contrast, Net, Task
from seac.tools.parity.short_memory import ContrastRun, contrast, contrast_many
from seac.tools.reproduce.results import Chapter, Chart, Finding, Plan, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GAMES_TO_A_RUN = {Net.A1: 5, Net.A2: 5, Net.A2_NO_SELF: 1}  # the first two take far longer
GAMES_TO_A_CONTRAST_RUN = 20
PREDICTIONS = 4000
SHORT_LENGTHS = range(1, 13)
SHORT_STRINGS, SHORT_PASSES = 2000, 5  # enough for Kirsch's routine to meet all 256 patterns


def chapter(plan: Plan) -> Chapter:
    searches = {net: _search(plan, net) for net in Net}
    contrasts = {learner: _contrast(plan, learner) for learner in Contrast}
    example = searches[Net.A2_NO_SELF][0]
    found = automaton(example.weights)
    means = {net: fmean(run.trials for run in runs) for net, runs in searches.items()}
    comparison = "; ".join(
        f"{mean:,.0f} for {net.design.title} (paper: {net.design.paper_trials:,})"
        for net, mean in means.items()
    )
    rights = {each: fmean(run.test_correct for run in runs) for each, runs in contrasts.items()}
    scores = " and ".join(f"{each.description} got {right:.1f}%" for each, right in rights.items())
    contrasted = (
        f"Two learners with short memories went through such a training set {PASSES} times, on "
        f"the same machine. Of the test strings, {scores} right. A coin gets 50%. The paper has no "
        "figure for such learners, only an argument that they must fail."
    )
    body: list[str | Chart | Table] = [
        "Has a long string of bits an odd number of zeros? No fixed window on the past, such as "
        "Kirsch's, can tell, though one bit of memory is enough. Jürgen Schmidhuber, in "
        "“Sequential Decision Making Based on Direct Search”, reports that a small "
        "recurrent net can be had by drawing its weights at random until it gets "
        f"{PAPER_TASK} right. Here SEAC does the whole search.",
        f"The mean number of trials was {comparison}. {wording.A1_CAVEAT}",
        Chart(
            "The share of searches that had found a net, trial by trial.",
            partial(plot_trials, list(searches.values())),
        ),
        _side_by_side(
            "The searches; ± is a standard error. In the paper every run got every test string "
            "right, with an error below 0.001.",
            {
                net.design.title: wording.search_figures(runs, PAPER_TASK)
                for net, runs in searches.items()
            },
        ),
        Table(
            f"The first net found for {example.net.design.title}, at trial {example.trials:,}.",
            wording.WEIGHT_HEADINGS,
            wording.weight_rows(example.weights),
        ),
        Chart("That net on a short string.", partial(plot_activations, example.weights)),
        Table(
            "The automaton that it amounts to, by its count of zeros.",
            wording.AUTOMATON_HEADINGS,
            wording.automaton_rows(found),
        ),
        wording.automaton_verdict(found),
        contrasted,
        _side_by_side(
            "The two learners. In training, Kirsch's memorises how the strings end, and Q-learning "
            "repeats the answer that last paid, though the classes alternate.",
            {
                each.description: wording.contrast_figures(runs, PAPER_TASK)
                for each, runs in contrasts.items()
            },
        ),
        Chart(
            f"The same two on short strings, {SHORT_STRINGS:,} to a set. Each can learn parity "
            "only while a whole string fits in what it sees.",
            partial(_plot_reach, plan),
        ),
    ]
    *others, last = (_trials_finding(runs, plan.seed) for runs in searches.values())
    details = {**last.details, "short_memory_test_correct": rights}
    last = replace(last, remark=f"{last.remark} {contrasted}", details=details)
    return Chapter("Parity by random search", body, [*others, last])


def _search(plan: Plan, net: Net) -> list[Run]:
    runs, seed = (
        max(2, plan.games // GAMES_TO_A_RUN[net]),
        derive_seed(plan.seed, "parity", net.value),
    )
    return list(
        search_many(net, runs, seed, engine=plan.engine, model=plan.model, workers=plan.workers)
    )


def _contrast(plan: Plan, learner: Contrast) -> list[ContrastRun]:
    runs, seed = max(5, plan.games // GAMES_TO_A_CONTRAST_RUN), derive_seed(plan.seed, "parity")
    return list(
        contrast_many(
            learner, runs, seed, engine=plan.engine, model=plan.model, workers=plan.workers
        )
    )


def _trials_finding(runs: Sequence[Run], seed: int) -> Finding:
    """The paper gives a mean of ten runs, so it is ranked among such means, not among single runs.

    Trials are independent, so a search's length is as good as exponential, and the ratio of two
    means follows an F distribution. That allows for the error in our own mean.
    """
    mean, net = fmean(run.trials for run in runs), runs[0].net
    ratios = np.random.default_rng(seed).f(2 * PAPER_RUNS, 2 * len(runs), PREDICTIONS)
    caveat = f" {wording.A1_CAVEAT}" if net == Net.A1 else ""
    return Finding(
        f"parity-{net}",
        f"mean trials of {PAPER_RUNS} searches, as predicted from our {len(runs):,}",
        net.design.paper_trials,
        (mean * ratios).tolist(),
        details={"runs": len(runs), "mean": mean},
        title=f"Parity, {net.design.title}",
        source="Schmidhuber, decades later",
        remark=f"Ours took {mean:,.0f} on average.{caveat}",
    )


def _side_by_side(caption: str, columns: Mapping[str, Mapping[str, str]]) -> Table:
    names = next(iter(columns.values()))
    rows = [[name, *(figures[name] for figures in columns.values())] for name in names]
    return Table(caption, ["", *columns], rows)


def _plot_reach(plan: Plan) -> "Figure":
    def share(learner: Contrast, length: int) -> float:
        task = Task(SHORT_STRINGS, length, length)
        run = contrast(learner, plan.seed, task=task, passes=SHORT_PASSES, engine=plan.engine)
        return run.test_correct / task.strings

    return plot_reach(
        {
            learner.description: {length: share(learner, length) for length in SHORT_LENGTHS}
            for learner in Contrast
        }
    )
