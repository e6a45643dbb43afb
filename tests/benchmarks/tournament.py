"""Times whole round robins, ours and Axelrod-Python's.

    python tests/benchmarks/tournament.py [ROUNDS]

Axelrod-Python is installed in build/axelrod. It plays its own game, the prisoner's dilemma, between
40 of its simplest strategies, once for each pair so that it cannot reuse a match. Its time by the
clock leaves out its start-up, and ours does not.
"""

import resource
import subprocess
import sys
import tempfile
import time
import venv
from itertools import count, islice
from pathlib import Path

from seac.tools.asm import firmware_file

ROOT = Path(__file__).parents[2]
SEAC = Path(sys.executable).with_name("seac")
AXELROD = ROOT / "build" / "axelrod"
AXELROD_RELEASE = "axelrod==4.13.1"  # later ones bring PyTorch, which these strategies do not use
GAMES, TRIALS = 5, 1000

AXELROD_TOURNAMENT = """
import sys, time, axelrod
simple = {"max_memory_depth": 2, "long_run_time": False, "makes_use_of": []}
players = [each() for each in axelrod.filtered_strategies(simple)[:40]]
tournament = axelrod.Tournament(players, turns=1000, repetitions=1, seed=1)
started = time.perf_counter()
tournament.play(progress_bar=False, processes=int(sys.argv[1]) or None)
print(len(players) * (len(players) + 1) // 2 * 1000, time.perf_counter() - started)
"""
COUNTER = """
choose: mask    rival_past, #{size} - 1, context
        load    counts, context, count
        cmp     #0, count, expect_1
        sub     #1, #matching, move, chosen
expect_1: add   #matching, #0, move, chosen
learn:  add     rival, rival, step
        sub     step, #1, step
        add     count, step, count
        store   count, counts, context
        remember rival, rival_past
        .goto   learned
context: .int 0
count:  .int 0
step:   .int 0
counts: .space {size}
"""
STUBBORN = """
choose: cmp     losses, #{patience}, chosen
        sub     #1, move, move
        add     #0, #0, losses, chosen
learn:  differ  move, rival, differed
        sub     differed, #matching, differed
        cmpm    differed, #1, lost
        add     #0, #0, losses, learned
lost:   add     losses, #1, losses, learned
losses: .int 0
differed: .int 0
"""


def routines():
    """A class's entries: equal numbers of seven kinds, from one order long to Kirsch's animal."""
    echo, inverse, *others = (
        firmware_file(f"{name}.seac").read_text("utf-8")
        for name in ("echo", "inverse", "shannon", "seer", "kirsch")
    )
    for number in count():
        yield COUNTER.format(size=2 << number % 6)
        yield STUBBORN.format(patience=1 + number)
        yield echo.replace("plays = 10", f"plays = {1 + number}")
        yield inverse.replace("percent = 25", f"percent = {5 * number}")
        yield from (f"{text}; entry {number}\n" for text in others)


def timed(command):
    """Seconds by the clock and of the processors, and what the command printed."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, sum(after[:2]) - sum(before[:2]), done.stdout


def report(name, trials, timings):
    seconds, processor, _ = min(timings)
    rate = trials / seconds / 1e6
    print(f"{name:42} {trials / 1e6:8.2f} {seconds:8.2f} {processor:8.2f} {rate:10.3f}", flush=True)


def ours(name, entries, suffix, rounds, *options):
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(entries):
            (Path(folder) / f"entry{number}{suffix}").write_text(text, "utf-8")
        command = [SEAC, "tournament", folder, "--json", *options]
        timings = [
            timed([*command, f"--games={GAMES}", f"--trials={TRIALS}"]) for _ in range(rounds)
        ]
    assert timings[0][2].count('"forfeit": null') == len(entries)
    report(name, len(entries) * (len(entries) - 1) * GAMES * TRIALS, timings)


def axelrod():
    python = AXELROD / "bin" / "python"
    if not (AXELROD / "installed").exists():
        venv.create(AXELROD, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "-q", AXELROD_RELEASE], check=True)
        (AXELROD / "installed").touch()
    for name, processes in (("one process", "0"), ("two processes", "2")):
        _, processor, printed = timed([python, "-c", AXELROD_TOURNAMENT, processes])
        turns, seconds = map(float, printed.split())
        report(f"Axelrod-Python, 40 players, {name}", turns, [(seconds, processor, "")])


def main(rounds):
    timed([SEAC, "tournament", "seer", "random"])  # compiles the engine, if need be
    print(f"{'':42} {'M trials':>8} {'seconds':>8} {'CPU s':>8} {'M trials/s':>10}")
    ours("40 routines", [*islice(routines(), 40)], ".seac", rounds)
    ours("40 routines, one worker", [*islice(routines(), 40)], ".seac", rounds, "--workers=1")
    ours("130 routines", [*islice(routines(), 130)], ".seac", 1)
    functions = [f"def player(turn):\n    return turn.theirs[-{back}]\n" for back in range(1, 6)]
    ours("5 Python files", functions, ".py", 1)
    axelrod()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
