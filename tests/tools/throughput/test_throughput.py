import json
from pathlib import Path

import pytest
from loops import loop_source

from seac.hdl.isa import MODELS, Op
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.tools.asm import Memory
from seac.tools.programs import load_program
from seac.tools.throughput import measure_program, measure_throughput
from seac.tools.throughput.orders import time_order
from seac.tools.throughput.published import CONTEMPORARIES


@pytest.mark.parametrize(
    ("op", "mercury", "williams"),
    [
        (Op.ADD, (192, 864, 1536), 240),
        (Op.DIV, (2304, 2976, 3648), 2352),
        (Op.CMP, (192, 696, 1200), 192),
        (Op.IN, (3552, 3888, 4224), 3600),
    ],
)
def test_orders_on_the_hdl_take_the_times_of_the_rules(op, mercury, williams):
    machine = create_machine(None, "rtl")
    assert time_order(machine, op, Memory.MERCURY)[2:] == mercury
    assert time_order(machine, op, Memory.WILLIAMS)[2:] == (williams,) * 3


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_orders_follow_the_model(model):
    machine, length = create_machine(None, "fast", model=model), model.words_per_line
    for op, accesses, work in ((Op.CMP, 3, 1), (Op.MUL, 4, 44 // model.multiplier_digits)):
        if length < 32 or op == Op.CMP:
            expected = [48 * (accesses * wait + work) for wait in (1, (1 + length) / 2, length)]
            assert list(time_order(machine, op, Memory.MERCURY)[2:]) == expected


def test_the_whole_table(seac, tmp_path):
    done = seac("throughput", "--json", "--report", "t.html")
    figures = {figure["name"]: figure for figure in map(json.loads, done.stdout.splitlines())}
    assert len(figures) == len(done.stdout.splitlines())
    for name, figure in figures.items():
        assert figure["measured_us"] > 0
        assert (figure["published_us"] is None) == (figure["grade"] is None)
        if figure["published_us"] and name.endswith(("least", "mean", "most")):
            assert figure["measured_us"] == pytest.approx(figure["published_us"], rel=0.05)
    game = figures["25% inverse, placed"]
    assert sum(game["parts_us"].values()) == game["measured_us"]
    assert game["trials"] == 2960 + 2710
    assert game["measured_us"] < figures["25% inverse, source order"]["measured_us"]
    assert game["times_as_fast"].keys() == {"rtl", "fast", "amaranth"}
    assert figures["estimate: 25% inverse on SWAC"]["estimate"]
    assert figures["add, mercury, mean"]["engine"] == "rtl"
    digits = figures["gauss.seac, n=20"]["digits"] + figures["wilson.seac, limit=10000"]["digits"]
    assert len(digits) == 6 and all(each["ours"] == each["published"] for each in digits)
    page = (tmp_path / "t.html").read_text()
    assert page.count("<img") == 3 and page.count("0.07652652113349733375") == 2


@pytest.mark.slow
def test_a_quicker_multiplier_shortens_every_program():
    seac, quicker = (
        measure_throughput("fast", speeds=False, model=model).figures()
        for model in (None, "multiplier-digits=4")
    )
    for before, after in zip(seac, quicker, strict=True):
        if before.name.endswith("source order") or ".seac" in before.name:
            assert after.measured_us < before.measured_us


@pytest.mark.slow
def test_the_hdl_and_the_fast_engine_give_the_same_figures():
    hdl, fast = (measure_throughput(engine, speeds=False).figures() for engine in ("rtl", "fast"))
    assert [figure[:2] for figure in hdl] == [figure[:2] for figure in fast]


def test_a_users_program_is_timed_in_each_layout(seac, tmp_path):
    (tmp_path / "loop.seac").write_text(loop_source(0))
    text = seac("throughput", "--program", "loop.seac").stdout
    for options in ([], ["--no-optimize"]):
        seac("asm", "loop.seac", "-o", "loop.img", *options)
        cycles = json.loads(seac("run", "loop.img", "--engine", "fast", "--json").stdout)["cycles"]
        assert f"{cycles:,}" in text


def test_a_users_program_takes_parameters_and_a_model(seac, tmp_path):
    (tmp_path / "p.seac").write_text(
        ".param n\ntop: mull x, #3, x\ncmp x, #n, top\nout! wire, 1, x\nx: .int 1"
    )
    options = ["--set", "n=1000", "--model", "words-per-line=2,multiplier-digits=4", "--json"]
    lines = seac("throughput", "--program", "p.seac", *options).stdout.splitlines()
    cycles = json.loads(seac("run", "p.seac", *options).stdout)["cycles"]
    assert json.loads(lines[0])["measured_us"] == cycles


def test_a_program_that_waits_for_input_is_timed_to_its_last_whole_order(tmp_path):
    (tmp_path / "p.seac").write_text(".memory williams\ntop: in wire, 1, x, top\nx: .int 0")
    (timed,) = measure_program(tmp_path / "p.seac", tape=[0] * 3, speeds=False).programs
    assert timed.profile.stop == "input" and set(timed.layouts.values()) == {48 + 3 * 3600}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mid-word", "tubes"])
def test_a_snapshot_that_only_the_hdl_can_take_up_is_timed(name):
    path = Path(__file__).parents[2] / "fixtures" / f"version-1-{name}.snapshot"
    done = load_program(path).state.orders
    (timed,) = measure_program(path, max_orders=done + 5).programs
    assert timed.speeds.keys() == {"rtl", "amaranth"}


def test_a_program_that_never_halts_is_stopped(tmp_path):
    (tmp_path / "p.img").write_text("start 0\n0 02409024005+")
    (timed,) = measure_program(tmp_path / "p.img", engine="fast", speeds=False).programs
    assert (timed.profile.stop, timed.profile.total.orders) == ("limit", 1_000_000)
    assert list(timed.layouts) == ["as given"]


def test_a_one_address_machine_is_charged_for_fetching_and_storing():
    machines = {machine.name: machine for machine in CONTEMPORARIES}
    mix = {Op.ADD: 2, Op.DIV: 1, Op.OUT: 5}
    assert machines["SWAC"].estimate(mix) == 2 * 64 + 384
    assert machines["IBM 701"].estimate(mix) == 2 * 3 * 60 + 456 + 2 * 60


def test_the_slow_engine_is_refused():
    with pytest.raises(SeacError, match="too long"):
        measure_throughput("amaranth")
