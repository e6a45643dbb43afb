"""What the commands write: never over a source, and legibly on a narrow terminal."""

import re
import sys

import pytest
from typer.testing import CliRunner

from seac.sim.errors import SeacError
from seac.tools.cli.app import build_app
from seac.tools.cli.common import print_table

PART = "choose: add! move, move, move\n"


@pytest.mark.parametrize(
    "call",
    [
        "asm top.seac -o",
        "disasm top.seac -o",
        "verilog --program top.seac -o",
        "profile top.seac --save",
        "throughput --program top.seac --report",
        "tournament --opponent top.seac --csv",
    ],
)
def test_an_included_file_is_not_written_over(tmp_path, monkeypatch, call):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "top.seac").write_text('.include "part.seac"\n.if !defined(move)\nmove:\n.endif')
    (tmp_path / "part.seac").write_text(PART)
    error = CliRunner().invoke(build_app(), [*call.split(), "part.seac"]).exception
    assert isinstance(error, SeacError)
    assert re.match("part.seac: (this command uses|that is source)", str(error))
    assert (tmp_path / "part.seac").read_text() == PART


def test_a_narrow_terminal_breaks_no_number(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("TERM", "xterm")
    row = ["kirsch.seac:41", "1,234,567", "(50.3–54.0)", "mul stimulus, #fixed(2 ** -20), cell"]
    print_table(["line", "orders", "trials won, %", "source"], [row], text_columns=(0, 3))
    assert " ".join(row[:3]) in capsys.readouterr().out


def test_profile_sets_a_parameter(tmp_path):
    source = tmp_path / "count.seac"
    source.write_text(".param n\nl: add x, #1, x\ncmp x, #n, l\nadd! x, x, x\nx: .int 0")
    call = ["profile", str(source), "--set", "n=3", "--engine", "fast"]
    assert "after 7 orders" in CliRunner().invoke(build_app("profile"), call).output
