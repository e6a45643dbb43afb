"""What placement gains, how near the optimum it comes, and how long it takes.

Run with: .venv/bin/python tests/benchmarks/placement.py
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

import numpy as np

from seac.tools.asm import assemble, assemble_text, firmware_file
from seac.tools.game import Settings, build_game
from seac.tools.game.paper import PAPER_GAMES

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from loops import additions, loop_source, run_image


def gains(title, seeds, **shape):
    ratios, seconds = [], []
    for seed in seeds:
        source = loop_source(seed, **shape)
        began = time.process_time()
        placed = assemble_text(source)
        seconds.append(time.process_time() - began)
        plain = assemble_text(source, optimize=False)
        ratios.append(run_image(plain.image)[1].cycles / run_image(placed.image)[1].cycles)
    print(
        f"{title}: {len(ratios)} loops, {min(ratios):.2f} / {median(ratios):.2f} / "
        f"{max(ratios):.2f} times as fast (least / median / most); "
        f"assembled in {median(seconds):.2f} s of CPU time, at most {max(seconds):.2f} s"
    )


def optimum(orders, variables):
    """Minor cycles a turn of an endless loop, by trying every phase of everything."""
    phases = [0, *np.indices([8] * (variables - 1), dtype=np.int16, sparse=True)]
    cycles = 0
    for (_, _, before), (a, b, c) in zip(orders[-1:] + orders, orders, strict=False):
        best = 32
        for first, second in ((a, b), (b, a)):
            for fetch in range(8):
                stops = phases[before], fetch, phases[first], phases[second], phases[c]
                best = np.minimum(
                    best, sum((stops[n + 1] - stops[n] - 1) % 8 + 1 for n in range(4))
                )
        cycles = cycles + best
    return int(np.min(cycles))


def distance_from_optimum(seeds, count, variables):
    excess = []
    for seed in seeds:
        orders = additions(seed, count, variables)
        lines = [
            f"o{n}: add v{a}, v{b}, v{c}, o{(n + 1) % count}" for n, (a, b, c) in enumerate(orders)
        ]
        image = assemble_text("\n".join(lines + [f"v{n}: .int 0" for n in range(variables)])).image
        one, two = (run_image(image, max_orders=turns * count)[1].cycles for turns in (1, 2))
        excess.append((two - one) / 48 / optimum(orders, variables) - 1)
    print(
        f"{count} additions over {variables} variables: "
        f"{excess.count(0)} of {len(excess)} optimal, "
        f"{mean(excess):.2%} above the optimum on average, {max(excess):.1%} at worst"
    )


def firmware():
    def both(title, build):
        plain, placed = (
            run_image(build(flag), max_orders=10**6)[1].cycles for flag in (False, True)
        )
        print(f"{title}: {plain / placed:.2f} times as fast")

    games = {paper.name: paper.settings for paper in PAPER_GAMES}
    games["champion"] = Settings(learner="champion")
    games["shannon against seer"] = Settings("seer", "shannon")
    for title, settings in games.items():
        endless = replace(settings, lead=None, trials=10**6)
        both(title, lambda flag, game=endless: build_game(game, optimize=flag).image())
    for name in ("prime.seac", "parity.seac"):
        both(name, lambda flag, name=name: assemble(firmware_file(name), optimize=flag).image)


if __name__ == "__main__":
    gains("40 additions over 24 variables", range(1000, 1100))
    gains(
        "a full memory, 400 additions over 106 variables",
        range(1000, 1005),
        orders=400,
        variables=106,
    )
    distance_from_optimum(range(1000, 1100), 8, 5)
    distance_from_optimum(range(1000, 1100), 14, 8)
    firmware()
