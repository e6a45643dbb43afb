import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def test_a_table_with_a_users_routine(seac, tmp_path):
    (tmp_path / "a,b.seac").write_text("choose: add #1, #0, move, chosen")
    players = ["--learner", "kirsch,seer", "--opponent", "a,b.seac", "--opponent", "rule:~o1"]
    out = seac("tournament", *players, "--games", 10, "--plot", "t.svg").stdout
    rows = [line.split()[:5] for line in out.splitlines()[2:6]]
    assert rows == [
        [learner, opponent, "10", "100", "(72–100)"]
        for learner in ("kirsch", "seer")
        for opponent in ("a,b.seac", "rule:~o1")
    ]
    assert "a,b.seac" in (tmp_path / "t.svg").read_text()


def test_json_and_csv_hold_the_same_sweep(seac, tmp_path):
    options = "--sweep forget=0,1/16 --sweep stimulus=pairs:1 --games 5 --csv t.csv --json"
    rows = [json.loads(line) for line in seac("tournament", *options.split()).stdout.splitlines()]
    assert [(row["forget"], row["stimulus"]) for row in rows] == [
        (0, "pairs:1"),
        (0.0625, "pairs:1"),
    ]
    written = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert written == [{key: str(value) for key, value in row.items()} for row in rows]


@pytest.mark.parametrize(
    ("sweep", "message"),
    [("lead", "with its values"), ("lead=1,,2", "not ''"), ("lead=inf", "not 'inf'")],
)
def test_a_bad_sweep(seac, sweep, message):
    assert message in seac("tournament", "--sweep", sweep, expect=2).stderr


@pytest.fixture
def entries(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[2] / "fixtures/players", tmp_path / "entries")
    (folder / "copy.py").write_text("def player(turn):\n    print(9)\n    return turn.theirs[-1]")
    (folder / "notes.txt").write_text("")
    return folder


def test_a_folder_of_entries(seac, entries, tmp_path):
    files = "--report page.html --csv games.csv"
    done = seac("tournament", entries, "seer", *f"--trials 100 --json {files}".split())
    places = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(place["rank"], place["forfeit"]) for place in places[:3]] == [
        (1, None),
        (2, None),
        (3, None),
    ]
    assert places[0]["name"] == "seer"
    assert sum(place["score"] for place in places) == pytest.approx(1.5)
    assert [place["name"] for place in places[3:]] == ["overrun.seac", "peek.seac", "wipe.seac"]
    assert "peek.seac:2:1: its index left its table" in places[4]["forfeit"]
    assert "notes.txt: not entered" in done.stderr
    assert "with your rights" in done.stderr
    assert len((tmp_path / "games.csv").read_text().splitlines()) == 1 + 3 * 2 * 5
    assert "seer wins." in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.slow
def test_a_signal_keeps_the_games_so_far(tmp_path):
    """The entry sends it, to the command that started it, in its second pairing."""
    (tmp_path / "sender.py").write_text("""
import os, signal, sys, time
sys.games = getattr(sys, "games", 0) + 1
if sys.games == 4:
    os.kill(os.getppid(), signal.SIGTERM)
    time.sleep(60)
def player(turn):
    return 0
""")
    command = [Path(sys.executable).with_name("seac"), "tournament", "sender.py", "seer"]
    command += ["--games", "1", "--trials", "9", "--time-limit", "60", "--csv", "games.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 130
    assert "Stopped after 1 game." in done.stdout
    assert len((tmp_path / "games.csv").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    "call", ["play --trials 9", "tournament seer random", "tournament --sweep trials=5,9 --json"]
)
def test_files_are_written_though_nobody_reads_the_output(tmp_path, call):
    reader, writer = os.pipe()
    os.close(reader)
    command = [Path(sys.executable).with_name("seac"), *call.split(), "--csv", "kept.csv"]
    subprocess.run([*command, "--engine", "fast"], cwd=tmp_path, stdout=writer)
    os.close(writer)
    assert len((tmp_path / "kept.csv").read_text().splitlines()) >= 3
