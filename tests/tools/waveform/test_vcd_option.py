import gzip
import json
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from traces import read_changes
from vectors import FOLDER, load_vector

from seac.tools.waveform import list_signals

SEAC = Path(sys.executable).with_name("seac")


def last_lines(path):
    return path.read_text().splitlines()[-60:]


def test_run_gives_the_same_result_with_a_waveform(seac, tmp_path):
    _, _, max_orders, expected = load_vector("random-1")
    done = seac(
        *("run", FOLDER / "random-1.img", "--input", FOLDER / "random-1.tape", "--dump", "--json"),
        *("--max-orders", max_orders, "--vcd", "a.vcd", "--from-cycle", 5000, "--to-cycle", 6000),
    )
    assert (json.loads(done.stdout), done.stderr) == (expected, "")
    pulses = read_changes(tmp_path / "a.vcd")["seac.clock.pulse"]
    assert pulses == [(cycle, cycle % 48) for cycle in range(5000, 6000)]


def test_play_opens_the_window_at_a_trial_and_plays_the_same_game(seac, tmp_path):
    game = ("play", "--trials", 60, "--json")
    done = seac(*game, "--vcd", "a.vcd", "--from-trial", 50, "--for-orders", 1)
    assert done.stdout == seac(*game, "--engine", "fast").stdout
    changes = read_changes(tmp_path / "a.vcd")
    assert [word for _, word in changes["seac.bus.word_written"]] == ["-", f"{50:011X}+"]


def test_a_machine_that_sticks_leaves_a_whole_file(seac, tmp_path):
    done = seac("run", FOLDER / "illegal.img", "--vcd", "a.vcd", "--json", expect=1)
    assert last_lines(tmp_path / "a.vcd")[-1] == f"#{json.loads(done.stdout)['cycles']}"
    assert read_changes(tmp_path / "a.vcd")["seac.control.operation"][-1][1] == "illegal"


def test_the_file_and_its_window_follow_their_options(seac, tmp_path):
    (tmp_path / "a.seac").write_text("again: add x, x, x, again\nx: .int 1\n")
    run = ("run", "a.seac", "--max-orders", 99, "--vcd", "a.vcd.gz", "--vcd-strict")
    seac(*run, "--from-overflow", "--history", 100, "--for-cycles", 20)
    text = gzip.decompress((tmp_path / "a.vcd.gz").read_bytes()).decode()
    assert (text.count("\n#"), "$var string" in text) == (121, False)
    assert "--history goes with" in seac(*run, "--history", 100, expect=2).stderr


def test_the_cap_is_reported_even_with_json(seac):
    done = seac("run", FOLDER / "add-slowest.img", "--vcd", "a.vcd", "--vcd-limit", 0.01, "--json")
    assert "size limit of 0.01 MB" in done.stderr


def test_fast_explains_why_it_has_no_waveform(seac, tmp_path):
    done = seac("run", FOLDER / "boot.img", "--vcd", "a.vcd", "--engine", "fast", expect=2)
    assert "has no pulses" in done.stderr
    assert not list(tmp_path.iterdir())


def test_signals_can_be_listed_without_a_program(seac):
    assert "arithmetic.carry" in seac("run", "--list-signals").stdout


@pytest.mark.slow
@pytest.mark.parametrize("command", [["run", "loop.seac"], ["play", "--trials", "1000000000"]])
def test_ctrl_c_leaves_a_whole_file(tmp_path, command):
    (tmp_path / "loop.seac").write_text("again: add n, n, n, again\nn: .int 0\n")
    command = [SEAC, *command, "--vcd", "a.vcd", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        while process.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*part")):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        cycles = json.loads(process.communicate()[0])["cycles"]
    assert process.returncode == 130
    stamps = [line for line in last_lines(tmp_path / "a.vcd") if line.startswith("#")]
    assert stamps[-2:] == [f"#{cycles - 1}", f"#{cycles}"]
    assert read_changes(tmp_path / "a.vcd")["seac.clock.pulse"][-1][0] == cycles - 1


@pytest.mark.slow
@pytest.mark.skipif(
    not (shutil.which("gtkwave") and shutil.which("xvfb-run")), reason="needs gtkwave and xvfb-run"
)
def test_gtkwave_opens_the_layout_with_every_signal(seac, tmp_path):
    seac("run", FOLDER / "add-fastest.img", "--vcd", "a.vcd")
    (tmp_path / "list.tcl").write_text("puts [gtkwave::getDisplayedSignals]\ngtkwave::/File/Quit\n")
    command = ["xvfb-run", "--auto-servernum", "gtkwave", "--script", "list.tcl", "a.gtkw"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    shown = re.findall(r"seac\.([a-z_.]+)", done.stdout)
    assert shown == [name for name, _, _ in list_signals(["default"])]
