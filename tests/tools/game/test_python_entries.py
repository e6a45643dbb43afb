"""A .py file as a player, in a process of its own."""

import os

import pytest

from seac.tools.game import Settings, play, round_robin

LATE = (
    "import os, sys, time\ndef player(turn):\n    if turn.trial == 7:\n        {}\n    return 0\n"
)


def test_a_file_plays_as_its_function_would(tmp_path):
    text = """
import os, random
from seac.tools.game import Turn
def player(turn: Turn):
    assert os.getpid() != {}
    turn.notes["n"] = turn.notes.get("n", 0) + turn.won + turn.matching
    return (turn.theirs[-3] ^ turn.mine[-1] ^ turn.notes["n"] ^ turn.random.getrandbits(1)) & 1
"""
    (tmp_path / "mine.py").write_text(text.format(os.getpid()), "utf-8-sig", newline="\r\n")
    here = {}
    exec(text.format(0), here)
    for seat in ("learner", "opponent"):
        by_file, by_function = (
            play(Settings(**{seat: player}, trials=100), engine="fast", record=True)
            for player in (tmp_path / "mine.py", here["player"])
        )
        assert by_file == by_function


def test_globals_chance_and_printing_leave_nothing_to_another_game(tmp_path):
    (tmp_path / "random.py").write_text("""
import random
calls = 0
def player(turn):
    global calls
    calls += 1
    print(calls)
    assert calls == turn.trial
    return random.getrandbits(1) ^ hash("text") & 1
""")
    few = round_robin([tmp_path, "seer"], games=2, trials=40)
    more = round_robin([tmp_path, "seer", "echo:1"], games=2, trials=40)
    assert len(few.games) == 4
    assert set(few.games) < set(more.games)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (LATE.format("1 / 0"), "4: it raised ZeroDivisionError: division by zero in trial 7"),
        (LATE.format("return 2"), "2: it played 2 in trial 7"),
        (LATE.format("return [1]"), "2: it played [1] in trial 7"),
        (LATE.format("sys.exit()"), "4: it raised SystemExit in trial 7"),
        (LATE.format("input()"), "4: it raised EOFError"),
        (LATE.format("os._exit(0)"), "2: its process ended in trial 7"),
        ("x = 1\ndef player(turn)\n", "2: SyntaxError"),
        ("import no_such_module", "1: it raised ModuleNotFoundError"),
        ("def play(turn): return 0", "1: an entry needs a function player(turn)"),
        (LATE.format("time.sleep(60)"), "4: it ran out of time in trial 7"),
        pytest.param("\nwhile True: pass", "2: it ran out of time", marks=pytest.mark.slow),
        # This never lets another thread run, so its process has to be killed.
        pytest.param(LATE.format("9 ** 9 ** 9"), "2: it ran out of time", marks=pytest.mark.slow),
    ],
    ids=lambda value: value[-24:],
)
def test_a_fault_forfeits_with_its_line_and_trial(tmp_path, text, said):
    (tmp_path / "mine.py").write_text(text)
    limit = 1 if "out of time" in said else 60
    ranking = round_robin([tmp_path, "seer", "random"], games=1, trials=10, time_limit=limit)
    (place,) = ranking.forfeits
    assert place.forfeit.cause.startswith(f"{tmp_path / 'mine.py'}:{said}")
    assert len(ranking.games) == 2
