import pytest
from doubler import ASSEMBLY, open_doubler

from seac.hdl.isa import SEAC, Model
from seac.hdl.tube_model import TubeModel
from seac.sim.errors import SeacError
from seac.sim.words import from_int
from seac.tools.debug import execute, open_debugger
from seac.tools.game import Settings, build_game
from seac.tools.programs import Program


def open_game(seed=0, **settings):
    game = build_game(Settings(**settings))
    return open_debugger(Program(game.image(seed), game.assembly), "fast")


def test_labels_are_set_aside_while_another_programs_snapshot_is_loaded(tmp_path):
    other, debugger = open_game(trials=5000), open_game()
    other.go_to_trial(100)
    for each, name in ((other, "other"), (debugger, "own")):
        execute(each, f"save '{tmp_path / name}.snapshot'")
    debugger.break_at("animal.learn")
    assert "labels are set aside" in str(execute(debugger, f"load '{tmp_path}/other.snapshot'"))
    assert (debugger.machine.memory(), debugger.breakpoints) == (other.machine.memory(), set())
    with pytest.raises(SeacError, match="label"):
        debugger.examine("tally.trials")
    assert execute(debugger, f"load '{tmp_path}/own.snapshot'").data["labelled"]


@pytest.mark.parametrize("players", [{}, {"learner": "champion", "opponent": "shannon"}])
def test_labels_stay_for_the_same_program_though_it_has_changed_its_own_orders(players):
    other, debugger = open_game(7, trials=900, **players), open_game(trials=900, **players)
    other.go_to_trial(700)
    debugger.load(other.snapshot())
    assert debugger.examine("tally.trials") == from_int(699)


def test_labels_stay_after_an_order_is_patched_by_hand():
    debugger = open_doubler("fast")
    execute(debugger, "deposit double add number, number, twice, count")
    patched = debugger.snapshot()
    debugger.deposit("double", 0)
    debugger.load(patched)
    assert debugger.assembly is ASSEMBLY


@pytest.mark.parametrize(
    ("saved", "opened"),
    [
        ({"tubes": TubeModel(hold=0.5)}, {"tubes": TubeModel()}),
        ({"tubes": TubeModel(hold=0.5)}, {}),
        ({}, {"tubes": TubeModel()}),
        ({"model": Model(4, 2)}, {}),
    ],
)
def test_a_snapshot_brings_its_own_tubes_and_model(saved, opened):
    other, debugger = open_debugger(ASSEMBLY, **saved), open_debugger(ASSEMBLY, **opened)
    other.feed([2, 4, 6])
    other.step(3)
    debugger.load(other.snapshot())
    machine = debugger.machine
    assert (machine.tubes, machine.model) == (saved.get("tubes"), saved.get("model", SEAC))
    for each in (other, debugger):
        each.go()
        each.back(2)
    assert machine.snapshot() == other.machine.snapshot()
