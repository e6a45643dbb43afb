import io
import json

import pytest
from loops import run_image

from seac.hdl.isa import Op
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.progress import listening
from seac.tools.asm import assemble_text
from seac.tools.game import Settings, build_game
from seac.tools.profiling import (
    OrderTrace,
    Profiler,
    ProfileSoFar,
    Time,
    profile_game,
    profile_program,
)
from seac.tools.programs import Program

SOURCE = """\
        .macro  square x
        mull    x, x, y
        .endmacro
count:  add     n, #1, n
        square  n
        cmp     n, #3, count
show:   out!    wire, 1, y
n:      .int    0
y:      .int    0
"""


def program(text=SOURCE):
    assembly = assemble_text(text, name="p.seac", optimize=False)
    return Program(assembly.image, assembly)


@pytest.mark.parametrize("engine", ["fast", "rtl"])
def test_time_is_split_by_line_and_routine_and_adds_up(engine):
    profile = profile_program(program(), engine=engine)
    assert profile.stop == "halt"
    assert profile.total.cycles == run_image(program().state)[1].cycles
    assert profile.mix == {Op.ADD: 3, Op.MULL: 3, Op.CMP: 3, Op.OUT: 1}
    slowest, printing, *_ = profile.by_line()
    # At address 1, after a store to 4, it waits 4; then 2 for n, 7 for n again, and 4 for y.
    assert slowest == ("p.seac:5", "square n", Time(3, 3 * 17 * 48, 3 * 48 * 48, 0))
    assert (printing.name, printing.time.printing) == ("p.seac:7", 72 * 48)
    assert [(row.name, row.time.orders) for row in profile.by_routine()] == [
        ("count", 9),
        ("show", 1),
    ]


def test_a_profile_follows_the_model(tmp_path):
    (tmp_path / "p.seac").write_text(SOURCE)
    model = "words-per-line=16,multiplier-digits=4"
    profile = profile_program(tmp_path / "p.seac", model=model, engine="fast")
    [square] = [row for row in profile.by_line() if row.text == "square n"]
    assert square.time.arithmetic == 3 * (4 + 11) * 48
    assert profile_program(profile.assembly, engine="fast").total == profile.total


def test_the_tubes_keep_nothing_waiting_but_the_first_fetch():
    source = ".memory williams\nin wire, 8, t\n" + SOURCE + "t: .space 8"
    assert profile_program(program(source), tape=range(8), engine="fast").total.waiting == 48


def test_a_run_taken_up_in_mid_order_shows_no_negative_time():
    machine = create_machine(program().state, "rtl")
    machine.run(max_cycles=3000)
    profile = profile_program(Program(machine.snapshot()))
    machine.run()
    assert profile.total.cycles == machine.cycles - 3000
    assert all(time.waiting >= 0 for time in profile.by_address.values())
    assert profile.by_line()[0].name.startswith("address ")


@pytest.mark.parametrize("engine", ["fast", "rtl"])
def test_watching_does_not_change_a_game(engine):
    game = build_game(Settings(trials=200))
    machines = [create_machine(game.image(1), engine) for _ in range(3)]
    machines[0].run()
    profiler, file = Profiler(), io.StringIO()
    with machines[1].observed_by(profiler, OrderTrace(machines[1], file, orders=(50, 60))):
        machines[1].run()
    assert profiler.profile().total.cycles == machines[0].cycles
    assert len(file.getvalue().splitlines()) == 1 + 11
    machines[2].run(log=OrderTrace(machines[2], io.StringIO(), game.assembly, orders=(50, 60)))
    assert machines[0].snapshot() == machines[1].snapshot() == machines[2].snapshot()
    profile = profile_game(game, 1, engine=engine)
    assert (profile.total.cycles, profile.total.orders) == (machines[0].cycles, machines[0].orders)
    assert {row.name for row in profile.by_routine()} == {"animal", "opponent", "tally", "printing"}


def test_ctrl_c_hands_over_the_profile_so_far():
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(ProfileSoFar) as caught, listening(interrupt):
        profile_program(program("a: add 9, 9, 9, a"), engine="fast")
    assert caught.value.profile.stop == "interrupted"
    assert caught.value.profile.total.orders > 0


def trace(**options):
    loaded, file = program(), io.StringIO()
    machine = create_machine(loaded.state, "fast")
    log = OrderTrace(machine, file, loaded.assembly, **options)
    for limit in (4, 5, None):  # in several batches
        machine.run(max_orders=limit, log=log)
    return file.getvalue().splitlines()


def test_the_trace_can_be_limited_by_order_or_by_time():
    whole = [json.loads(line) for line in trace(as_json=True)]
    assert [record["order"] for record in whole] == list(range(1, 11))
    assert sum(record["took"] for record in whole) == whole[-1]["cycles"]
    assert [record["stored"] for record in whole[3:6]] == ["00000000002+", "00000000004+", None]
    by_time = trace(as_json=True, cycles=(whole[2]["cycles"], whole[6]["cycles"] - 1))
    assert by_time == trace(as_json=True, orders=(3, 6)) == [json.dumps(r) for r in whole[2:6]]
    _heading, line = trace(orders=(5, 5))
    assert " ".join(line.split()[3:]) == "1 mull n, n, y, 2 00000000004+ 4 p.seac:5"
    with pytest.raises(SeacError, match="cannot go from order 6 to order 3"):
        trace(orders=(6, 3))


def test_the_command_saves_a_profile_that_asm_takes(seac, tmp_path):
    (tmp_path / "p.seac").write_text(SOURCE)
    done = seac("profile", "p.seac", "--engine", "fast", "--save", "p.profile", "--json")
    total, *rows = map(json.loads, done.stdout.splitlines())
    for kind in ("line", "routine"):
        assert sum(row["cycles"] for row in rows if row["kind"] == kind) == total["cycles"]
    seac("asm", "p.seac", "--profile", "p.profile", "-o", "p.img")
    assert "address" in seac("profile", "p.img", "--engine", "fast").stdout


def test_the_command_profiles_a_game_and_reports_a_stuck_program(seac, tmp_path):
    assert "opponent" in seac("profile", "--trials", 20, "--engine", "fast").stdout
    (tmp_path / "p.seac").write_text("in! wire, 1, 9")
    assert "ran out of input" in seac("profile", "p.seac", "--engine", "fast", expect=1).stdout
    assert "not both" in seac("profile", "p.seac", "--trials", 20, expect=2).stderr
