"""The sweep of the models. Only the last test builds any."""

import json
import re

import pytest

from seac.hdl.isa import MODELS, SEAC, Model
from seac.sim.engines import create_machine
from seac.tools.asm import assemble
from seac.tools.game import play
from seac.tools.models import ModelRow, Size, Sweep, account, plot_sweep, sweep_models
from seac.tools.reproduce.chapters.models import chapter
from seac.tools.reproduce.results import Plan, Table

OTHER = Model(4, 2)
SQUARES = """
        .param  n = 1
        in      wire, 1, x
again:  mull    x, x, y
        add     count, #1, count
        cmp     count, #n, again
        out!    wire, 1, y
x:      .int    0
y:      .int    0
count:  .int    0
"""


@pytest.fixture
def program(tmp_path):
    (tmp_path / "in.tape").write_text("00000000003+\n")
    (path := tmp_path / "squares.seac").write_text(SQUARES)
    return path


def test_each_program_is_placed_for_and_run_on_each_model(seac, program, tmp_path):
    call = "--program", program, "--set", "n=9", "--input", "in.tape", "--model", OTHER
    done = seac("sweep", *call, "--plot", "sweep.svg", "--json")
    other, own = map(json.loads, done.stdout.splitlines())
    assert (other["model"], other["parts"], own["model"]) == (str(OTHER), 130, str(SEAC))
    assert own["cycles"]["game"] == play(engine="fast").cycles
    image = assemble(program, parameters={"n": 9}, model=OTHER).image
    machine = create_machine(image, "fast", model=OTHER)
    machine.feed([6])
    assert (machine.run(), machine.cycles) == (other["stop"], other["cycles"]["program"])
    assert other["speed"]["prime"] == own["cycles"]["prime"] / other["cycles"]["prime"] > 1.5
    assert "<svg" in (tmp_path / "sweep.svg").read_text()


@pytest.mark.slow
def test_a_program_that_does_not_halt_is_marked(seac, program):
    done = seac("sweep", "--program", program, "--model", SEAC, expect=1)
    assert "timed until it ran out of input" in " ".join(done.stdout.split())
    sweep = sweep_models(program, models=[], parameters={"n": 99}, tape=[0], max_orders=5)
    assert "reached its limit" in " ".join(account.notes(sweep))


def test_the_best_trade_offs_are_those_that_nothing_beats():
    rows = [
        ModelRow(Model(2, 1), {"work": 10}, Size(900, 40, None, "40 block RAMs of 30")),
        ModelRow(Model(4, 1), {"work": 60}, Size(130, 9, 30.0)),
        ModelRow(SEAC, {"work": 100}, Size(100, 9, 30.0)),
        ModelRow(Model(8, 2), {"work": 50}, Size(110, 9, 30.0)),
        ModelRow(Model(16, 1), {"work": 120}, Size(100, 9, 30.0)),
        ModelRow(Model(32, 1), {"work": 200}, Size(90, 9, 30.0)),
    ]
    sweep = Sweep(rows[1:], {"work": "the work"})
    assert list(account.findings(sweep)) == [
        "In the work, multiplying by 2 digits at a time would have saved 50% of the time, for 10 "
        "more logic cells; delay lines of 4 words would have saved 40% of the time, for 30 more "
        "logic cells."
    ]
    sweep = Sweep(rows, {"work": "the work"})
    assert sweep.best("work") == [rows[5], rows[2], rows[3]]
    assert account.table_of(sweep)[1][0][-3:] == ["900", "40", "does not fit"]
    assert sweep.record(rows[0]).items() >= {"fits": False, "best_for": []}.items()
    lines = {line.get_label(): line for line in plot_sweep(sweep).axes[0].lines}
    assert list(lines["best trade-offs"].get_xdata()) == [90, 100, 110]


@pytest.mark.slow
def test_the_reports_chapter_has_every_model():
    body = chapter(Plan()).body
    (table,) = (part for part in body if isinstance(part, Table))
    assert len(table.rows) == len(MODELS)
    assert any(re.match("In Kirsch's game, multiplying by 4", str(part)) for part in body)


@pytest.mark.slow
def test_a_board_adds_sizes_and_says_what_does_not_fit(seac):
    call = "--board", "icebreaker", "--model", "words-per-line=2", "--json"
    short, own = map(json.loads, seac("sweep", *call).stdout.splitlines())
    assert not short["fits"] and short["shortage"] == f"{short['ram_blocks']} block RAMs of 30"
    built = json.loads(seac("synth", "--board", "icebreaker", "--json").stdout)
    assert all(own[key] == built[key] for key in ("logic_cells", "ram_blocks", "fmax_mhz"))
