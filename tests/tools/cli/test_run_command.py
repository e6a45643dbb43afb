import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from vectors import FOLDER, load_vector

from seac.tools.running import run_program

SEAC = Path(sys.executable).with_name("seac")
CHATTER = "again: out wire, 1, word, again\nword: .fixed 1.5\n"


@pytest.mark.parametrize(
    ("name", "engine", "code"),
    [("random-1", "rtl", 0), ("tape-runs-out", "fast", 1), ("illegal", "amaranth", 1)],
)
def test_json_and_exit_code(seac, name, engine, code):
    _, tape, max_orders, expected = load_vector(name)
    options = ["--max-orders", max_orders, "--engine", engine, "--dump", "--json"]
    options += ["--input", FOLDER / f"{name}.tape"] if tape else []
    done = seac("run", FOLDER / f"{name}.img", *options, expect=code)
    assert (json.loads(done.stdout), done.stderr) == (expected, "")


def test_text_says_what_was_printed_and_why_it_stopped(seac, tmp_path):
    (tmp_path / "LOUD.SEAC").write_text(CHATTER)
    lines = seac("run", "LOUD.SEAC", "--max-orders", 2, "--check").stdout.splitlines()
    assert lines[0].split()[:3] == ["wire", "60000000000+", "1.5000000000000"]
    assert lines[2].startswith("Reached the limit")
    assert "there is no operation 7" in seac("run", FOLDER / "illegal.img", expect=1).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.img"], "missing.img: cannot read it"),
        (["notes.txt"], "must end in .seac"),
        (
            [FOLDER / "boot.img", "--input", FOLDER / "boot.img"],
            "boot.img:1:1: ",
        ),
        ([FOLDER / "boot.img", "--max-orders", "-1"], "--max-orders"),
        ([FOLDER / "boot.img", "--save", "nowhere/a.snapshot"], "no folder nowhere"),
        ([FOLDER / "boot.img", "--tubes", "hold=nan"], "hold must be above 0"),
        ([FOLDER / "boot.img", "--tubes", "default", "--engine", "fast"], "no sweep"),
        ([FOLDER / "boot.img", "--engine", "board"], "--port"),
    ],
)
def test_a_bad_call_exits_2_with_its_cause(seac, arguments, cause):
    done = seac("run", *arguments, "--json", expect=2)
    assert (cause in done.stderr, done.stdout) == (True, "")


def chattering(folder, *options):
    (folder / "loud.seac").write_text(CHATTER)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen([SEAC, "run", "loud.seac", *options], cwd=folder, text=True, **pipes)
    process.stdout.readline()
    return process


def test_ctrl_c_says_where_it_was_and_still_saves(tmp_path):
    with chattering(tmp_path, "--save", "s.snapshot") as process:
        process.send_signal(signal.SIGINT)
        printed, errors = process.communicate()
    assert (process.returncode, errors) == (130, "")
    assert "Interrupted; it would go on at address" in printed
    assert (tmp_path / "s.snapshot").exists()


def test_a_closed_pipe_ends_the_run_quietly(tmp_path):
    with chattering(tmp_path) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 2)


def test_the_paper_is_alone_on_standard_output(seac, tmp_path):
    source = "out flexowriter, 1, x\nout wire, 1, x\nout teletype, 1, x\nadd! x, x, x\nx: .int 1"
    (tmp_path / "a.seac").write_text(source)
    done = seac("run", "a.seac", "--paper", "--engine", "fast")
    assert (done.stdout, done.stderr) == ("00000000001+\n" * 2, "")


@pytest.mark.parametrize(("style", "stream"), [((), "stdout"), (("--json",), "stderr")])
def test_a_halt_says_how_much_tape_is_unread(seac, tmp_path, style, stream):
    (tmp_path / "a.seac").write_text("in! wire, 1, x\nx: .int 0")
    done = seac("run", "a.seac", "--input", "-", "--engine", "fast", *style, stdin="1\n2\n3\n")
    assert "2 words of its tape unread" in getattr(done, stream)


def test_a_check_a_trace_and_a_waveform_watch_one_run_of_another_model(seac, tmp_path):
    (tmp_path / "a.seac").write_text("l: add x, x, x\ncmp #0, x, l\nmul! x, x, x\nx: .int 1")
    options = ("--model", "multiplier-digits=4", "--json")
    watched = seac("run", "a.seac", "--check", "--trace", "--vcd", "t.vcd", *options).stdout
    *trace, record = map(json.loads, watched.splitlines())
    assert record == run_program(tmp_path / "a.seac", engine="fast", model="multiplier-digits=4")
    assert [line["order"] for line in trace] == list(range(1, record["orders"] + 1))
    assert (tmp_path / "t.vcd").stat().st_size > 1000


def test_the_first_overflow_is_named(seac, tmp_path):
    (tmp_path / "a.seac").write_text("l: cmp #0, x, m\nadd! x, x, x\nm: add x, x, x, l\nx: .int 1")
    assert re.search(r"Order 88 overflowed first.*a\.seac:3", seac("run", "a.seac").stdout)
