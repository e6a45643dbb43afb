"""The Workbench's calls: running, breakpoints, tape, output, mistakes and files."""

import json
from base64 import b64encode
from pathlib import Path

import pytest

from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.paper import typed
from seac.tools.examples import list_examples
from seac.tools.game import Settings, play
from seac.tools.programs import parse_program
from seac.tools.web.bench import editing, inspecting, running

VECTORS = Path(__file__).parents[2] / "vectors"
STARTERS = editing.language()["starters"]
COUNTING = """\
        .macro  bump x
        add     x, #1, x
        .endmacro
again:  bump    n
; a remark
        bump    m
        cmp     n, #5, again
        add!    n, #0, n
n:      .int    0
m:      .int    0
"""
DOUBLING = "again: in wire, 1, x\nadd x, x, x\nout wire, 1, x, again\nx: .int 0"


def load(text, name="test.seac", files=None, breakpoints=(), **more):
    running.load({"name": name, "text": text, **more}, files or {}, list(breakpoints))


def run():
    while not (status := running.advance(None, {})["status"])["stop"]:
        pass
    return status


def check(text, name="test.seac", files=None, **more):
    found = editing.check({"name": name, "text": text, **more}, files or {})["problems"]
    return [(each["line"], each["column"], each["message"]) for each in found]


def upload(name, data):
    return editing.read_upload(name, b64encode(data).decode())


@pytest.mark.parametrize("name", ["add-slowest", "divide-williams", "illegal", "tape-runs-out"])
def test_a_vector_takes_the_cycles_that_it_should(name):
    tape, expected = VECTORS / f"{name}.tape", json.loads((VECTORS / f"{name}.json").read_text())
    load(
        (VECTORS / f"{name}.img").read_text(),
        "a.img",
        tape=tape.read_text() if tape.exists() else "",
    )
    status = run()
    assert [status[key] for key in ("stop", "cycles", "orders")] == [
        expected[key] for key in ("stop", "cycles", "orders")
    ]


def test_an_example_types_the_paper_of_any_other_run():
    example = list_examples()[0]
    machine = create_machine(parse_program(example.name, example.text).state, "fast")
    machine.run()
    load(example.text, example.name)
    assert run()["cycles"] == machine.cycles
    paper = typed(machine.output, machine.text_units)
    assert inspecting.output() == {"paper": paper, "wire": "", "whole": True}
    assert inspecting.paper_file()["text"] == paper != ""


def test_a_breakpoint_on_a_remark_passes_to_the_next_order_and_survives_a_restart():
    load(COUNTING, breakpoints=[5, 10])
    first = run()
    assert (first["stop"], first["line"], first["breakpoints"]) == ("breakpoint", 6, [6])
    assert running.restart({})["status"]["cycles"] == 0
    assert run() == first
    inspecting.set_breakpoints([])
    assert run()["stop"] == "halt"


def test_a_breakpoint_in_a_macro_stops_at_each_call():
    load(COUNTING, breakpoints=[2])
    assert [(status["line"], status["breakpoints"]) for status in (run(), run())] == [
        (6, [2]),
        (4, [2]),
    ]


def test_a_command_sets_a_condition_which_the_margin_keeps():
    load(COUNTING)
    inspecting.command("break again if n >= 3")
    inspecting.set_breakpoints([4, 8])
    assert run()["breakpoints"] == [4, 8]
    assert {word["name"]: word["word"] for word in inspecting.memory()}["n"] == "00000000003+"


@pytest.mark.parametrize("line", ["go", "c", "step 1000000000", "save a.snapshot", "nonsense"])
def test_a_command_cannot_run_the_machine_or_name_a_file(line):
    load(COUNTING)
    with pytest.raises(SeacError, match="the commands here are break"):
        inspecting.command(line)


def test_a_longer_tape_lets_the_machine_go_on():
    load(DOUBLING, tape="1\r\n2\r\n")
    assert run()["stop"] == "input"
    assert not inspecting.extend_tape("1\n3\n4")
    assert inspecting.extend_tape("1\n2\n21")
    run()
    assert [line.split()[1] for line in inspecting.output()["wire"].splitlines()] == [
        "2,",
        "4,",
        "42,",
    ]


def test_endless_printing_shows_only_its_end():
    load("again: out wire, 8, again, again")
    while running.advance(None, {})["status"]["wordsPrinted"] < 5 * inspecting.WIRE_WORDS:
        pass
    output = inspecting.output()
    assert (len(output["wire"].splitlines()), output["whole"]) == (inspecting.WIRE_WORDS, False)


def test_a_snapshot_from_mid_word_goes_on_to_the_same_end():
    load(STARTERS["program.seac"].replace("teletype", "wire"))
    running.advance(5001, {})
    saved = inspecting.snapshot_file()
    cycles = run()["cycles"]
    load(saved["text"], saved["name"])
    assert running.report({})["status"]["cycles"] == 5001
    assert run()["cycles"] == cycles


def test_a_waveform_leaves_the_machine_where_it_was():
    load(COUNTING)
    before = running.advance(96, {})
    ahead = inspecting.waveform_file()
    assert running.report({}) == before
    end = run()["cycles"]
    assert (ahead["name"], ahead["note"]) == ("test.vcd", f"It holds pulses 96 to {end:,}.")
    assert "adder_x" in ahead["text"]
    assert inspecting.waveform_file()["note"] == f"It holds pulses 0 to {end:,}."


def test_a_player_takes_its_seat_in_the_game_of_the_command_line(tmp_path):
    text = STARTERS["player.seac"]
    (tmp_path / "mine.seac").write_text(text)
    result = play(Settings(tmp_path / "mine.seac", trials=1000), engine="fast")
    assert editing.check({"name": "mine.seac", "text": text}, {}) == {
        "problems": [],
        "isPlayer": True,
    }
    load(text, "mine.seac", breakpoints=[7])
    assert run()["line"] == 7
    inspecting.set_breakpoints([])
    status = run()
    assert status["cycles"] == result.cycles
    assert status["score"] == f"Animal {result.animal}, opponent {result.opponent}"


def test_mistakes_stand_at_their_lines():
    first, second = check("x: .int 0\n\tadd! x, y, x\n  jmp x")
    assert first[:2] == (2, 10) and "'y'" in first[2]
    assert second[:2] == (3, 3)
    assert check("start 0\n0 nonsense", "a.img")[0][:2] == (2, 3)
    assert check("choose: add nothing, #0, move, chosen")[0][:2] == (1, 13)
    assert check(COUNTING, tape="1\nten")[0][2].startswith("tape:2:1: ")


def test_a_mistake_in_an_included_macro_stands_at_the_call():
    files = {"mine.seac": ".macro twice x\nadd! x, lost, x\n.endmacro"}
    ((line, _, message),) = check('.include "mine.seac"\ntwice n\nn: .int 0', files=files)
    assert line == 2
    assert message.startswith("mine.seac:2:9: ")


def test_a_program_that_fails_leaves_the_last_one_loaded():
    load(COUNTING)
    with pytest.raises(SeacError, match=r"test\.seac:1:1"):
        load("nonsense")
    assert run()["stop"] == "halt"


@pytest.mark.parametrize(
    ("name", "opened"),
    [
        ("a.seac", "a.seac"),
        ("A (1).SEAC", "A (1).SEAC"),
        ("a.seac.txt", "a.seac"),
        ("a.txt", "a.seac"),
    ],
)
def test_source_as_notepad_saves_it_opens_clean(name, opened):
    saved = COUNTING.replace("\n", "\r\n").encode("utf-8-sig")
    assert upload(name, saved) == {"name": opened, "text": COUNTING, "isTape": False}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.seac", bytes(range(200)), "^a.seac:1:1: .*binary"),
        ("a.py", b"pass", "must end in .seac"),
    ],
)
def test_a_file_that_is_no_program_is_refused_by_name(name, data, cause):
    with pytest.raises(SeacError, match=cause):
        upload(name, data)
