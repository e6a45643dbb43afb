"""A game played a stretch or a move at a time."""

import math
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from seac.sim.errors import SeacError
from seac.tools.asm import Source
from seac.tools.game import Settings, build_game, play


@pytest.mark.parametrize("engine", ["rtl", "fast"])
@pytest.mark.parametrize("stretch", [{"trials": 1}, {"trials": 77}, {"cycles": 100_003}])
def test_a_game_in_stretches_is_the_same_game(engine, stretch):
    game = build_game(Settings(trials=200))
    match, played = game.start(3, engine=engine, record=True), []
    while not match.over:
        match.advance(**stretch)
        played.append(sum(match.score))
    assert match.result() == game.play(3, engine="fast", record=True)
    if step := stretch.get("trials"):
        assert played == [*range(step, 200, step), 200]


@pytest.mark.parametrize("learner", ["kirsch", "champion"])
def test_the_numbers_during_a_game_are_those_of_shorter_games(learner):
    settings = Settings(learner=learner, trials=250)
    result = play(settings, engine="fast", conditioning_every=100)
    assert list(result.history) == [100, 200, 250]
    for trials, numbers in result.history.items():
        assert tuple(numbers) == play(replace(settings, trials=trials), engine="fast").conditioning
    assert replace(result, history={}) == play(settings, engine="fast")


@pytest.mark.parametrize("stimulus", ["pairs:2", "opponent:3"])
def test_a_trial_tells_which_number_moved(stimulus):
    match = build_game(Settings("human", stimulus=stimulus, trials=60)).start(2, engine="fast")
    moves = random.Random(1)
    while not match.over:
        before = match.conditioning
        trial = match.move(moves.getrandbits(1))
        moved = [at for at, number in enumerate(match.conditioning) if number != before[at]]
        assert moved == [trial.stimulus]
        assert trial.odds == (1 + trial.before) / 2
        target = 2 * trial.person - 1
        assert target - trial.after == pytest.approx((target - trial.before) * math.exp(-1 / 4))
    assert (trial.number, match.result().stop) == (60, "trials")
    with pytest.raises(SeacError, match="the game is over"):
        match.move(0)


@pytest.mark.parametrize("learner", ["kirsch", "steadfast", "explorer"])
def test_the_odds_are_those_that_the_animal_plays_by(learner):
    match = build_game(Settings("human", learner)).start(engine="fast")
    moves = random.Random(1)
    trials = [match.move(moves.random() < 0.8) for _ in range(600)]
    variance = sum(trial.odds * (1 - trial.odds) for trial in trials)
    assert abs(sum(trial.animal - trial.odds for trial in trials)) < 3 * variance**0.5
    assert all(trial.animal == trial.odds for trial in trials if trial.odds in (0, 1))


def test_a_player_given_as_text():
    echo = Source("mine.seac", "choose: add rival, #0, move, chosen")
    ours, theirs = (play(Settings(each), engine="fast", record=True) for each in (echo, "echo:1"))
    assert ours.record == theirs.record
    with pytest.raises(SeacError, match=r"^mine\.seac:1:9: "):
        build_game(Settings(Source("mine.seac", "choose: ad rival, #0, move, chosen")))


def test_a_game_needs_nothing_that_a_browser_lacks():
    absent = {"numba", "scipy", "matplotlib", "jinja2", "concurrent.futures", "multiprocessing"}
    script = f"""
import sys
sys.modules.update(dict.fromkeys({absent}))
from seac.tools.game import Settings, build_game, describe, export
build_game(Settings("human"))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
