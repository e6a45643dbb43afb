"""How long it all took on SEAC."""

from functools import partial
from typing import TYPE_CHECKING

from seac.hdl.isa import MINOR_CYCLE, PULSES_PER_SECOND
from seac.tools.common.figures import BLUE, GOLD, GREEN, GREY, INK, RED, new_figure
from seac.tools.reproduce.chapters import throughput_account as account
from seac.tools.reproduce.results import Chapter, Chart, Plan
from seac.tools.throughput import Throughput, measure_throughput, published
from seac.tools.throughput.figures import ORDER_NAMES
from seac.tools.throughput.programs import SOURCE_ORDER

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PER_MILLISECOND = PULSES_PER_SECOND / 1000


def chapter(plan: Plan) -> Chapter:
    # The engines' speeds are left out, so that one seed always gives one page.
    result = measure_throughput(plan.engine, speeds=False, workers=plan.workers, model=plan.model)
    return chapter_of(result)


def chapter_of(result: Throughput) -> Chapter:
    orders_chart = Chart(
        "The time of an order, from least to most, with its mean. Red marks are published.",
        partial(_draw_orders, result),
    )
    trial_chart = Chart("Where the time of one trial goes.", partial(_draw_trials, result))
    others_chart = Chart(
        f"{result.compared.name}: measured in blue, and estimated for the others.",
        partial(_draw_contemporaries, result),
    )
    turn = result.model.words_per_line * MINOR_CYCLE
    body = [
        *account.model(result),
        f"A word in the mercury can be used only as it comes out of its line, once in {turn:,} µs, "
        "so the place of each word decides the speed. We do not know how carefully the programs "
        "of 1954 were laid out. Times are therefore given twice: with the words in the order in "
        "which they were written, and placed by our assembler to wait least.",
        *([orders_chart, *account.orders(result)] if result.orders else []),
        *account.programs(result),
        *([trial_chart] if result.games else []),
        *(account.tables(result) if result.tables else []),
        others_chart,
        *account.contemporaries(result),
    ]
    return Chapter("How long it took", body)


def _draw_orders(result: Throughput) -> "Figure":
    times = [time for time in result.orders if (time.op, time.memory) in published.ORDERS]
    with new_figure(height=3.0) as figure:
        axes = figure.subplots()
        for row, time in enumerate(times):
            axes.barh(row, time.most - time.least, 0.2, left=time.least, color=BLUE, alpha=0.4)
            axes.plot(time.mean, row, "o", color=BLUE)
            known = [each.microseconds for each in published.ORDERS[time.op, time.memory].values()]
            axes.plot(known, [row - 0.3] * len(known), "v", color=RED, markersize=5)
        names = [f"{ORDER_NAMES[time.op]}, {time.memory.label}" for time in times]
        axes.set_yticks(range(len(times)), names)
        axes.set(xlabel="microseconds", xlim=(0, None), ylim=(len(times) - 0.5, -0.7))
    return figure


def _draw_trials(result: Throughput) -> "Figure":
    games = result.games
    with new_figure(height=2.8) as figure:
        axes = figure.subplots()
        names, left = [game.name for game in games], [0.0] * len(games)
        for part, colour in zip(games[0].parts, (BLUE, GOLD, GREEN, GREY), strict=True):
            widths = [game.parts[part] / game.trials / _PER_MILLISECOND for game in games]
            axes.barh(names, widths, 0.6, left=left, color=colour, label=part)
            left = [start + width for start, width in zip(left, widths, strict=True)]
        plain = [game.layouts[SOURCE_ORDER] / game.trials / _PER_MILLISECOND for game in games]
        axes.plot(plain, names, "|", color=INK, markersize=16, label="all, in source order")
        axes.set(xlabel="milliseconds, placed")
        axes.invert_yaxis()
        figure.legend(loc="outside upper center", ncols=5, columnspacing=1, handlelength=1)
    return figure


def _draw_contemporaries(result: Throughput) -> "Figure":
    profile = result.compared.profile
    times = {machine.name: machine.estimate(profile.mix) for machine in published.CONTEMPORARIES}
    ours = account.machine_name(result)
    times[ours] = profile.total.cycles - profile.total.printing
    names = sorted(times, key=lambda name: -times[name])
    with new_figure(height=2.8) as figure:
        axes = figure.subplots()
        colours = [BLUE if name == ours else GREY for name in names]
        axes.barh(names, [times[name] / PULSES_PER_SECOND for name in names], 0.6, color=colours)
        axes.set(xlabel="seconds, without input and output")
    return figure
