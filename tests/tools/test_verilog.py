"""The exported Verilog in two other simulators."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from random_programs import random_program
from vectors import FOLDER, NAMES, SHORT, load_vector, result_of

from seac.hdl.isa import Op
from seac.hdl.steps import Status
from seac.sim.engines import create_machine
from seac.sim.words import format_word
from seac.tools.verilog import export_verilog

TESTBENCH = Path(__file__).parents[1] / "support" / "testbench.v"
BUILD_AND_RUN = {
    "iverilog": (["iverilog", "-g2012", "-o", "bench"], ["vvp", "-n", "bench"]),
    "verilator": (["verilator", "--binary", "--top-module", "testbench"], ["obj_dir/Vtestbench"]),
}


def simulate(folder, simulator, image, tape, max_orders, model=None):
    if not shutil.which(simulator):
        pytest.skip(f"{simulator} is not installed")
    build, run = BUILD_AND_RUN[simulator]
    (folder / "seac.v").write_text(export_verilog(image, model=model))
    (folder / "tape.hex").write_text("".join(f"{word:x}\n" for word in tape))
    subprocess.run([*build, TESTBENCH, "seac.v"], cwd=folder, check=True)
    limits = [f"+orders={max_orders}", f"+words={len(tape)}"]
    log = subprocess.check_output([*run, *limits], cwd=folder, text=True, timeout=300)
    assert "unknown" not in log

    def lines(kind):
        return [list(map(int, line.split())) for line in re.findall(rf"^{kind} (.*)", log, re.M)]

    ((status, cycles, orders, following, overflow),) = lines("end")
    return {
        "stop": Status(status).name.lower().replace("stopped", "limit"),
        "cycles": cycles,
        "orders": orders,
        "next": following,
        "overflow": bool(overflow),
        "output": [format_word(word) for (word,) in lines("output")],
        "memory": [format_word(word) for _, word in sorted(lines("memory"))],
    }


@pytest.mark.parametrize(
    ("simulator", "name"),
    [("iverilog", name) for name in SHORT]
    + [pytest.param("verilator", name, marks=pytest.mark.slow) for name in NAMES],
)
def test_vector(tmp_path, simulator, name):
    *program, expected = load_vector(name)
    assert simulate(tmp_path, simulator, *program) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    "model", ["words-per-line=2,multiplier-digits=4", "words-per-line=16,multiplier-digits=2"]
)
def test_another_model_keeps_its_own_time(tmp_path, model):
    image, _ = random_program(2, ops=[Op.ADD, Op.MULR, Op.DIV, Op.CMP])
    fast = create_machine(image, "fast", model=model)
    expected = result_of(fast, fast.run(max_orders=8))
    assert simulate(tmp_path, "iverilog", image, [], 8, model) == expected


def test_the_command_writes_one_module_with_the_fixed_ports(seac, tmp_path):
    model = "--model", "words-per-line=4"
    seac("verilog", "--program", FOLDER / "add-fastest.img", "-o", "out.v", *model)
    text = (tmp_path / "out.v").read_text()
    assert re.findall(r"^module (\w+)", text, re.M) == ["seac"]
    assert re.search(r"reg \[127:0\] \S*tanks\S* +\[191:0\]", text)  # 128 lines of 192 pulses
    assert {"  input clk;", "  input rst;", "  output halted;"} <= set(text.splitlines())
