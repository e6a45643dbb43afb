"""The debugger, snapshots and triggers, on small and large inputs.

Usage: python tests/benchmarks/instruments.py
"""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import SEAC, Process, best_seconds

from seac.sim.engines import create_machine
from seac.tools.debug import execute, open_debugger
from seac.tools.game import Settings, build_game
from seac.tools.programs import Program
from seac.tools.snapshot_file import read_snapshot, write_snapshot
from seac.tools.waveform import Window, record_waveform

ADDER = "top: in wire, 1, x\nadd x, sum, sum, top\nx: .int 0\nsum: .int 0\n"
TAPES = (1000, 1_000_000)  # words
ECHO = "--opponent echo:10 --time-constant 2 --lead 1000 --seed 2"
LOCK_IN = 53_862  # the last trial that the animal loses in that game


def show(name, work):
    print(f"{best_seconds(work)[0] * 1000:9,.1f} ms  {name}", flush=True)


def command(line):
    show(f"seac {line}", Process([*SEAC, *line.split()]))


def with_tape(words):
    tape = f"{words}.tape"
    Path(tape).write_text("00000000001+\n" * words)
    command(f"debug adder.seac --input {tape} -c step")
    command(f"debug adder.seac --input {tape} --script 1000-steps")
    command(f"run adder.seac --input {tape} --max-cycles 999 --save a.snapshot")
    command("run a.snapshot --max-cycles 9999")
    state = read_snapshot("a.snapshot")
    show(f"write_snapshot, {words:,} words", lambda: write_snapshot("a.snapshot", state))
    show(f"read_snapshot, {words:,} words", lambda: read_snapshot("a.snapshot"))
    debugger = open_debugger("a.snapshot")
    show(f"100 steps, {words:,} words", lambda: [execute(debugger, "step") for _ in range(100)])
    show(f"10 steps back, {words:,} words", lambda: [execute(debugger, "back") for _ in range(10)])


def with_game():
    for more in ("", f"--vcd a.vcd --from-trial {LOCK_IN} --for-orders 30"):
        command(f"play {ECHO} {more}")
    command(f"debug {ECHO} -c go")
    game = build_game(Settings("echo:10", time_constant=2, lead=1000))
    program = Program(game.image(2), game.assembly)

    def trace():
        window = Window(from_trial=LOCK_IN, for_orders=30)
        with record_waveform("a.vcd", window, assembly=game.assembly) as waveform:
            game.play(2, run=waveform.run)

    def debug(place="printing.finish", condition=None):
        debugger = open_debugger(program)
        debugger.break_at(place, condition)
        debugger.go()
        return debugger

    show("that game: Machine.run", lambda: create_machine(program.state).run())
    show("that game: record_waveform", trace)
    show("that game: Debugger.go, with a breakpoint", debug)
    show("the same, with a test at every trial", lambda: debug("tally.trial", "trials < 0"))
    debugger = debug()
    show("at its end: Debugger.back", debugger.back)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        Path("adder.seac").write_text(ADDER)
        Path("1000-steps").write_text("step\n" * 1000)
        for size in TAPES:
            with_tape(size)
        with_game()
