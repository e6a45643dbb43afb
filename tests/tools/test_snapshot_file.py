import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_programs import random_program
from vectors import FOLDER, load_vector, result_of

from seac.hdl.isa import SEAC, Model, Unit
from seac.hdl.steps import Status, Step
from seac.hdl.tube_model import TubeModel
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import Stop
from seac.tools.programs import parse_program
from seac.tools.snapshot_file import checksum, format_snapshot, read_snapshot, write_snapshot

# Users keep such files. If one of these stops opening, mend the reader: never write it anew.
FIXTURES = Path(__file__).parents[1] / "fixtures"
MID_WORD, WAITING, TUBES = (
    FIXTURES / f"version-1-{name}.snapshot" for name in ("mid-word", "waiting", "tubes")
)
MID_WORD_2, WAITING_2 = (
    FIXTURES / f"version-2-{name}.snapshot" for name in ("mid-word", "waiting")
)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("snapshots") / "kept.snapshot"


def write_resealed(file, document):
    file.write_text(json.dumps(document | {"checksum": checksum(document.get("state"))}))


@pytest.mark.parametrize(
    ("fixture", "vector", "engine"),
    [
        (MID_WORD, "random-2", "rtl"),
        (WAITING, "tape-runs-out", "fast"),
        (TUBES, "divide-williams", "rtl"),
    ],
)
def test_files_of_version_1_go_on_to_the_reference_result(fixture, vector, engine):
    _, _, max_orders, expected = load_vector(vector)
    machine = create_machine(read_snapshot(fixture), engine)
    assert result_of(machine, machine.run(max_orders=max_orders)) == expected


def test_files_of_version_2_go_on_with_their_model_and_their_text_units():
    assert read_snapshot(WAITING_2).text_units == {Unit.TELETYPE}
    assert read_snapshot(WAITING_2).memory == read_snapshot(WAITING).memory
    _, _, max_orders, expected = load_vector("random-2")
    machine = create_machine(read_snapshot(MID_WORD_2))
    assert (machine.model, machine.text_units) == (Model(4, 2), {Unit.FLEXOWRITER})
    machine.run(max_orders=machine.orders + 1)
    machine = create_machine(machine.snapshot(), "fast")
    result = result_of(machine, machine.run(max_orders=max_orders))
    assert result == expected | {"cycles": 3_448_080}


@pytest.mark.parametrize("tubes", [None, pytest.param(TubeModel(), marks=pytest.mark.slow)])
def test_a_run_saved_in_mid_word_goes_on_in_every_register_as_an_unbroken_one(file, tubes):
    image, tape = random_program(3, orders=40)
    rng, whole = random.Random(0), create_machine(image, tubes=tubes)
    whole.feed(tape[:200])
    whole.run(max_cycles=1)
    for _ in range(50):
        write_snapshot(file, whole.snapshot())
        resumed = create_machine(read_snapshot(file))
        cycles = (whole.cycles // 48 + rng.randint(1, 200)) * 48 + rng.randint(1, 47)
        assert resumed.run(max_cycles=cycles) == whole.run(max_cycles=cycles)
        assert (resumed.snapshot(), resumed.output) == (whole.snapshot(), whole.take_output())
    assert whole.orders > 5


def test_a_run_goes_on_in_new_processes_and_on_other_engines(seac):
    _, _, max_orders, expected = load_vector("random-2")
    program, output = [FOLDER / "random-2.img", "--input", FOLDER / "random-2.tape"], []
    for engine, *limit in (
        ("fast", "--max-orders", 100),
        ("rtl", "--max-cycles", 1_000_001),
        ("amaranth", "--max-cycles", 1_000_101),
        ("rtl", "--max-orders", max_orders - 100),
        ("fast", "--max-orders", max_orders),
    ):
        options = ["--engine", engine, *limit, "--save", "s.snapshot", "--dump", "--json"]
        result = json.loads(seac("run", *program, *options).stdout)
        program, output = ["s.snapshot"], output + result["output"]
    assert result | {"output": output} == expected


def test_a_snapshot_holds_its_model_and_its_text_units():
    assert (read_snapshot(WAITING).model, read_snapshot(WAITING).text_units) == (SEAC, set())
    saved = replace(read_snapshot(WAITING), model=Model(4, 2), text_units={Unit.FLEXOWRITER})
    text = format_snapshot(saved)
    assert parse_program("a.snapshot", text).state == saved
    with pytest.raises(SeacError, match="this snapshot is of the model words-per-line=4"):
        parse_program("a.snapshot", text, model="words-per-line=2")


def test_a_snapshot_that_waits_takes_a_new_tape():
    machine = create_machine(read_snapshot(WAITING))
    machine.feed([2, 4, 6, 8, 10])
    assert machine.run(max_orders=1) == Stop.LIMIT
    assert machine.memory()[513:518] == [2, 4, 6, 8, 10]


def test_the_command_refuses_a_cut_off_file(seac, tmp_path):
    (tmp_path / "cut.snapshot").write_bytes(MID_WORD.read_bytes()[:9000])
    done = seac("run", "cut.snapshot", "--json", expect=2)
    assert re.fullmatch(r"cut\.snapshot:\d+:\d+: the snapshot is cut off here\n", done.stderr)


def test_a_file_cut_off_anywhere_is_refused_as_such(file):
    text = WAITING.read_text().rstrip()
    for length in range(1, len(text)):
        file.write_text(text[:length])
        with pytest.raises(SeacError, match=r"kept\.snapshot:\d+:\d+: the snapshot is cut off"):
            read_snapshot(file)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda _: "", "is empty"),
        (lambda _: "start 2\n", "not a snapshot"),
        (lambda _: '{"name": "other"}', "not a snapshot"),
        (lambda _: '{"a":' * 100_000, "not a snapshot"),
        (lambda text: text.replace("10848", "10896"), "checksum does not match"),
        (lambda text: text.replace("10848", "9" * 5000), "number is too long"),
        (lambda text: text.replace('"next":', '"next"'), r":8:\d+: the snapshot is damaged"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "a newer seac"),
    ],
)
def test_damage_is_refused_with_the_files_name_and_the_cause(file, damage, cause):
    file.write_text(damage(WAITING.read_text()))
    with pytest.raises(SeacError, match=rf"kept\.snapshot.*{cause}"):
        read_snapshot(file)


@pytest.mark.parametrize(
    ("part", "changes", "cause"),
    [
        (None, {"next": 1024}, "next: expected int <= 1023"),
        (None, {"orders": True}, "orders: expected int, got bool"),
        (None, {"registers": None}, "has no registers"),
        (None, {"extra": 1}, "unknown field extra"),
        (None, {"\ud800": 1}, "damaged"),
        (None, {"tape": ["\ud800"]}, "is not a word"),
        ("memory", {"1024": "00000000000+"}, "address cannot be '1024'"),
        ("memory", {"3": "__import__('os')"}, "is not a word"),
        ("registers", {"carry": 2}, "carry cannot hold"),
        ("registers", {"step": "DANCE"}, "step cannot hold"),
        ("registers", {"nonesuch": 0}, "see 'nonesuch'"),
        ("registers", {"stop_cause": "OUTPUT"}, "stands still"),
    ],
)
def test_a_right_checksum_does_not_let_a_wrong_state_in(file, part, changes, cause):
    document = json.loads(MID_WORD.read_text())
    (document["state"][part] if part else document["state"]).update(changes)
    write_resealed(file, document)
    with pytest.raises(SeacError, match=rf"kept\.snapshot.*{cause}"):
        read_snapshot(file)


def test_line_ends_a_byte_order_mark_and_spacing_do_not_matter(file):
    text = json.dumps(json.loads(MID_WORD.read_text()), indent="\t", sort_keys=True)
    file.write_text(f"\n{text}\n\n", encoding="utf-8-sig", newline="\r\n")
    assert read_snapshot(file) == read_snapshot(MID_WORD)


def test_a_changed_byte_is_refused_or_changes_nothing(file):
    rng, data, refused = random.Random(0), WAITING.read_bytes(), 0
    for at in range(len(data)):
        file.write_bytes(data[:at] + rng.randbytes(rng.randint(0, 2)) + data[at + 1 :])
        try:
            assert read_snapshot(file) == read_snapshot(WAITING)
        except SeacError as error:
            assert str(error).startswith(f"{file}:")
            refused += 1
    assert refused > len(data) * 0.8


ANY_VALUE = st.one_of(
    st.integers(-1, 64),
    st.sampled_from([*Step.__members__, *Status.__members__, None, True, [], {}, [[0]], 1 << 70]),
    st.floats(),
    st.text(max_size=12),
)


@pytest.mark.parametrize("fixture", [MID_WORD, WAITING, TUBES, WAITING_2])
@given(data=st.data())
def test_any_resealed_change_is_refused_or_runs(file, fixture, data):
    document = json.loads(fixture.read_text())
    state = document["state"]
    parts = [document, state, *(part for part in state.values() if isinstance(part, dict))]
    part = parts[data.draw(st.integers(0, len(parts) - 1))]
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(ANY_VALUE)
    write_resealed(file, document)
    try:
        machine = create_machine(read_snapshot(file))
    except SeacError as error:
        assert str(error).startswith(f"{file}:")
    else:
        assert machine.run(max_cycles=machine.cycles + 5000) in Stop
