"""Results as sentences and table cells, for the terminal and the report alike."""

from collections.abc import Sequence
from statistics import fmean, median, stdev

from seac.hdl.isa import PULSES_PER_SECOND
from seac.tools.common.units import format_count, format_cycles
from seac.tools.parity.automata import MAX_STATES, Automaton
from seac.tools.parity.bits import SAMPLE
from seac.tools.parity.random_search import Run
from seac.tools.parity.reader import Answer, activations
from seac.tools.parity.settings import PAPER_TEST_ERROR, TOLERANCE, Net, Task
from seac.tools.parity.short_memory import ContrastRun
from seac.tools.parity.weights import Weights

Rows = list[list[str]]

A1_CAVEAT = (
    "A1's published mean of 2,906 trials is not expected to replicate: the net as the paper "
    "describes it needs about three times as many, in floating point too."
)
WEIGHT_HEADINGS = ("unit", "bias", "from input", "from output", "from itself", "to output")
AUTOMATON_HEADINGS = ("state", "after a 0", "after a 1")

_LEVELS = "▁▂▃▄▅▆▇█"


def search_figures(runs: Sequence[Run], task: Task) -> dict[str, str]:
    """The figures of one run, or of several of the same net, by name."""
    trials, errors = [run.trials for run in runs], [run.test_error for run in runs]
    if len(runs) == 1:
        return {
            "trials": f"{trials[0]:,}",
            "test strings right": f"{runs[0].test_correct:,} of {task.strings:,}",
            "mean test error": f"{errors[0]:.6f}",
            **_costs(runs),
        }
    perfect = sum(run.test_correct == task.strings for run in runs)
    precise = sum(error < PAPER_TEST_ERROR for error in errors)
    return {
        "mean trials": _mean_and_error(trials, 0),
        "median trials": f"{median(trials):,.0f}",
        "runs with every test string right": f"{perfect:,} of {len(runs):,}",
        f"runs with a test error below {PAPER_TEST_ERROR}": f"{precise:,} of {len(runs):,}",
        "median test error": f"{median(errors):.6f}",
        **_costs(runs),
    }


def paper_figures(net: Net) -> dict[str, str]:
    """What the paper has for the names in `search_figures`."""
    trials = f"{net.design.paper_trials:,}"
    return {
        "trials": f"{trials} on average",
        "test strings right": "all",
        "mean test error": f"below {PAPER_TEST_ERROR}",
        "mean trials": trials,
        "runs with every test string right": "all",
        f"runs with a test error below {PAPER_TEST_ERROR}": "all",
        "median test error": "below 0.0001",
    }


def contrast_figures(runs: Sequence[ContrastRun], task: Task) -> dict[str, str]:
    training = [100 * run.train_correct / task.strings for run in runs]
    test = [100 * run.test_correct / task.strings for run in runs]
    return {
        "% of training strings right, last pass": _mean_and_error(training, 1),
        "% of test strings right": _mean_and_error(test, 1),
        **_costs(runs),
    }


def _mean_and_error(values: Sequence[float], digits: int) -> str:
    mean = f"{fmean(values):,.{digits}f}"
    if len(values) == 1:
        return mean
    return f"{mean} ± {stdev(values) / len(values) ** 0.5:,.{digits}f}"


def _costs(runs: Sequence[Run | ContrastRun]) -> dict[str, str]:
    bits, cycles = sum(run.bits for run in runs), sum(run.cycles for run in runs)
    hours = cycles / len(runs) / PULSES_PER_SECOND / 3600
    return {
        "hours a run, in 1954": f"{hours:,.2f}" if hours >= 0.1 else f"{hours:.2g}",
        "orders a bit": f"{sum(run.orders for run in runs) / bits:,.1f}",
        "time a bit, in 1954": format_cycles(cycles / bits),
    }


def weight_rows(weights: Weights) -> Rows:
    bias, from_input, from_itself, *outgoing = weights.output
    units = {
        f"hidden {number}": [*incoming, to_output]
        for number, (incoming, to_output) in enumerate(
            zip(weights.hidden, outgoing, strict=True), 1
        )
    } | {"output": [bias, from_input, 0, from_itself, 0]}
    return [
        [name, *(f"{weight:.1f}" if weight else "-" for weight in row)]
        for name, row in units.items()
    ]


def automaton_rows(automaton: Automaton) -> Rows:
    return [[state, *targets.values()] for state, targets in automaton.transitions.items()]


def automaton_verdict(automaton: Automaton) -> str:
    states = format_count(automaton.net_states, "set") + " of activations"
    if automaton.exact:
        return (
            f"Strings can lead the net to {states}. All were visited, and each acts as one of "
            "these two states, so the net is right on every string of any length."
        )
    if automaton.mistake is None:
        return (
            f"The net acted so in the first {states} that were visited. The check stops at about "
            f"{MAX_STATES:,}, so a mistake on some longer string is not ruled out."
        )
    return (
        "That is how most of the net's states act, but it does not compute parity exactly: "
        f"a shortest string that it gets wrong is {automaton.mistake}."
    )


def activation_lines(weights: Weights, bits: str) -> list[str]:
    """A plot in characters, of the beginning of `bits`."""
    shown = bits[: len(SAMPLE)]
    output, *hidden = (
        "".join(_LEVELS[round(value * (len(_LEVELS) - 1))] for value in unit)
        for unit in zip(*activations(weights, shown), strict=True)
    )
    rows = {f"hidden {number}": row for number, row in enumerate(hidden, 1)}
    return [f"{name:<11}{row}" for name, row in {"bit": shown, **rows, "output": output}.items()]


def answer_sentence(answer: Answer) -> str:
    reading = "neither odd nor even"
    if min(answer.output, 1 - answer.output) < TOLERANCE:
        reading = "odd" if answer.output > 0.5 else "even"
    truth = "odd" if answer.zeros % 2 else "even"
    return (
        f"Your string of {format_count(answer.bits, 'bit')} has an {truth} number "
        f"of zeros ({answer.zeros:,}). The net's output is {answer.output:.6f}, which means "
        f"{reading}: {'right' if answer.correct else 'wrong'}. "
        f"Reading it took {format_cycles(answer.cycles)} of 1954 time."
    )
