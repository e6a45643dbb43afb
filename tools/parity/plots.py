"""Pictures of a net at work, and of how long searches take."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from seac.tools.common.figures import BLUE, GOLD, GREY, INK, RED, new_figure
from seac.tools.parity.bits import SAMPLE, parse_bits
from seac.tools.parity.random_search import Run
from seac.tools.parity.reader import activations
from seac.tools.parity.weights import Weights

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot_activations(weights: Weights, string: str = SAMPLE) -> "Figure":
    """Every unit after each bit of a string, or of a long string's beginning."""
    whole = parse_bits(string)
    bits = whole[: len(SAMPLE)]
    output, *hidden = np.transpose(activations(weights, bits))
    edges = np.arange(len(bits) + 1) + 0.5
    heights = [0.18 * len(hidden) + 0.1, 1.1]
    with new_figure(6.4, sum(heights) + 1.3) as figure:
        upper, lower = figure.subplots(2, sharex=True, height_ratios=heights)
        rows = np.arange(len(hidden) + 1) + 0.5
        upper.pcolormesh(edges, rows, hidden, cmap="Blues", vmin=0, vmax=1, ec="white", lw=0.5)
        upper.set_yticks(rows[:-1] + 0.5)
        upper.set_ylabel("hidden")
        upper.invert_yaxis()
        upper.tick_params(length=0, labelsize="small")
        upper.spines[:].set_visible(False)
        upper.set_title("Activations, from 0 (pale) to 1 (dark)")
        odd = np.cumsum([bit == "0" for bit in bits]) % 2
        lower.stairs(odd, edges, fill=True, color=GOLD, alpha=0.3, label="odd number of zeros")
        lower.plot(edges[:-1] + 0.5, output, "o", markersize=4, color=BLUE, label="output")
        lower.set(ylim=(-0.1, 1.1), yticks=[0, 1], ylabel="output")
        lower.set_xlabel("the string" if bits == whole else f"the string's first {len(bits)} bits")
        lower.set_xticks(edges[:-1] + 0.5, bits, fontsize="x-small")
        lower.tick_params("x", length=0)
        figure.legend(loc="outside lower right", ncols=2)
    return figure


def plot_trials(samples: Sequence[Sequence[Run]], *, paper: bool = True) -> "Figure":
    """A panel for each sample: the share of its runs that had found a net, by trial."""
    with new_figure(6.4, 0.7 + 1.5 * len(samples)) as figure:
        for index, runs in enumerate(samples, 1):
            axes = figure.add_subplot(len(samples), 1, index)
            design, trials = runs[0].net.design, [run.trials for run in runs]
            found = sorted(run.trials for run in runs if run.solved)
            shares = np.arange(len(found) + 1) / len(runs)
            axes.step([0, *found], shares, where="post", color=BLUE)
            mean = fmean(trials)
            axes.axvline(mean, color=INK, linestyle=":", label=f"our mean, {mean:,.0f}")
            if paper:
                label = f"the paper's, {design.paper_trials:,}"
                axes.axvline(design.paper_trials, color=RED, label=label)
            axes.set(title=f"{design.title}, {len(runs):,} runs", ylabel="solved")
            axes.set(xlim=(0, None), ylim=(0, 1.02))
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.yaxis.set_major_formatter("{x:.0%}")
            axes.legend(loc="lower right")
        axes.set_xlabel("trials")
    return figure


def plot_reach(shares: Mapping[str, Mapping[int, float]]) -> "Figure":
    """Each learner's share of test strings right, by the strings' length."""
    with new_figure() as figure:
        axes = figure.subplots()
        axes.axhline(0.5, color=GREY, linestyle=":")
        for (name, by_length), color in zip(shares.items(), (GOLD, BLUE), strict=False):
            axes.plot(list(by_length), list(by_length.values()), "o-", color=color, label=name)
        axes.set(xlabel="bits in a string", ylabel="test strings right", ylim=(0.4, 1.03))
        axes.yaxis.set_major_formatter("{x:.0%}")
        figure.legend(loc="outside upper left")
    return figure
