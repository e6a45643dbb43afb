import tracemalloc
from dataclasses import replace

import pytest

from seac.hdl.tube_model import TubeModel
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.tools.game import GameInterrupted, LeaveGame, Settings, build_game, play, play_many
from seac.tools.game.export import score_rows
from seac.tools.game.paper import DE_BRUIJN, INVERSE_25, paper_game


def copycat(turn):
    return turn.theirs[-1]


def whimsical(turn):
    return turn.random.getrandbits(1)


@pytest.mark.parametrize(
    "settings",
    [Settings(forget=1 / 16), Settings("seer", "shannon"), Settings(whimsical, trials=100)],
    ids=["forgetting", "duel", "function"],
)
def test_the_hdl_and_the_word_level_engine_agree(settings):
    assert play(settings, 5, record=True) == play(settings, 5, engine="fast", record=True)


def test_a_pause_in_the_middle_of_a_store_is_not_taken_for_a_fault(monkeypatch):
    game = build_game(Settings(trials=30))
    machine, counter = create_machine(game.image()), game.assembly.address("tally.trials")
    for _ in range(8):
        machine.run(breakpoints=[game.assembly.address("tally.trial")])
    while machine.examine(counter):  # on its way from 7 to 8, a bit at a time, the count is 0
        assert machine.run(max_cycles=machine.cycles + 1) == "limit"
    monkeypatch.setattr("seac.tools.game.faults.TRIAL_CYCLES", machine.cycles)
    assert game.play() == game.play(engine="fast")


@pytest.mark.slow
def test_amaranths_simulator_agrees():
    settings = Settings(trials=1)
    assert play(settings, engine="amaranth") == play(settings, engine="fast")


@pytest.mark.parametrize("opponent", ["debruijn:6", "seer", "rule:a1^o2"])
@pytest.mark.parametrize("layout", [{"optimize": False}, {"swap_memories": True}])
def test_placement_changes_nothing_but_the_time(opponent, layout):
    settings = Settings(opponent, forget=0.2, forget_every=50, trials=900)
    usual = play(settings, engine="fast", record=True)
    other = build_game(settings, **layout).play(engine="fast", record=True)
    assert other.cycles != usual.cycles
    assert replace(other, cycles=usual.cycles) == usual


def test_keeping_the_moves_costs_no_machine_time():
    assert replace(play(record=True), record=None) == play()
    with pytest.raises(SeacError, match="record=True"):
        play().moves()


def test_many_games_are_the_same_on_any_workers_and_each_can_be_replayed():
    results = list(play_many(games=12, seed=3, workers=1))
    assert results == list(play_many(games=12, seed=3, workers=3))
    assert results[:5] == list(play_many(games=5, seed=3))
    assert results[7] == play(seed=results[7].seed)
    others = play_many(games=12, seed=4)
    assert len({result.seed for result in (*results, *others)}) == 24


def test_neither_player_gains_from_the_others_random_numbers():
    results = list(play_many(Settings("random", trials=2000), 100))
    assert abs(sum(result.lead for result in results)) < 4 * (100 * 2000) ** 0.5


def test_a_long_game_runs_in_flat_memory():
    game = build_game(Settings("random", trials=1_000_000))
    machine = create_machine(None, "fast")
    tracemalloc.start()
    game.play(machine=machine)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 500_000  # its printouts alone would take ten times that


def test_a_function_sees_what_firmware_would():
    by_function = play(Settings(lambda turn: turn.theirs[-10], trials=900), record=True)
    by_firmware = play(Settings("echo:10", trials=900), record=True)
    assert by_function.record == by_firmware.record


def test_a_function_is_told_the_score_and_keeps_notes_for_one_game():
    def learner(turn):
        turn.notes["calls"] = turn.notes.get("calls", 0) + 1
        assert turn.notes["calls"] == turn.trial == turn.won + turn.lost + 1
        assert turn.won >= turn.trial - 2
        return 1

    results = play_many(Settings("rule:1", learner, trials=30), 3)
    assert [result.animal for result in results] == [30] * 3


def test_two_functions_play_each_other_for_longer_than_one_stretch_of_the_machine():
    settings = Settings(lambda turn: 1 - turn.mine[-1], lambda turn: 1 - copycat(turn), trials=9000)
    assert play(settings, engine="fast", record=True).wins().all()


def test_a_function_may_leave():
    def quitter(turn):
        if turn.trial == 46:
            raise LeaveGame
        return 0

    result = play(Settings(quitter), record=True)
    assert (result.stop, result.trials, result.wins().sum()) == ("left", 45, result.animal)


@pytest.mark.parametrize("move", [2, -1, None, "1", 0.5])
def test_a_functions_bad_move(move):
    with pytest.raises(SeacError, match="in trial 1: a move is 0 or 1"):
        play(Settings(lambda _: move), engine="fast")


@pytest.mark.parametrize("engine", ["rtl", "fast"])
def test_ctrl_c_gives_the_game_up_to_a_whole_trial(engine):
    interrupted = []

    def progress(score):
        if sum(score) > 100 and not interrupted:
            interrupted.append(score)
            raise KeyboardInterrupt

    with pytest.raises(GameInterrupted) as caught:
        play(Settings("random", lead=10**9), engine=engine, record=True, progress=progress)
    so_far = caught.value.result
    whole = play(Settings("random", trials=so_far.trials), engine="fast", record=True)
    assert so_far.stop == "interrupted"
    assert (so_far.record, so_far.conditioning) == (whole.record, whole.conditioning)


@pytest.mark.slow
def test_a_game_on_tubes_that_fade_crashes_with_its_score():
    result = play(machine=create_machine(tubes=TubeModel(regenerate=False)), record=True)
    assert result.wins().sum() == result.animal
    assert result.stop == "crashed"
    assert 0 < result.trials < 1000


def test_score_rows_at_an_interval_across_blocks():
    result = play(Settings(trials=200_001), engine="fast", record=True)
    rows = [row for block in score_rows(result, 50_000) for row in block.tolist()]
    assert [row[0] for row in rows] == [50_000, 100_000, 150_000, 200_000, 200_001]
    assert [row[3] for row in rows] == [result.leads()[row[0] - 1] for row in rows]
    assert rows[-1][1:3] == [result.animal, result.opponent]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time_constant": 0}, "from 0.01 to 1,000,000"),
        ({"time_constant": float("nan")}, "not nan"),
        ({"time_constant": "four"}, "not 'four'"),
        ({"forget": 1.5}, "from 0 to 1,"),
        ({"forget_every": 0}, "whole number from 1"),
        ({"lead": 2.5}, "whole number from 1"),
        ({"trials": 10**400}, "whole number from 1"),
        ({"stimulus": "pairs:5"}, "2 to 256 stimuli"),
        ({"stimulus": "opponent:0"}, "2 to 256 stimuli"),
        ({"noise": 5}, "needs an opponent of the form rule:"),
        ({"opponent": "rule:a1", "noise": 101}, "from 0 to 100"),
        ({"opponent": "inverse:-1"}, "from 0 to 100"),
        ({"opponent": "echo:43"}, "from 1 to 42"),
        ({"opponent": "debruijn"}, "from 1 to 13"),
        ({"opponent": "shanon"}, "did you mean shannon"),
        ({"opponent": "absent.seac"}, "^absent.seac: cannot read it"),
        ({"opponent": "human"}, "with seac play"),
        ({"learner": "echo:3"}, "no learner 'echo:3'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_settings(options, message):
    with pytest.raises(SeacError, match=message):
        play(Settings(**options), engine="fast")


def test_names_may_be_typed_loosely():
    assert play(Settings(" Inverse: 25% ", "KIRSCH", stimulus="Pairs: 4")) == play()


def test_only_the_papers_own_settings_are_set_beside_it():
    assert paper_game(Settings()) is paper_game(Settings(forget=0.1)) is INVERSE_25
    assert paper_game(Settings("debruijn:5", stimulus="opponent:4")) is DE_BRUIJN
    for other in ({"time_constant": 5}, {"lead": 100}, {"trials": 9}, {"learner": "seer"}):
        assert paper_game(Settings(**other)) is None
