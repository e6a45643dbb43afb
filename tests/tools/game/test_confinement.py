"""A user's routine is kept to its own words, and an honest one is none the worse for it."""

from pathlib import Path

import pytest

from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.tools.asm import Source, firmware_file
from seac.tools.game import Settings, build_game, play

PLAYERS = Path(__file__).parents[2] / "fixtures" / "players"
SEATS = ["learner", "opponent"]

# In odd trials it skips the judge. In even ones it is judged again once it has seen the rival's
# move, so the scores still add up to the trials.
JUDGED_TWICE = """
choose: sub     #1, odd, odd
        cmp     #0, odd, learned, chosen
learn:  sub     #1, again, again
        cmp     again, #1, learned
        sub     #1, rival, move, chosen
odd:    .int    0
again:  .int    0
"""
# Both routines go through one order, so no fence can tell them apart.
SHARED = """
choose: add     to_chosen, #0, leave, leave
learn:  add     to_learned, #0, leave
        cmp     trials, #{}, leave
        add     to_chosen, #0, leave
leave:  add     rival, #0, move, chosen
to_chosen:  .order add rival, #0, move, chosen
to_learned: .order add rival, #0, move, learned
"""
COMPUTED_JUMP = """
choose: cmp     trials, #30, jump
        add     other, #0, jump
jump:   add     rival, #0, move, chosen
late:   add     rival, #0, move, chosen
other:  .order  add #0, #0, move, {}
"""
BY_HAND = """
choose: add     put, #gamma(1), put
put:    add     #0, #0, marks, last
marks:  .space  3
last:   add     #1, #0, move, chosen
"""


def fault(player, seat="opponent", engine="fast"):
    player = Source("mine.seac", player) if isinstance(player, str) else player
    with pytest.raises(SeacError) as caught:
        play(Settings(**{seat: player}, trials=300), engine=engine)
    return str(caught.value)


@pytest.mark.parametrize("seat", SEATS)
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("peek", ":2:1: its index left its table t in trial 1, and it tried to read word "),
        ("wipe", ":8:1: its index left its table t in trial 1, and it tried to write word "),
        ("overrun", ":3:9: its index left its table t in trial 4, and it tried to write word "),
    ],
)
def test_an_index_that_leaves_its_table(name, said, seat):
    path = PLAYERS / f"{name}.seac"
    assert fault(path, seat).startswith(f"{path}{said}")
    assert fault(path, seat, "rtl") == fault(path, seat)


@pytest.mark.slow
def test_amaranths_simulator_stops_it_too():
    assert fault(PLAYERS / "peek.seac", engine="amaranth") == fault(PLAYERS / "peek.seac")


@pytest.mark.parametrize("seat", SEATS)
@pytest.mark.parametrize(
    ("order", "said"),
    [
        ("add {rival}.move, #0, move, chosen", r"tried to read word \d+ \({rival}.move\)"),
        ("out wire, 1, {rival}.seed, chosen", r"tried to read word \d+ \({rival}.seed\)"),
        ("add #0, #0, trials, chosen", r"tried to write word \d+ \(tally.trials\)"),
        ("add #0, #0, tally.{scope}_score, chosen", r"write word \d+ \(tally.{scope}_score\)"),
        ("add #0, #0, move, printing.finish", r"choose jumped to word \d+ \(printing.finish\)"),
        ("add #0, #0, move, learned", "choose jumped to learned in trial 1"),
    ],
)
def test_an_order_that_is_made_during_the_game(order, said, seat):
    scope, rival = ("animal", "opponent") if seat == "learner" else ("opponent", "animal")
    source = f"choose: add made, #0, slot\nslot: cmp #0, #0, chosen, chosen\nmade: .order {order}"
    with pytest.raises(
        SeacError, match="^mine.seac:2:1: .*" + said.format(scope=scope, rival=rival)
    ):
        text = source.format(scope=scope, rival=rival)
        play(Settings(**{seat: Source("mine.seac", text)}), engine="fast")


@pytest.mark.parametrize("engine", ["rtl", "fast"])
@pytest.mark.parametrize(
    ("source", "said"),
    [
        (JUDGED_TWICE, ":3:9: choose jumped to learned in trial 1,"),
        (SHARED.format(70), ":6:1: learn jumped to chosen in trial 70,"),
        (COMPUTED_JUMP.format("tally.trial"), ":4:1: choose jumped to begun in trial 30,"),
        (BY_HAND, ":3:1: its index left its table marks and overwrote the order on line 5"),
    ],
    ids=["judged twice", "shared", "computed", "by hand"],
)
def test_the_line_and_the_trial_are_found(source, said, engine):
    assert fault(source, engine=engine).startswith(f"mine.seac{said}")


def test_a_bad_move_is_put_at_the_order_that_stored_it():
    source = """choose: cmp trials, #90, fine
                add #5, #0, move, chosen
        fine:   add #1, #0, move, chosen"""
    for learner in ("kirsch", lambda turn: turn.theirs[-1]):
        with pytest.raises(SeacError, match=r"^mine.seac:2:17: it played 5 .* in trial 90"):
            play(Settings(Source("mine.seac", source), learner), engine="fast")


@pytest.mark.parametrize("engine", ["rtl", "fast"])
@pytest.mark.parametrize("seat", SEATS)
@pytest.mark.parametrize(
    "source",
    [
        SHARED.format(1000),
        COMPUTED_JUMP.format("late"),
        "choose: cmp #0, #0, 0, chosen",  # a way that is never taken
        "choose: sub rival, #1, i\nload b, i, move\n.goto chosen\ni: .int 0\na: .int 1\nb: .int 0",
        (PLAYERS / "table-tail-player.seac").read_text(),
        firmware_file("seer.seac").read_text(),
    ],
    ids=["shared", "computed", "untaken", "backward", "several lines", "seer"],
)
def test_an_honest_game_takes_the_pulses_that_it_takes_unwatched(source, seat, engine):
    game = build_game(Settings(**{seat: Source("mine.seac", source)}, trials=60))
    machine, alone = create_machine(None, engine), create_machine(game.image(), "fast")
    assert alone.run() == "halt"
    assert game.play(machine=machine).cycles == alone.cycles
    assert (machine.memory(), machine.fence) == (alone.memory(), None)
