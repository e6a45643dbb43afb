import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from doubler import ASSEMBLY, SOURCE, open_doubler
from hypothesis import given, settings
from hypothesis import strategies as st

from seac.hdl.isa import Op, Order, Unit
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.paper import words_of
from seac.tools.cli.debug_lines import run_prompt
from seac.tools.debug import execute, open_debugger
from seac.tools.debug.commands import COMMANDS
from seac.tools.debug.report import paper_tail
from seac.tools.game import Settings, build_game, play
from seac.tools.programs import Program

AT = ASSEMBLY.symbols


def last_reply(script, debugger=None):
    debugger = debugger or open_doubler()
    return [execute(debugger, line) for line in script.split("|")][-1]


@pytest.mark.parametrize(
    ("script", "data"),
    [
        ("STEP 2 Orders ; a comment", {"orders": 2, "source": "doubler.seac:3"}),
        ("s 1,000 pulses|back minor", {"cycles": 960}),
        ("until count", {"orders": 3, "label": "count", "output": ["00000000002+"]}),
        ("b Doubler.seac:5|c", {"stop": "breakpoint", "orders": 4}),
        ("w table", {"watchpoints": [*range(AT["table"], AT["table"] + 3)]}),
        ("w table|go", {"stop": "halt", "changed": {str(AT["table"]): "00000000003+"}}),
        ("b count|w twice|clear count", {"breakpoints": [], "watchpoints": [AT["twice"]]}),
        ("d table -3|d table+1 1.5|x table 2", {"words": ["00000000003-", "60000000000+"]}),
        ("d last out! wire, 1, turns, last|jump last|go", {"output": ["00000000000+"]}),
        ("go|paper 2", {"output": ["00000000004+", "00000000006+"]}),
        ("x turns number", {"addresses": [AT["turns"], AT["number"]]}),
        ("x table 2 600, 7,8 2", {"addresses": [AT["table"], AT["table"] + 1, 600, 7, 8, 9]}),
        ("x 600 2", {"addresses": [600, 601]}),
        ("x 600 2 5", {"addresses": [600, 2, 5]}),
        ("x 20 1,000", {"addresses": [*range(20, 1020)]}),
        ("b count if turns > 1|b count", {"break_conditions": {}}),
        ("break on overflow|clear", {"on_overflow": False}),
        ("feed 1 00000000002-", {"unread": 5}),
        ("speed 1/1000x", {"speed": 0.001}),
    ],
)
def test_answers(script, data):
    answer = last_reply(script).data
    assert {key: answer[key] for key in data} == data


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("step", "double: mull "),
        ("step", "#2"),
        ("step 50 pulses", "at pulse 2 of minor cycle 1"),
        ("step|list", ">    2  double: mull"),
        ("watch twice|go", "twice was 00000000000+ (0) and is 00000000002+ (2)"),
        ("step 2|registers", "accumulator"),
        ("b count if turns>1", "count if turns>1"),
        ("step 50 pulses", "adder: x 0 + y 0 + carry 0 = sum 0, not in use"),
        ("help", "deposit PLACE VALUE"),
    ],
)
def test_words_for_people(script, text):
    assert text in str(last_reply(script))


def test_a_listing_cannot_command_the_terminal():
    assert "\x1b" not in str(last_reply("list"))


def test_text_is_shown_as_it_is_typed():
    words = [*words_of("One line,\nand a second.\n"), *words_of("A third")]
    image = Image(0, {0: Order(Op.IN, 2, 1, 2, 1).encode(), 1: Order(Op.OUT, 0, 1, 2, 0).encode()})
    debugger = open_debugger(replace(image, text_units=frozenset([Unit.TELETYPE])), "fast")
    debugger.feed(words)
    assert str(execute(debugger, "go")).startswith("One line,\nand a second.\nA third\nOut of")
    reply = execute(debugger, "paper 2")
    assert reply.lines == paper_tail(debugger, 2) == ["and a second.", "A third"]
    assert reply.data["paper"] == "and a second.\nA third"


def test_moves_play_the_same_game_as_seac_play():
    moves, game = [0, 1, 1, 0, 1, 1, 1, 0, 0, 1], build_game(Settings("human", trials=10))
    debugger = open_debugger(Program(game.image(3), game.assembly), "fast")
    replies = [execute(debugger, f"move {move}") for move in moves]
    result = play(
        replace(game.settings, opponent=lambda turn: moves[turn.trial - 1], stimulus="pairs:2"),
        3,
        engine="fast",
    )
    assert [reply.data["opponent_move"] for reply in replies] == moves
    assert sum("The animal wins" in str(reply) for reply in replies) == result.animal
    assert f"has {result.animal} and you have {result.opponent}. The game is over" in str(
        replies[-1]
    )


def test_the_prompt_needs_no_readline(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "readline", None)
    monkeypatch.setattr(sys, "stdin", io.StringIO("step\n"))
    run_prompt(open_doubler("fast"), as_json=False)
    assert "orders 1," in capsys.readouterr().out


def test_mount_save_and_load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my words.tape").write_text("00000000005+\n")
    script = "go|mount 'my words.tape'|step 99 pulses|save a.snapshot|go"
    first = last_reply(script, open_doubler(tape=()))
    assert (first.data["stop"], first.data["output"]) == ("input", ["0000000000A+"])
    assert last_reply("load a.snapshot|go").data == first.data


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("exmine", "examine"),
        ("step 0", "from 1 up"),
        ("step 2 miles", "orders, minors or pulses"),
        ("examine", "write it as: examine PLACE"),
        ("x 1024", "no address 1024"),
        ("break cuont", "count"),
        ("break doubler.seac:99", "line 99"),
        ("break count if", "not a comparison"),
        ("break count if turns => 1", "not a comparison"),
        ("break count if turns > tiwce", "twice"),
        ("break count turns", "write it as: break"),
        ("watch turns if turns > 9.5", "does not fit"),
        ("move 1", "opponent is human"),
        ("clear count", "no breakpoint"),
        ("d twice 4.5", "does not fit"),
        ("d twice , ,", "four addresses"),
        ("feed 1 two", "not a value"),
        ("trial", "only a game"),
        ("speed 0x", "above 0"),
        ("mount ~no-such-user/a.tape", "cannot read it"),
        ("save a.txt", "must end in .snapshot"),
        ("x 'twice", "not closed"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(line, cause):
    debugger = open_doubler()
    before = debugger.machine.snapshot()
    with pytest.raises(SeacError, match=cause):
        execute(debugger, line)
    assert debugger.machine.snapshot() == before
    assert not debugger.breakpoints | debugger.watchpoints


WORDS = ["1", "-1", "0", "1.5", "9" * 30, "pulse", "minors", "twice", "table+2", "add", ",", "''"]
WORDS += ["if", "twice>1", "<", "and", "overflow", "doubler.seac:2"]


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(COMMANDS.keys() - {"save", "load", "mount"})),
    st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=4),
)
def test_any_line_gets_an_answer_or_a_message(name, words):
    try:
        reply = execute(open_doubler(), " ".join([name, *words]))
    except SeacError as error:
        assert str(error).isprintable()
    else:
        assert reply.quit or (str(reply) and json.dumps(reply.data))


@pytest.fixture
def program(tmp_path):
    (tmp_path / "doubler.seac").write_text(SOURCE)
    return "doubler.seac"


def test_a_script_a_pipe_and_options_give_the_same_answers(seac, tmp_path, program):
    lines = ["feed 1 2 3", "break last", "go", "x twice"]
    script = "\ufeff# a heading\r\n\r\n" + "\r\n".join(f"\t{line.upper()} " for line in lines)
    (tmp_path / "a.txt").write_bytes(script.encode())
    debug = ("debug", program, "--json")
    answers = seac(*debug, "--script", "a.txt").stdout
    assert json.loads(answers.splitlines()[-1])["words"] == ["00000000006+"]
    assert seac(*debug, stdin=script).stdout == answers
    assert seac(*debug, *(f"--command={line}" for line in lines)).stdout == answers


def test_a_mistake_ends_a_script_with_its_line(seac, program):
    done = seac("debug", program, stdin="step\nx nothing\nstep\n", expect=2)
    assert done.stderr.startswith("<stdin>:2:1: ")


def test_a_pipe_is_answered_line_by_line_and_a_stuck_machine_exits_1(tmp_path, program):
    command = [Path(sys.executable).with_name("seac"), "debug", program, "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as process:
        print("go", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["stop"] == "input"
    assert process.returncode == 1
