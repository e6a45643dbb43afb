"""No file is lost to a closed stream, a signal or a strange name."""

import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from seac.tools.snapshot_file import read_snapshot

SEAC = Path(sys.executable).with_name("seac")
RUN = "seac run loud.seac --engine fast"


@pytest.fixture(autouse=True)
def _loud_program(tmp_path, monkeypatch):
    (tmp_path / "loud.seac").write_text("again: out wire, 1, word, again\nword: .fixed 1.5\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{SEAC.parent}{os.pathsep}{os.environ['PATH']}")


def shell(script):
    command = ["bash", "-o", "pipefail", "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, done.stderr


def test_a_run_is_finished_and_saved_after_its_reader_has_gone():
    assert shell(f"{RUN} --max-orders 100000 --save k.snapshot | head -1") == (0, "")
    assert read_snapshot("k.snapshot").orders == 100_000


def test_a_run_with_no_limit_is_saved_where_its_reader_left_it():
    assert "stops here" in shell(f"{RUN} --save k.snapshot | head -1")[1]
    assert read_snapshot("k.snapshot").orders > 0


def test_a_table_is_finished_after_the_reader_has_gone():
    assert shell("seac tournament --games 2 --trials 9 --json --csv t.csv | true") == (0, "")
    assert len(Path("t.csv").read_text().splitlines()) > 1


def test_a_full_output_is_reported_after_the_saving():
    code, errors = shell(f"{RUN} --max-orders 9999 --save k.snapshot > /dev/full")
    assert (code, "No space left" in errors) == (2, True)
    assert read_snapshot("k.snapshot").orders == 9999


@pytest.mark.parametrize("output", ["/dev/stdout >> log", "/dev/fd/3 3>> log", "log 2>> log"])
def test_a_file_that_the_shell_opened_is_added_to(output):
    Path("log").write_text("kept\n")
    assert shell(f"seac asm loud.seac -o {output}")[0] == 0
    assert Path("log").read_text().startswith("kept\nstart ")


def test_closed_streams_are_empty_ones():
    assert shell(f"{RUN} --max-orders 9 --input - --save k.snapshot <&- >&- 2>&-")[0] == 0
    assert read_snapshot("k.snapshot").orders == 9


def test_a_name_that_is_not_utf_8():
    name = r"$'\xff.seac'"
    script = f"cp loud.seac {name}; seac run {name} --max-orders 1 --trace --engine fast > out"
    assert shell(script) == (0, "")
    assert "?.seac:1" in Path("out").read_text()


def test_a_pipe_is_utf_8_in_any_locale():
    assert shell("PYTHONIOENCODING=cp1252 seac asm loud.seac > listing") == (0, "")
    assert "α" in Path("listing").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("number", "ctrl_c"), [(signal.SIGTERM, "''"), (signal.SIGHUP, "-")], ids=["term", "hup"]
)
def test_a_signal_to_end_saves_and_leaves_no_draft(number, ctrl_c):
    script = f"trap {ctrl_c} INT; exec seac run loud.seac --save k.snapshot --vcd t.vcd"
    with subprocess.Popen(["bash", "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(number)
        process.send_signal(number)
        assert b"Interrupted" in process.communicate(timeout=300)[0]
    assert process.returncode == 130
    assert set(os.listdir()) == {"loud.seac", "k.snapshot", "t.vcd", "t.gtkw"}  # noqa: PTH208


def test_a_run_is_saved_when_its_terminal_is_closed():
    window, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    command = ["setsid", "--ctty", "--wait", *RUN.split(), "--save", "k.snapshot"]
    with subprocess.Popen(command, **streams):
        os.close(terminal)
        while b"wire" not in os.read(window, 4096):
            pass
        os.close(window)
    assert read_snapshot("k.snapshot").orders > 0
