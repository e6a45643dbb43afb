import random
from fractions import Fraction

import pytest
from random_programs import random_program

from seac.hdl.isa import Op, Order
from seac.hdl.tube_model import TubeModel
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.image import Image

PATTERN = {address: random.Random(address).getrandbits(45) | 2 for address in range(512, 1024)}
SECOND = 1_000_000


def tubes_after(cycles, order, tubes):
    machine = create_machine(Image(0, PATTERN | {0: order.encode()}), tubes=tubes)
    machine.run(max_cycles=cycles)
    return dict(enumerate(machine.memory()[512:], 512))


def test_memory_survives_with_the_sweep():
    assert tubes_after(SECOND // 2, Order(Op.CMP, 1, 1, 0, 0), TubeModel()) == PATTERN


def test_without_the_sweep_only_a_word_in_use_outlasts_the_hold():
    uses_700, tubes = Order(Op.CMP, 700, 1, 0, 0), TubeModel(regenerate=False, read_around=60_000)
    assert tubes_after(190_000, uses_700, tubes) == PATTERN
    assert {a: w for a, w in tubes_after(210_000, uses_700, tubes).items() if w} == {
        700: PATTERN[700]
    }


def test_a_hammering_loop_corrupts_the_four_neighbours_and_nothing_else():
    hammer = Order(Op.CMP, 700, 700, 600, 600)
    image = Image(600, PATTERN | {600: hammer.encode()})
    machine = create_machine(image, tubes=TubeModel())
    machine.run(max_cycles=SECOND // 10)
    changed = {a: w for a, w in enumerate(machine.memory()) if w != image.words.get(a, 0)}
    assert changed == {a: PATTERN[a] | PATTERN[700] for a in (668, 699, 701, 732)}
    perfect = create_machine(image)
    perfect.run(max_cycles=SECOND // 10)
    assert perfect.memory() == image.memory()


def test_wear_is_the_same_on_both_hdl_engines_and_across_snapshots():
    tubes = TubeModel(hold=0.001, read_around=0)
    image = random_program(5, ops=[Op.ADD, Op.CMP])[0]
    whole, pieces, reference = (
        create_machine(image, e, tubes=tubes) for e in ("rtl", "rtl", "amaranth")
    )
    for machine in (whole, reference):
        machine.run(max_cycles=2500)
    for cycles in (*range(1, 2500, 97), 2500):
        pieces.run(max_cycles=cycles)
        pieces = create_machine(pieces.snapshot())
    assert whole.snapshot() == pieces.snapshot() == reference.snapshot()
    assert whole.memory()[512:530] != image.memory()[512:530]


def test_fast_refuses_with_a_reason():
    with pytest.raises(SeacError, match="no slots and no sweep"):
        create_machine(engine="fast", tubes=TubeModel())


@pytest.mark.parametrize(
    "setting", [{"hold": 0}, {"hold": "long"}, {"read_around": 1.5}, {"read_around": None}]
)
def test_a_bad_setting_is_a_seac_error(setting):
    with pytest.raises(SeacError, match="must be"):
        TubeModel(**setting)


def test_a_fraction_will_do_for_the_hold():
    assert TubeModel(hold=Fraction(1, 4)) == TubeModel(hold=0.25)
