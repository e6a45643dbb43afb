"""The Python API with what a notebook has in hand: numpy's numbers, generators and assemblies."""

import json
from dataclasses import asdict

import numpy as np
import pytest

from seac.sim.errors import SeacError
from seac.tools.asm import assemble_text
from seac.tools.common.ranges import check_whole
from seac.tools.debug import open_debugger
from seac.tools.game import Settings, build_game, play, tournament
from seac.tools.game.tournament_export import plot_tournament, write_tournament_csv
from seac.tools.parity import Task, search
from seac.tools.profiling import profile_program
from seac.tools.reproduce import Plan, reproduce, write_report

SOURCE = ".param x = 0\nadd! #fixed(x), table, table\ntable: .space 2"


def test_results_from_numpy_numbers_are_plain_json():
    game = play(Settings(trials=np.int16(20)), np.uint8(3), engine="fast")
    assert json.loads(json.dumps(game.as_json()))["seed"] == 3
    run = search("a1", np.int64(1), task=Task(*np.array([2, 3, 4], np.int8)), max_trials=np.int8(2))
    assert json.loads(json.dumps(asdict(run)))["seed"] == 1
    rows = tournament({"kirsch"}, "random", sweep={"time-constant": np.arange(1, 3)}, trials=9)
    assert [json.loads(json.dumps(row.as_json()))["time_constant"] for row in rows] == [1, 2]


def test_a_whole_number_keeps_every_digit():
    assert check_whole("it", np.uint64(2**64 - 1), 0, 2**64) == 2**64 - 1


@pytest.mark.parametrize("seed", [1.5, "one", None, float("nan"), 2**64])
def test_a_seed_is_a_whole_number(seed):
    with pytest.raises(SeacError, match="the seed must be a whole number from 0 to"):
        play(seed=seed, engine="fast")


def test_a_players_name_is_not_settings():
    with pytest.raises(SeacError, match="a game needs Settings"):
        play("echo:10")


def test_a_report_from_a_generator_has_its_chapters(tmp_path):
    plan = Plan(games=2)
    write_report(tmp_path / "duel.html", reproduce(plan, only="duel"), plan)
    assert "<h2><span>1</span> The duel" in (tmp_path / "duel.html").read_text(encoding="utf-8")


def test_a_tournament_is_drawn_from_its_generator_once(tmp_path):
    rows = tournament("kirsch", "random", games=2, trials=9)
    assert plot_tournament(rows)._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(SeacError, match="there are no standings"):
        write_tournament_csv(rows, tmp_path / "table.csv")


def test_the_assembler_takes_numpy_values():
    program = assemble_text(SOURCE, parameters={"x": np.float32(0.5)})
    assert program.constants["x"] == 0.5
    image = program.patched({"table": np.array([4, 6])})
    assert image.words[program.address("table") + 1] == 6


def test_instruments_take_an_assembly_or_an_image():
    program = assemble_text(SOURCE)
    assert profile_program(program, engine="fast").by_line()[0].name == "<source>:2"
    assert profile_program(program.image, engine="fast").total.orders == 1
    assert open_debugger(program, "fast").address("table") == program.address("table")


def test_large_objects_have_short_reprs():
    game = build_game()
    profile = profile_program(game.image(), max_orders=200, engine="fast")
    for each in (game, game.assembly, profile, open_debugger(game.assembly, "fast")):
        assert len(repr(each)) < 200
        assert " at 0x" not in repr(each)
