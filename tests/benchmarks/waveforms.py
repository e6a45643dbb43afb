"""Our waveforms beside Verilator's own VCD tracing, on the default game, written to memory.

Usage: python tests/benchmarks/waveforms.py
Exits 1 unless `--signals hdl` makes twice Verilator's pulses a second, by the wall clock.
"""

import resource
import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import peers
import pywellen

from seac.sim.engines import create_machine
from seac.tools.game import build_game
from seac.tools.verilog import export_verilog
from seac.tools.waveform import record_waveform

TARGET = 2
ROUNDS = 5
PULSES = 1_920_000
MEMORY_BACKED = "/dev/shm"
OURS = [("a.vcd", "hdl"), ("a.vcd", "default"), ("a.vcd.gz", "hdl"), ("a.fst", "hdl")]


class Trial(NamedTuple):
    seconds: float
    processor_seconds: float
    size: int


def ours(image, name, signals, pulses=PULSES):
    machine, path = create_machine(image), Path(name)
    path.unlink(missing_ok=True)
    began, used = time.perf_counter(), time.process_time()
    with record_waveform(path, signals=[signals], megabytes=10_000) as waveform:
        waveform.run(machine, max_cycles=pulses)
    return Trial(time.perf_counter() - began, time.process_time() - used, path.stat().st_size)


def verilators(image, program, pulses=PULSES):
    """Its processor time includes loading and reading back the memory, which is about 5%."""
    path = Path("peer.vcd")
    path.unlink(missing_ok=True)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds, _ = peers.run_peer(program, image, pulses)
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return Trial(seconds, used, path.stat().st_size)


def count_signals(name):
    return len(list(pywellen.Waveform(name).all_vars()))


def show(name, signals, trials):
    best = Trial(*map(min, zip(*trials, strict=True)))
    print(
        f"{name:28} {signals:4} signals {PULSES / best.seconds / 1e6:5.2f} M pulses/s "
        f"({PULSES / best.processor_seconds / 1e6:.2f} by processor time) "
        f"{best.size / PULSES:6.1f} bytes a pulse",
        flush=True,
    )
    return best


def main():
    image = build_game().image(0)
    with TemporaryDirectory() as build, TemporaryDirectory(dir=MEMORY_BACKED) as out, chdir(out):
        (Path(build) / "seac.v").write_text(export_verilog())
        peer, program, _ = peers.build_verilator(Path(build), "--trace")
        counts = {}
        for name, signals in OURS:  # which also compiles our code
            ours(image, name, signals, 4800)
            counts[name, signals] = (
                counts["a.vcd", signals] if ".gz" in name else count_signals(name)
            )
        verilators(image, program, 4800)
        peers_signals = count_signals("peer.vcd")

        in_turns = [(verilators(image, program), ours(image, *OURS[0])) for _ in range(ROUNDS)]
        theirs = show(f"{peer}, .vcd", peers_signals, [pair[0] for pair in in_turns])
        mine = show("seac, hdl, .vcd", counts[OURS[0]], [pair[1] for pair in in_turns])
        for name, signals in OURS[1:]:
            trials = [ours(image, name, signals) for _ in range(2)]
            show(f"seac, {signals}, {name[1:]}", counts[name, signals], trials)
    ratio = theirs.seconds / mine.seconds
    by_processor = theirs.processor_seconds / mine.processor_seconds
    print(f"--signals hdl: {ratio:.1f} times {peer} ({by_processor:.1f} by processor time)")
    return int(ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())
