"""Times the engines and models beside Verilator, CXXRTL and SIMH, and checks that all agree."""

import os
import platform
import resource
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from operator import truediv
from pathlib import Path
from statistics import median

import peers

from seac.hdl.isa import LONG_OPS, MODELS, TRANSFER_OPS, WILLIAMS_BASE, Op, Order
from seac.sim.engines import create_machine
from seac.sim.engines.hdl.compiled import CompiledHarness, compiled_harness
from seac.sim.image import Image
from seac.tools.cli.common import print_table
from seac.tools.game import Settings, build_game
from seac.tools.verilog import export_rtlil, export_verilog

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from random_programs import random_program

PULSES = 50_000_000  # of the workloads that never halt
REPEATS = 5  # the best is kept; Verilator and CXXRTL, which run far longer, get two
ROUNDS, ORDERS = 9, 50_000_000  # against SIMH
SEAC = Path(sys.executable).with_name("seac")


def multiplications():
    first, count = WILLIAMS_BASE, 64
    numbers = first + count
    words = {numbers + n: (0x1234_5678_9AB * (2 * n + 1)) % (1 << 44) for n in range(2 * count)}
    for n in range(count):
        operands = numbers + n, numbers + count + n * 7 % count, numbers + 2 * count + n
        words[first + n] = Order(LONG_OPS[n % 4], *operands, first + (n + 1) % count).encode()
    return Image(first, words)


def workloads():
    ops = [op for op in Op if op not in TRANSFER_OPS]
    return {
        "game": (build_game().image(0), None),
        "multiply": (multiplications(), PULSES),
        "random": (random_program(1, orders=600, ops=ops)[0], PULSES),
    }


def time_engine(engine, image, repeats=REPEATS, **limits):
    return time_machine(create_machine(image, engine), image, repeats, **limits)


def unhinted_machine():
    harness = compiled_harness()
    circuit = replace(harness.design.circuit, hints=None)
    return CompiledHarness(circuit, harness.description).create_machine()


def time_machine(machine, image, repeats, **limits):
    times = []
    for _ in range(repeats):
        machine.load(image)
        began = time.perf_counter()
        machine.run(**limits)
        times.append(time.perf_counter() - began)
    return min(times), machine


def end_state(machine):
    return machine.cycles, machine.next, machine.overflow, machine.memory()


def time_command(*arguments, cache):
    began = time.perf_counter()
    peers.call([SEAC, *arguments], env=os.environ | {"SEAC_CACHE_DIR": str(cache)})
    return time.perf_counter() - began


def build_peers(folder):
    (folder / "seac.v").write_text(export_verilog())
    (folder / "seac.il").write_text(export_rtlil())
    built = []
    for build in (peers.build_verilator, peers.build_cxxrtl):
        try:
            built.append(build(folder))
        except peers.MissingPeerError as error:
            print(f"Missing peer {build.__name__.removeprefix('build_')}: {error}")
    return built


def compare_hdl_simulators(built, rtl_build):
    rows = {"rtl": [f"{rtl_build:.1f}"]} | {name: [f"{seconds:.1f}"] for name, _, seconds in built}
    rows["rtl with no hints"], game_seconds = [""], {}
    for workload, (image, pulses) in workloads().items():
        _, model = time_engine("fast", image, 1, max_cycles=pulses)
        ours, machine = time_engine("rtl", image, max_orders=model.orders)
        assert end_state(machine) == end_state(model), f"rtl differs from fast on {workload}"
        rows["rtl"] += [f"{model.cycles / ours / 1e6:,.0f}", ""]
        seconds, machine = time_machine(unhinted_machine(), image, 2, max_orders=model.orders)
        assert end_state(machine) == end_state(model), f"unhinted rtl differs on {workload}"
        rows["rtl with no hints"] += [
            f"{model.cycles / seconds / 1e6:,.1f}",
            f"{seconds / ours:,.0f}×",
        ]
        for name, program, _ in built:
            seconds, state = min(peers.run_peer(program, image, model.cycles) for _ in range(2))
            assert state == end_state(model), f"{name} differs from fast on {workload}"
            rows[name] += [f"{model.cycles / seconds / 1e6:,.1f}", f"{seconds / ours:,.0f}×"]
            game_seconds.setdefault(name, seconds)
    print(
        "\nMillion pulses a second, and how many times as fast rtl is. All end in the same state."
    )
    headings = ["", "build, s", *(cell for name in workloads() for cell in (name, ""))]
    print_table(headings, [[name, *cells] for name, cells in rows.items()])
    return game_seconds


def compare_models():
    rows = []
    for model in MODELS:
        compiled_harness(model).design.specialize()
        machine, image = create_machine(model=model), build_game(model=model).image(0)
        seconds, _ = time_machine(machine, image, REPEATS)
        specialised = 1 - machine.simulator.general_clocks / REPEATS / machine.cycles
        rows.append([str(model), f"{machine.cycles / seconds / 1e6:,.0f}", f"{specialised:.3%}"])
    print("\nThe game on every model")
    print_table(["model", "million pulses a second", "specialised"], rows)


def compare_with_amaranth():
    image, pulses = workloads()["game"][0], 20_000
    slow = pulses / time_engine("amaranth", image, 1, max_cycles=pulses)[0]
    seconds, machine = time_engine("rtl", image)
    print(
        f"\namaranth: {slow:,.0f} pulses a second; rtl is {machine.cycles / seconds / slow:,.0f}×."
    )


def compare_with_simh(folder):
    """In turns, with the median of the rounds: a shared processor's speed comes and goes."""
    images = {name: image for name, (image, _) in workloads().items()}
    images["game"] = build_game(Settings(trials=10**9)).image(0)
    print(f"\nfast, beside SIMH's pdp8: medians of {ROUNDS} rounds")
    for workload, image in images.items():
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(ORDERS / time_engine("fast", image, 1, max_orders=ORDERS)[0])
            with suppress(peers.MissingPeerError):
                theirs.append(peers.simh_instructions_a_second(folder, 2 * ORDERS))
        beside = "missing peer SIMH: pdp8 is not on PATH"
        if theirs:
            ratio = median(map(truediv, ours, theirs))
            beside = f"SIMH {median(theirs) / 1e6:,.0f} million instructions; {ratio:.2f}×"
        print(f"{workload}: {median(ours) / 1e6:,.0f} million orders a second; {beside}")


def main():
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cold_game = time_command("play", cache=folder / "cold")
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        os.environ["SEAC_CACHE_DIR"] = str(folder / "cache")
        began = time.perf_counter()
        compiled_harness().design.specialize()
        rtl_build = time.perf_counter() - began
        built = build_peers(folder)
        game_seconds = compare_hdl_simulators(built, rtl_build)
        print(f"\nseac play with an empty cache: {cold_game:.1f} s, {peak:.0f} MB at most")
        for peer, _, seconds in built:
            print(f"{peer}, to build and play it: {seconds + game_seconds[peer]:.1f} s")
        compare_models()
        compare_with_amaranth()
        compare_with_simh(folder)


if __name__ == "__main__":
    main()
