"""The drawing's bits are held to the HDL's own wires, and to arithmetic done by hand."""

import json
from pathlib import Path

import pytest

from seac.hdl.isa import MINOR_CYCLE
from seac.sim.engines import create_machine
from seac.sim.words import from_int
from seac.tools.asm import assemble_text
from seac.tools.web.bench import running

VECTORS = Path(__file__).parents[2] / "vectors"
PICTURE = {"picture": True}
SUM = """
        .memory {memory}
        add!    a, b, total
a:      .int    {a}
b:      .int    {b}
total:  .int    0
"""


def load(text, name="test.seac", **more):
    return running.load({"name": name, "text": text, **more}, {}, [])


def step(stride="pulse", backward=False):
    return running.step(stride, backward, PICTURE)


def step_until(name):
    """Go to the first pulse of that step."""
    while True:
        picture = step("minor cycle")["picture"]
        if any(
            each["name"] == name and each["state"] == "now" for each in picture["control"]["steps"]
        ):
            return picture


def number(bits):
    return int(bits[::-1], 2)


def peek(path):
    return running.session().debugger.machine.peek([path])[path]


def test_each_lines_next_pulse_is_the_one_in_its_amplifier():
    layout = load((VECTORS / "random-1.img").read_text(), "random.img")
    length = layout["wordsPerLine"] * MINOR_CYCLE
    seen = set()
    for _ in range(60):
        pulses = running.advance(37, PICTURE)["picture"]["mercury"]["pulses"]
        assert len(pulses) == layout["lines"] * length
        assert number(pulses[::length]) == peek("mercury.amplifiers")
        seen.add(pulses[::length])
    assert len(seen) > 30


def test_another_model_is_drawn_with_its_own_lines():
    layout = load((VECTORS / "random-1.img").read_text(), "random.img", model="words-per-line=4")
    assert (layout["lines"], layout["wordsPerLine"]) == (128, 4)
    drawn, leaving = "", ""
    for _ in range(60):
        pulses = running.advance(7, PICTURE)["picture"]["mercury"]["pulses"]
        drawn += pulses[peek("mercury.line") * 4 * MINOR_CYCLE]
        leaving += str(peek("mercury.bit_out"))
    assert drawn == leaving
    assert "1" in drawn


def test_a_word_lies_in_its_line_where_its_label_says():
    load(SUM.format(memory="mercury", a=1234567, b=89))
    line = running.session().debugger.address("a") // 8
    for _ in range(3):
        mercury = running.advance(50, {"picture": True, "line": line})["picture"]["mercury"]
        far = max(word["distance"] for word in mercury["words"] if word["label"] == "a")
        round_twice = mercury["pulses"][line * 384 :][:384] * 2
        assert number(round_twice[far : far + 45]) == from_int(1234567)


def test_each_tube_holds_one_bit_of_every_word():
    load(SUM.format(memory="williams", a=-1234567, b=89))
    spot = running.session().debugger.address("a") - 512
    spots = running.report(PICTURE)["picture"]["williams"]["spots"]
    assert number(spots[spot::512]) == from_int(-1234567)


def test_the_beam_is_where_the_hdl_had_it():
    load(SUM.format(memory="williams", a=1, b=2))
    for _ in range(100):
        beam = peek("williams.beam")
        assert step()["picture"]["williams"]["beam"][-1] == beam


@pytest.mark.parametrize("memory", ["mercury", "williams"])
def test_the_bus_and_the_adder_show_the_sum(memory):
    a, b = 0b1011_0111, 0b0110_1101
    load(SUM.format(memory=memory, a=a, b=b))
    step_until("Read β")
    first = number(step("minor cycle")["picture"]["bus"]["read"][:45]) >> 1
    step_until("Write γ")
    picture = step("minor cycle")["picture"]
    x, y, carry, total = (
        number(picture["arithmetic"][row]) >> 1 for row in ("x", "y", "carry", "sum")
    )
    assert ({x, y}, y, total, carry) == ({a, b}, first, a + b, a ^ b ^ a + b)
    assert number(picture["bus"]["write"][:45]) == from_int(a + b)


def test_the_columns_fill_a_pulse_at_a_time_and_empty_again():
    load(SUM.format(memory="mercury", a=3, b=1))
    step_until("Write γ")
    forward = [step()["picture"] for _ in range(4)]
    assert [each["arithmetic"]["sum"].strip() for each in forward] == ["0", "00", "000", "0001"]
    assert forward[1]["arithmetic"]["summary"] == "1 + 1 + carry 0 makes 0, and carries 1"
    assert [step(backward=True)["picture"] for _ in range(3)] == forward[2::-1]


def test_a_wait_counts_down_to_the_pulse_in_which_the_word_arrives():
    load(".table at=0\nadd! a, a, a\n.endtable\n.table at=14\na: .int 5\n.endtable")
    step_until("Fetch")
    picture = step("minor cycle")["picture"]
    assert picture["mercury"]["use"] == "wait"
    assert "come out in 240 µs" in picture["narration"]
    assert running.advance(239, PICTURE)["picture"]["mercury"]["use"] == "wait"
    assert step()["picture"]["mercury"]["use"] == "read"


def test_every_step_of_every_kind_of_order_has_its_commentary():
    orders = ["add", "sub", "mask", "mul", "mulr", "mull", "div"]
    text = "".join(f"{op} a, b, c\n" for op in orders)
    text += "cmp a, b, on\non: cmpm b, a, last\nlast: in wire, 1, c\nout! wire, 1, c\n"
    load(text + "a: .int 7\nb: .fixed 1.5\n.memory williams\nc: .int 0", tape="4")
    said, stop = [], None
    while not stop:
        report = json.loads(json.dumps(running.advance(47, PICTURE)))
        said.append(report["picture"]["narration"])
        stop = report["status"]["stop"]
    phrases = ["waits for", "makes the sum", "To subtract", "Wherever β", "round 44/44", "Dividing"]
    phrases += ["The quotient", "is less than", "not less", "reads one", "takes one", "The beams"]
    assert [phrase for phrase in phrases if phrase not in " ".join(said)] == []


def test_an_illegal_order_is_drawn():
    load((VECTORS / "illegal.img").read_text(), "illegal.img")
    while not (report := running.advance(23, PICTURE))["status"]["stop"]:
        pass
    assert report["status"]["stop"] == "illegal"
    assert [each["name"] for each in report["picture"]["control"]["steps"]] == ["Fetch"]


def test_the_demonstration_averages_its_tables_for_ever():
    catalogue = running.catalogue()
    (example,) = (e for e in catalogue["examples"] if e["name"] == catalogue["demonstration"])
    assembly = assemble_text(example["text"])
    machine = create_machine(assembly.image, "fast")
    assert (machine.run(max_orders=150_000), machine.overflow) == ("limit", False)
    roots, logs = (assembly.address(name) for name in ("roots", "logs"))
    memory = machine.memory()
    assert max(abs(memory[roots + n] - memory[logs + n]) for n in range(448)) <= from_int(1)


def test_every_part_is_described_with_a_grade():
    for part in running.load(None, {}, [])["parts"].values():
        assert part["claims"]
        assert {claim["grade"] for claim in part["claims"]} <= {"D", "R", "C"}


def test_the_loudspeaker_hears_the_bus():
    load(SUM.format(memory="mercury", a=0b101, b=0b101))
    step_until("Read β")
    sound = running.advance(6, {"sound": {"rate": 12}})["sound"]
    assert (list(sound["levels"]), sound["seconds"]) == ([0, 255, 0, 255, 0, 0], 0.5)
