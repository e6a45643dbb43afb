"""Every engine follows the model, and the compiled one stays specialised on each."""

import json
from dataclasses import astuple

import pytest
from order_model import OrderModel
from random_programs import random_program
from vectors import FOLDER, load_vector, result_of

from seac.hdl.isa import MODELS, SEAC, Model, Op, Order
from seac.sim.engines import create_machine
from seac.sim.engines.hdl.compiled import compiled_harness
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.lockstep import run_checked

EXPECTED = [json.loads(line) for line in (FOLDER / "models.jsonl").read_text().splitlines()]
QUICK = (SEAC, Model(2, 4))
every_model = pytest.mark.parametrize(
    "model",
    [pytest.param(m, id=str(m), marks=[] if m in QUICK else pytest.mark.slow) for m in MODELS],
)


def plainly(image, tape, model, max_orders):
    return OrderModel(image.memory(), image.start, tape, *astuple(model)).run(max_orders)


def on_engine(engine, image, tape, model, max_orders):
    machine = create_machine(image, engine, model=model)
    machine.feed(tape)
    return result_of(machine, machine.run(max_orders=max_orders))


@pytest.mark.parametrize("engine", ["fast", pytest.param("rtl", marks=pytest.mark.slow)])
@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["model"])
def test_the_vectors_of_other_models(engine, case):
    image, tape, max_orders, expected = load_vector(case["vector"])
    expected["cycles"] = case["cycles"]
    assert on_engine(engine, image, tape, case["model"], max_orders) == expected


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_fast_agrees_with_the_plain_model(model):
    for seed in range(3):
        program = random_program(seed, wild=0.02 * (seed % 2), halts=0.001, slow_units=0.01)
        assert on_engine("fast", *program, model, 1000) == plainly(*program, model, 1000)


@every_model
def test_the_hdl_agrees_with_it_in_specialised_code(model):
    compiled_harness(model).design.specialize()
    for seed in range(4):
        image, tape = random_program(seed, wild=0.02 * (seed % 2))
        machine = create_machine(image, model=model)
        machine.feed(tape)
        stop = run_checked(machine, max_orders=2000)
        assert result_of(machine, stop) == plainly(image, tape, model, 2000)
        assert machine.simulator.general_clocks <= machine.cycles // 100


@every_model
def test_a_state_saved_in_any_round_of_a_multiplication_goes_on(model):
    words = {1: Order(Op.MULR, 2, 3, 4, 0, halt=1).encode(), 2: 0x1FEDCBA98765, 3: 0x0ABCDEF12345}
    image = Image(1, words)
    machine = create_machine(image, model=model)
    while machine.run(max_cycles=machine.cycles + 101) == "limit":
        machine = create_machine(machine.snapshot())
    assert result_of(machine, "halt") == plainly(image, [], model, 1)


@pytest.mark.parametrize(
    "model",
    [Model(2, 4), *(pytest.param(m, marks=pytest.mark.slow) for m in (Model(32, 2), Model(4, 1)))],
    ids=str,
)
def test_amaranth_follows_the_model(model):
    program = random_program(1, orders=12, ops=[Op.MULR, Op.ADD, Op.MASK])
    assert on_engine("amaranth", *program, model, 3) == plainly(*program, model, 3)


def test_a_snapshot_keeps_its_model_and_is_refused_by_another():
    machine = create_machine(load_vector("random-1")[0], "fast", model="words-per-line=4")
    machine.run(max_orders=3)
    assert create_machine(machine.snapshot(), "fast").model == Model(words_per_line=4)
    with pytest.raises(SeacError, match="of the model words-per-line=4"):
        create_machine(machine.snapshot(), "fast", model=SEAC)


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("multiplier-digits=2", Model(8, 2)),
        (" Words-Per-Line = 16 , multiplier_digits=4,", Model(16, 4)),
        (None, SEAC),
        *((str(model), model) for model in MODELS),
    ],
)
def test_a_model_is_read_from_text(text, model):
    assert Model.cast(text) == model


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("words-per-line=3", "must be 2, 4, 8, 16 or 32, not 3"),
        ("multiplier-digits=", "a model has words-per-line=N and multiplier-digits=N"),
        ("lines=4", "not 'lines=4'"),
        ("words-per-line=4,words-per-line=2", "gives words-per-line twice"),
        ("words-per-line=" + "9" * 5000, "a model has"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_model_is_refused(text, cause):
    with pytest.raises(SeacError, match=cause):
        Model.cast(text)
