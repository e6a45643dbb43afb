import csv
import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import psutil
import pytest
import typer
from typer.testing import CliRunner

from seac.sim.engines.fast.machine import FastMachine
from seac.tools.cli.commands.play import play as play_command
from seac.tools.game import Settings, play, play_many
from seac.tools.game.paper import INVERSE_25
from seac.tools.reproduce.results import Plan

SEAC = Path(sys.executable).with_name("seac")


def test_play_alone_sets_the_score_beside_the_papers(seac):
    done, result = seac("play"), play(engine="fast")
    for figure in (result.animal, result.opponent, 2960, 2710, result.orders, result.cycles):
        assert f"{figure:,}" in done.stdout
    assert "In 1954" in done.stdout
    assert "on the compiled HDL" in done.stdout
    assert done.stderr == ""


def test_every_option_reaches_the_game(seac):
    options = (
        "--opponent rule:a1^o2 --noise 30 --learner steadfast --time-constant 3 --seed 9 --lead 90 "
        "--stimulus opponent:3 --forget 1/8 --forget-every 40 --trials 800 --json"
    )
    settings = Settings("rule:a1^o2", "steadfast", 3, "opponent:3", 1 / 8, 40, 30, 90, 800)
    expected = json.loads(json.dumps(play(settings, 9).as_json()))
    assert json.loads(seac("play", *options.split()).stdout) == expected


def test_many_games_print_a_line_each_and_no_summary(seac):
    lines = seac("play", "--games", 3, "--trials", 50, "--json").stdout.splitlines()
    games = [json.loads(line) for line in lines]
    assert [game["trials"] for game in games] == [50] * 3
    assert len({game["seed"] for game in games}) == 3
    assert "won 3 of 3 games" in seac("play", "--games", 3).stdout


def test_csv_and_plot_leave_the_game_as_it_was(seac, tmp_path):
    game = json.loads(seac("play", "--csv", "g.csv", "--plot", "g.svg", "--json").stdout)
    assert game["cycles"] == play().cycles
    rows = list(csv.DictReader((tmp_path / "g.csv").read_text().splitlines()))
    assert len(rows) == game["trials"]
    assert sum(row["animal_move"] == row["opponent_move"] for row in rows) == game["animal"]
    assert rows[-1]["lead"] == "250"
    assert "conditioning numbers" in (tmp_path / "g.svg").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--lead 0", "from 1 to"),
        ("--forget half", "such as 0.0625 or 1/16"),
        ("--forget-every 9", "needs --forget"),
        ("--games 2 --csv g.csv", "for one game"),
        ("--opponent mine.seac --csv mine.seac", "uses that file for something else"),
    ],
)
def test_bad_calls(seac, tmp_path, options, message):
    (tmp_path / "mine.seac").write_text("choose: add #1, #0, move, chosen")
    done = seac("play", *options.split(), expect=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_an_illegal_order_exits_1(seac, tmp_path):
    (tmp_path / "mine.seac").write_text("choose: add #1, #0, move, x\nx: .int 1")
    assert "mine.seac:2:1: illegal" in seac("play", "--opponent", "mine.seac", expect=1).stderr


@pytest.mark.parametrize("more", [[], ["--games", "4"]], ids=["one", "many"])
def test_ctrl_c_ends_an_endless_game(more):
    play(engine="fast")  # so that the time below is not spent on compiling
    endless = ["--opponent", "random", "--lead", "1000000000", "--engine", "fast", "--json"]
    with subprocess.Popen(
        [SEAC, "play", *endless, *more], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        while process.poll() is None and psutil.Process(process.pid).cpu_times().user < 2:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        out, errors = process.communicate(timeout=30)
    assert (process.returncode, errors) == (130, "")
    if not more:
        assert json.loads(out)["trials"] > 0


@pytest.mark.slow
def test_it_gives_the_command_for_the_games_that_reproduce_plays(seac):
    command = re.search(r"^  seac (play .*)", seac("play", "--engine", "fast").stdout, re.M)[1]
    lengths = [game.trials for game in play_many(INVERSE_25.settings, Plan().games, Plan().seed)]
    assert f"The median length was {median(lengths):,.0f} trials" in seac(*command.split()).stdout


def test_a_model_and_the_numbers_during_the_game(seac, tmp_path):
    options = "--model words-per-line=2 --stimulus opponent:1 --trials 9 --engine fast --json"
    game = json.loads(seac("play", *f"{options} --conditioning n.csv --every 4".split()).stdout)
    settings = Settings(stimulus="opponent:1", trials=9)
    expected = play(settings, engine="fast", model="words-per-line=2", conditioning_every=4)
    assert game["cycles"] == expected.cycles < play(settings, engine="fast").cycles
    headings, *rows = csv.reader((tmp_path / "n.csv").read_text().splitlines())
    assert (headings, [row[0] for row in rows]) == (["trial", "s0", "s1"], ["4", "8", "9"])
    assert [*map(float, rows[0][1:])] == pytest.approx(expected.history[4], abs=1e-12)


def test_compiling_is_not_counted_as_running(monkeypatch):
    """The clock moves only while the engine compiles, by a minute for each slice."""
    now = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(FastMachine, "_warm_up", lambda *_: now.__setitem__(0, now[0] + 60))
    app = typer.Typer()
    app.command()(play_command)
    out = CliRunner().invoke(app, ["--engine", "fast", "--trials", "9"]).stdout
    assert "Here: 0 µs on the word-level engine, after 60.0 s" in out
