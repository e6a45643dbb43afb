import json
import os
import pty
import subprocess
import sys
import termios
from pathlib import Path

from seac.tools.game import Settings, build_game

HUMAN = ("play", "--opponent", "human", "--seed", "1")


def against(moves):
    match = build_game(Settings("human")).start(1, engine="fast", record=True)
    for move in moves:
        match.move(move)
    return match.leave()


def test_the_animal_has_chosen_before_the_persons_move_is_read():
    opening = [0, 1, 1, 0, 1]
    guesses = [against([*opening, last]).moves()[1].tolist() for last in (0, 1)]
    assert guesses[0] == guesses[1]


def test_piped_lines_as_people_save_them(seac):
    done = seac(*HUMAN, "--json", stdin="\ufeff0\r\n\r\n H \n1 0,1\t10 ; a note\ntails\nq\n1\n")
    game, expected = json.loads(done.stdout), against([0, 1, 1, 0, 1, 1, 0, 0])
    assert (game["trials"], game["stop"], game["cycles"]) == (8, "left", expected.cycles)
    assert game["conditioning"] == list(expected.conditioning)
    assert len(game["conditioning"]) == 16


def test_a_line_that_is_no_move(seac):
    assert "<stdin>:2:3: '7' is not a move" in seac(*HUMAN, stdin="0\n1 7\n", expect=2).stderr


def test_it_shows_each_trial_and_tells_what_it_learned(seac):
    out = seac(*HUMAN, "--stimulus", "opponent:2", "--trials", 90, stdin="0\n0\n1\n" * 40).stdout
    assert out.count("it matched you") + out.count("you fooled it") == 90
    # By its last visit, the number for 0 0 has gone some 29 steps toward +1.
    (line,) = (line for line in out.splitlines() if line.split()[:1] == ["90"])
    assert line.split()[-5:] == ["00", "100%", "+1.00", "to", "+1.00"]
    assert "more than luck would explain" in out
    for before, then in (("0 0", 1), ("0 1", 0), ("1 0", 0)):
        assert f"After you play {before}, it expects you to play {then}" in out
    assert "After you play 1 1" not in out


def test_leaving_at_once(seac):
    assert "learned nothing" in seac(*HUMAN).stdout


def test_single_keys_need_no_enter_and_the_terminal_is_put_back():
    keyboard, terminal = pty.openpty()
    before = termios.tcgetattr(terminal)
    command = [Path(sys.executable).with_name("seac"), *HUMAN]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE, text=True) as process:
        assert "chooses first" in process.stdout.readline()
        os.write(keyboard, b"0H\x1b[15~x\x1b[D\x1b[Cq")  # F5 and x are ignored; then left, right
        lines = process.stdout.read().splitlines()
    assert process.returncode == 0
    assert [line.split()[1] for line in lines if "matched you" in line or "fooled" in line] == list(
        "0101"
    )
    assert termios.tcgetattr(terminal) == before
    os.close(keyboard)
    os.close(terminal)
