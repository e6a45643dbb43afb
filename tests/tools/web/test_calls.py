"""The page's calls, made as the worker makes them, but with no browser."""

import json
from itertools import count, pairwise

import pytest

from seac.tools.game import Settings, play
from seac.tools.web import dispatch, slices

ENDLESS = "again: out wire, 8, a, again\na: .space 8"
_calls = count()


def call(function, **arguments):
    """Returns the result, or the error's message."""
    number = next(_calls)
    kind, text, _ = dispatch.begin(number, function, json.dumps(arguments))
    while kind == "progress":
        kind, text, _ = dispatch.resume(number)
    return json.loads(text) if kind == "result" else text


def test_only_exposed_functions_can_be_called(capsys):
    assert "fault of ours" in call("game_options.read_options", options={}, known=[])
    assert "KeyError" in capsys.readouterr().err


def test_a_cancelled_call_is_forgotten():
    arguments = json.dumps({"name": "a.seac", "text": ENDLESS, "options": {}})
    assert dispatch.begin(-1, "embedded.run", arguments)[0] == "progress"
    dispatch.cancel(-1)
    with pytest.raises(KeyError):
        dispatch.resume(-1)


def test_endless_printing_is_refused(monkeypatch):
    monkeypatch.setattr(slices, "MAX_OUTPUT_WORDS", 100)
    assert "over 100 words" in call("embedded.run", name="a.seac", text=ENDLESS, options={})


@pytest.mark.parametrize(
    ("options", "key", "value"),
    [
        ({"maxOrders": 0}, "cycles", 0),
        ({"maxOrders": 3, "input": None}, "orders", 3),
        ({"maxCycles": 123_457}, "cycles", 123_457),
    ],
)
def test_limits_of_a_run(options, key, value):
    record = call("embedded.run", name="a.seac", text=ENDLESS, options=options)
    assert (record["stop"], record[key]) == ("limit", value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_orders": 1}, "there is no option 'max_orders'"),
        ({"maxOrders": -1}, "maxOrders must be"),
        ({"maxOrders": 1.5}, "maxOrders must be"),
        ({"input": [1]}, "must be strings"),
        ({"input": "nonsense"}, "input:1:"),
        ({"model": 5}, "model"),
    ],
)
def test_bad_options_of_a_run(options, message):
    said = call("embedded.run", name="a.seac", text=ENDLESS, options=options)
    assert message in said
    assert "fault of ours" not in said


def test_watched_game_keeps_to_the_clock_and_is_the_same_game():
    options = {"opponent": "echo:2", "trials": "300", "seed": "4", "timeConstant": "2"}
    assert len(call("duel.begin", place=0, options=options)["stimuli"]) == 256
    stretch, points = {"seconds": 0}, []
    while stretch["seconds"] < 1:
        stretch = call("duel.advance", place=0, until=1)
    assert stretch["seconds"] < 1.01
    while not stretch["ending"]:
        stretch = call("duel.advance", place=0, until=None)
        points += stretch["points"]
    result = play(Settings("echo:2", trials=300, time_constant=2), 4, engine="fast", record=True)
    assert stretch["score"] == [result.animal, result.opponent]
    assert all(result.leads()[trials - 1] == lead for trials, lead, _ in points)
    assert max(after[0] - before[0] for before, after in pairwise(points)) <= 3


def test_visitor_is_told_what_the_animal_saw_and_their_rule():
    stimuli = call("visitor.begin", options={"trials": 40})["stimuli"]
    trials = [call("visitor.move", move=number % 2) for number in range(40)]
    assert stimuli[trials[-1]["stimulus"]] == {
        "opponent": [trial["person"] for trial in trials[-3:-1]],
        "animal": [trial["animal"] for trial in trials[-3:-1]],
    }
    assert call("visitor.finish")["formula"] == "~o1"


def test_looping_player_is_caught_in_few_steps():
    player = {"name": "loop.seac", "text": "choose: cmp #0, #1, choose, chosen"}
    call("duel.begin", place=0, options={"opponent": player})
    steps = 0
    while isinstance(stretch := call("duel.advance", place=0, until=None), dict):
        steps += len(stretch["points"])
    assert "loop.seac" in stretch
    assert steps < 100
