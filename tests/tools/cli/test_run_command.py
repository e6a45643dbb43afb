import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from vectors import FOLDER, load_vector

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
            "boot.img:1:1: 'start' is not a word",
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


def test_a_terminal_without_greek_letters_still_gets_the_listing(seac, tmp_path):
    (tmp_path / "a.seac").write_text("add! x, x, x\nx: .int 1")
    assert "add!" in seac("asm", "a.seac", env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout
