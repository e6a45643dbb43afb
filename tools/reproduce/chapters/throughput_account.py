"""The measured times as paragraphs and tables, for the terminal and the report alike."""

from collections.abc import Iterator

from seac.hdl.isa import PULSES_PER_SECOND, SEAC, Op
from seac.tools.asm import Memory
from seac.tools.common.units import format_cycles
from seac.tools.reproduce.results import Table, figure_text
from seac.tools.throughput import published
from seac.tools.throughput.figures import ORDER_NAMES, STATISTICS, Throughput
from seac.tools.throughput.programs import SOURCE_ORDER, GameTime, ProgramTime

Part = Iterator[str | Table]

_STOPS = {
    "limit": "It was stopped at the limit of orders.",
    "input": "It ran out of input.",
    "illegal": "It stopped as illegal.",
}


def account(result: Throughput) -> Part:
    yield from model(result)
    if result.orders:
        yield from orders(result)
    yield from programs(result)
    if result.tables:
        yield from tables(result)
    yield from contemporaries(result)


def model(result: Throughput) -> Part:
    if result.model != SEAC:
        yield f"These times are of the model {result.model}. Any published ones are SEAC's."


def machine_name(result: Throughput) -> str:
    return "SEAC" if result.model == SEAC else "This model"


def orders(result: Throughput) -> Part:
    in_tubes = {time.op: time.mean for time in result.orders if time.memory == Memory.WILLIAMS}
    rows = []
    for time in (time for time in result.orders if time.memory == Memory.MERCURY):
        times = [*(getattr(time, statistic) for statistic in STATISTICS), in_tubes[time.op]]
        rows.append([ORDER_NAMES[time.op], *(f"{each:,.0f}" for each in times)])
        known = [published.ORDERS.get((time.op, time.memory), {}).get(s) for s in STATISTICS]
        known.append(published.ORDERS.get((time.op, Memory.WILLIAMS), {}).get("mean"))
        if any(known):
            cells = (f"({each.grade}) {each.microseconds:,.0f}" if each else "" for each in known)
            rows.append(["– published", *cells])
    yield Table(
        f"Microseconds for an order, with its words at every distance (engine {result.engine}).",
        ("order", "mercury: least", "mean", "most", "Williams"),
        rows,
    )
    yield (
        "D is documented and R recalled. The documented means are SEAC's; the extremes are those "
        "of its successor DYSEAC, from the BRL survey. The machine's timing rules were fitted to "
        "these figures, so agreement shows only that it follows the rules."
    )
    yield Table(
        "Rates. The arithmetic is in the mercury, with the words anywhere.",
        ("rate", "measured", "published", "source"),
        [
            (
                name,
                *(figure_text(PULSES_PER_SECOND / us) for us in (each, known.microseconds)),
                f"{known.source} ({known.grade})",
            )
            for name, each, known, _ in result.rate_figures()
            if known
        ],
    )


def programs(result: Throughput) -> Part:
    for program in result.programs:
        if not isinstance(program, GameTime):
            yield from _program(program)
    if result.games:
        yield from _games(result.games)
    if timed := [program for program in result.programs if program.speeds]:
        engines = list(timed[0].speeds)
        yield Table(
            "How many times as fast as SEAC each engine is on this computer.",
            ("program", *engines),
            [(p.name, *(figure_text(p.speeds[engine]) for engine in engines)) for p in timed],
        )


def _program(program: ProgramTime) -> Part:
    profile, total = program.profile, program.profile.total
    rows = [(layout, format_cycles(us), f"{us:,}") for layout, us in program.layouts.items()]
    if (known := program.published) is not None:
        rows.append((f"published ({known.grade})", format_cycles(known.microseconds), ""))
    caption = f"Time for {program.name}: {total.orders:,} orders (engine {program.engine})."
    yield Table(caption, ("layout", "time", "µs"), rows)
    sentences = [_STOPS[profile.stop]] if profile.stop in _STOPS else []
    if profile.assembly is not None and profile.assembly.note:
        sentences.append(f"Nothing could be moved, because {profile.assembly.note}.")
    if total.cycles:
        sentences.append(
            f"It spends {total.waiting / total.cycles:.0%} of its time waiting for mercury, "
            f"{total.arithmetic / total.cycles:.0%} on arithmetic and "
            f"{total.printing / total.cycles:.0%} on input and output."
        )
    if known is not None:
        sentences.append(
            f"Our routine tries {profile.mix[Op.DIV]:,} divisors, in "
            f"{program.layouts[SOURCE_ORDER] / known.microseconds:.0%} of the recalled time in "
            f"source order and {total.cycles / known.microseconds:.0%} placed. The rules were "
            "not fitted to this figure, and the original routine is not known."
        )
    yield " ".join(sentences)


def _games(games: list[GameTime]) -> Part:
    yield Table(
        f"Kirsch's games, each for as many trials as he played, placed (engine {games[0].engine}).",
        ("game", "trials", "a second", "time", *games[0].parts),
        [
            (
                game.name,
                f"{game.trials:,}",
                f"{game.trials_a_second:.1f}",
                format_cycles(game.profile.total.cycles),
                *(f"{part / game.profile.total.cycles:.0%}" for part in game.parts.values()),
            )
            for game in games
        ],
    )
    yield Table(
        "The same games in other layouts. Swapped, the animal is in the mercury and the rest is "
        "in the Williams memory.",
        ("game", *games[0].layouts),
        [(game.name, *map(format_cycles, game.layouts.values())) for game in games],
    )


def tables(result: Throughput) -> Part:
    yield Table(
        f"Two tables of the 1950s, computed again (engine {result.tables[0].engine}).",
        ("example", "orders", "time", "of which typing"),
        [
            (table.name, f"{table.orders:,}", *map(format_cycles, (table.cycles, table.typing)))
            for table in result.tables
        ],
    )
    comparisons = [each for table in result.tables for each in table.comparisons]
    yield Table(
        "What they typed, beside the published digits.", ("", "published", "ours"), comparisons
    )
    agreeing = sum(each.published == each.ours for each in comparisons)
    yield (
        f"Of these {len(comparisons)} rows, {agreeing} agree in every digit. Davis and Rabinowitz "
        "computed the abscissas and weights of Gaussian quadrature on SEAC, for orders 16 to 48, "
        "and published them in 1956 (D); these digits are from later reprints. Goldberg published "
        "the Wilson quotients ((p − 1)! + 1)/p modulo p in 1953 (D); the values here are those of "
        "OEIS A002068. That he used SEAC, and went to 10,000, is recalled (R). We found neither "
        "running time, and the routines are ours."
    )


def contemporaries(result: Throughput) -> Part:
    profile = result.compared.profile
    ours = format_cycles(profile.total.cycles - profile.total.printing)
    yield Table(
        f"An estimate, not a measurement: the orders of {result.compared.name} on other machines "
        f"of the day, without input and output. {machine_name(result)} takes {ours}.",
        ("machine", "add, µs", "multiply, µs", "addresses", "estimate", "source"),
        [
            (
                machine.name,
                f"{machine.add:,}",
                f"{machine.multiply:,}",
                str(machine.addresses),
                format_cycles(machine.estimate(profile.mix)),
                f"{machine.source} ({machine.grade})",
            )
            for machine in published.CONTEMPORARIES
        ],
    )
    yield (
        "A one-address machine is charged two more additions for each order, to fetch and to "
        "store. The estimate ignores shifts, which SEAC lacked, and the length of a word: "
        "Whirlwind's had only 16 bits. The others' times are averages, with no gain from placement."
    )
