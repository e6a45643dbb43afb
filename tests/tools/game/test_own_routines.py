"""A user's .seac file as a player."""

import shutil

import pytest

from seac.sim.errors import SeacError
from seac.tools.asm import firmware_file
from seac.tools.game import Settings, build_game, play


@pytest.fixture
def routine(tmp_path):
    def write(text):
        path = tmp_path / "mine.seac"
        path.write_text(text)
        return path

    return write


@pytest.mark.parametrize(
    ("seat", "name", "file"),
    [("learner", "kirsch", "kirsch"), ("learner", "seer", "seer"), ("opponent", "echo:10", "echo")],
)
def test_a_copy_of_a_shipped_player_plays_the_same(tmp_path, seat, name, file):
    copy = shutil.copy(firmware_file(f"{file}.seac"), tmp_path)
    ours, theirs = (
        play(Settings(**{seat: player}, trials=700), engine="fast", record=True)
        for player in (name, copy)
    )
    assert (ours.record, ours.conditioning) == (theirs.record, theirs.conditioning)


@pytest.mark.parametrize("seat", ["learner", "opponent"])
def test_rival_is_the_last_move_in_choose_and_this_one_in_learn(routine, seat):
    players = {"learner": "random", "opponent": "random"}
    sources = (
        "choose: add rival, #0, move, chosen",
        "begin: add rival, #0, seen, begun\nchoose: add seen, #0, move, chosen\n"
        "learn: add rival, #0, seen, learned\nseen: .int 0",
    )
    for source in sources:
        settings = Settings(**players | {seat: routine(source)}, trials=200)
        opponent, learner = play(settings, engine="fast", record=True).moves()
        mine, theirs = (learner, opponent) if seat == "learner" else (opponent, learner)
        assert mine[1:].tolist() == theirs[:-1].tolist()


def test_a_move_stored_early_stays_hidden(routine):
    opponent = routine("choose: cmp #0, #0, chosen, chosen\nlearn: toss seed, move\n.goto learned")
    result = play(Settings(opponent, lambda turn: turn.theirs[-1], trials=2000), engine="fast")
    assert abs(result.lead) < 200


def test_a_learner_may_fill_the_williams_memory(routine):
    text = "choose: mask rival, rival, move, chosen\nconditioning: .space {}"
    game = build_game(Settings(learner=routine(text.format(511)), trials=5))
    assert len(game.play(engine="fast").conditioning) == 511
    assert not game.by_stimulus
    with pytest.raises(SeacError, match="Williams memory is full"):
        build_game(Settings(learner=routine(text.format(512))))


def test_an_edited_file_is_read_again(routine):
    for move in (0, 1):
        settings = Settings(routine(f"choose: add #{move}, #0, move, chosen"), trials=3)
        assert play(settings, engine="fast", record=True).moves()[0].tolist() == [move] * 3


def test_a_routines_own_printouts_do_no_harm(routine):
    player = routine("choose: out wire, 1, #-1\nout teletype, 1, move\nadd #1, #0, move, chosen")
    assert play(Settings(player, trials=99), engine="fast", record=True).moves()[0].all()
    forger = routine("choose: out wire, 1, #fixed(-0.3), chosen")
    with pytest.raises(SeacError, match="mixed up with the tally's record"):
        play(Settings(forger, trials=99), engine="fast", record=True)


@pytest.mark.parametrize("seat", ["learner", "opponent"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1:1: a player needs a routine labelled choose"),
        ("choose: add #1, #0, move", ":1:1: control runs off the end of the file"),
        ("choose: cmp #0, rival, end, chosen\nend:", ":1:1: control runs off the end"),
        ("\n  choose: add #1, #0, move, choose", ":2:3: the routine seems to loop for ever"),
        ("choose: toss seed, move\n.goto choose", ":1:1: the routine seems to loop for ever"),
        ("begin: add #1, #0, move, begin\nchoose: cmp #0, #0, 0, chosen", ".*before the first"),
        ("choose: add! #1, #0, move, chosen", ":1:1: the routine halted the machine in trial 1"),
        ("choose: add trials, #0, move, chosen", ":1:1: it played 2 .* in trial 2"),
        ("choose: add #-1, #0, move, chosen", ":1:1: it played -1 "),
        ("choose: add #1, #0, move, x\nx: .int 1", ":2:1: illegal order 00000000001"),
        ("choose: add #1, #0, move, x\nx: .int 0", ":2:1: control reached address"),
        ("choose: add #1, #0, move\ncmp #0, #1, move, chosen", ":2:1: illegal order"),
        ("choose: in wire, 1, move, chosen", ":1:1: the routine asked for input"),
        ("choose: add #1, #0, move, learned", ":1:1: choose jumped to learned in trial 1"),
        ("choose: add #1, #0, move, chosen\nlearn = 9", ":1:1: learn must be the label of"),
        ("choose:\nlearn: add #1, #0, move, chosen", ":1:1: begin, choose and learn must each"),
        (
            "choose: add #1, #0, move, chosen\n"
            ".scope tally\ntrial = 9\njudge = 9\ncheck = 9\n.endscope",
            ":1:1: the game has a scope tally",
        ),
        ("choose: add #1, #0, trials, chosen", ":1:1: this order uses a word of the tally's"),
        ("choose: add animal.move, opponent.move, move, chosen", ":1:1: this order uses a word"),
    ],
)
def test_a_mistake_is_named_with_its_place(routine, seat, text, message):
    with pytest.raises(SeacError, match=f"mine.seac{message}"):
        build_game(Settings(**{seat: routine(text)}), optimize=False).play(engine="fast")
