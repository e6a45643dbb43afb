"""The two shipped bitstreams' programs: on `fast`, and through the board's own Teletype."""

import re
from dataclasses import replace

import pytest
from simulated_board import CompiledPins, Line

from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import Stop
from seac.sim.paper import typed
from seac.tools.fpga.games import board_game
from seac.tools.game import Settings, play

RULES = "Type 0 or 1. The animal scores when it matches you.\n"


def paper_of(image, keys=b"", stop=Stop.HALT):
    machine = create_machine(image, "fast")
    machine.feed(key << 1 for key in keys)
    assert (machine.run(), machine.overflow) == (stop, False)
    return typed(machine.output, machine.text_units)


@pytest.mark.parametrize(
    ("settings", "seed"), [(Settings(), 0), (Settings("shannon", "champion", trials=1001), 5)]
)
def test_the_score_is_that_of_play(settings, seed):
    result = play(settings, seed, engine="fast")
    *scores, last = paper_of(board_game(settings, seed)).splitlines()
    assert scores[-1] == f"Animal {result.animal}, opponent {result.opponent}"
    assert last == f"The game ended at trial {result.trials}."
    trials = [sum(map(int, re.findall(r"\d+", line))) for line in scores]
    assert trials == [1, *range(1000, result.trials, 1000), result.trials]


def test_a_person_meets_the_animal_of_play():
    moves = [int(move) for move in "0110100111010011"]
    settings = Settings("human", trials=len(moves))
    scripted = replace(settings, opponent=lambda turn: moves[turn.trial - 1], stimulus="pairs:2")
    result = play(scripted, engine="fast")
    paper = paper_of(board_game(settings), "\r\n".join(map(str, moves)).encode())
    rows = re.findall(r"You played (\d), the animal (\d)\.  Animal (\d+), you (\d+)\n", paper)
    assert paper.startswith(RULES) and paper.count(RULES) == 1
    assert [int(row[0]) for row in rows] == moves
    assert sum(row[0] == row[1] for row in rows) == result.animal
    assert rows[-1][2:] == (str(result.animal), str(result.opponent))


def test_any_other_key_brings_the_rules_again():
    assert paper_of(board_game(Settings("human")), b"/2x ", Stop.INPUT) == 4 * RULES


def test_a_player_in_python_is_refused():
    with pytest.raises(SeacError, match="cannot go into a bitstream"):
        board_game(Settings(lambda turn: 0))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "keys"), [(Settings(trials=3), b""), (Settings("human", trials=2), b"1\r0")]
)
def test_a_terminal_shows_the_same_paper(settings, keys):
    image = board_game(settings)
    text = paper_of(image, keys).replace("\n", "\r\n").encode()
    assert Line(CompiledPins(image, flat_out=True)).talk(keys, len(text)) == text
