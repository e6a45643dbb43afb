"""The serial unit against Python's integers. Expected values follow docs/machine.md's table."""

import random
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from order_model import calculate
from random_programs import EDGES
from rig import Rig

from seac.hdl.arithmetic import Arithmetic
from seac.hdl.isa import COMPARE_OPS, LONG_OPS, TRANSFER_OPS, Model, Op, Order, Work
from seac.hdl.steps import Step
from seac.sim.engines import create_machine
from seac.sim.image import Image

OPS = [op for op in Op if op not in TRANSFER_OPS]
OLD = 0x155555555555  # what γ held before


def expected(op, alpha, beta):
    return calculate(op, alpha, beta, OLD)


@cache
def rig_for(model):
    rig = Rig(Arithmetic(model))
    rig.model = model
    return rig


# Only a multiplication uses the adders that other models add.
every_operation = pytest.mark.parametrize(
    ("op", "digits"),
    [(op, digits) for op in OPS for digits in ((1, 2, 4) if op.work == Work.MULTIPLY else (1,))],
    ids=lambda each: getattr(each, "name", each),
)


def serial(rig, op, alpha, beta, waits=0):
    """The registers keep whatever the case before left in them, as in the machine."""
    rig.simulator.set(rig.unit.overflow, 0)
    rig.set(op=op)

    def step(action, *outputs, **inputs):
        rig.set(action=Step.WAIT)
        rig.wait(waits)
        rig.set(action=action)
        return rig.minor_cycle(*outputs, **inputs)

    step(Step.READ_BETA, bus=beta)
    step(Step.READ_ALPHA, bus=alpha)
    if op in COMPARE_OPS:
        return rig.simulator.get(rig.unit.minus), rig.simulator.get(rig.unit.overflow)
    if op in LONG_OPS:
        rig.set(action=Step.COMPUTE)
        rig.wait(rig.model.rounds(op.work))
    result, write = step(Step.WRITE, "result", "write", bus=OLD)
    return result & write | OLD & ~write, rig.simulator.get(rig.unit.overflow)


EDGE_WORDS = [magnitude << 1 | sign for magnitude in EDGES for sign in (0, 1)]
words = st.one_of(st.sampled_from(EDGE_WORDS), st.integers(0, 2**45 - 1))


@every_operation
@given(alpha=words, beta=words, waits=st.integers(0, 7))
def test_any_operands(op, digits, alpha, beta, waits):
    rig = rig_for(Model(multiplier_digits=digits))
    assert serial(rig, op, alpha, beta, waits) == expected(op, alpha, beta)


@every_operation
def test_every_pair_of_edge_values(op, digits):
    rig = rig_for(Model(multiplier_digits=digits))
    for alpha, beta in product(EDGE_WORDS, repeat=2):
        assert serial(rig, op, alpha, beta) == expected(op, alpha, beta), (alpha, beta)


@pytest.mark.parametrize("op", OPS, ids=lambda op: op.name)
def test_the_word_level_model_on_the_same_edges(op):
    machine = create_machine(engine="fast")
    order = 1 << 35 | 2 << 25 | 3 << 15 | 4 << 5 | op << 1
    for alpha, beta in product(EDGE_WORDS, repeat=2):
        machine.load(Image(0, {0: order, 1: alpha, 2: beta, 3: OLD}))
        machine.run(max_orders=1)
        result = machine.next == 3 if op in COMPARE_OPS else machine.examine(3)
        assert (result, machine.overflow) == expected(op, alpha, beta), (alpha, beta)


@pytest.mark.parametrize("op", LONG_OPS, ids=lambda op: op.name)
def test_fast_where_a_64_bit_product_would_wrap(op):
    """It multiplies and divides in the host's integers, which these operands overflow."""
    rng, machine = random.Random(0), create_machine(engine="fast")
    machine.load(Image(0, {0: Order(op, 1, 2, 3, 0).encode()}))
    for count in range(1, 3000):
        alpha, beta = (
            rng.getrandbits(rng.randint(1, 23)) << 22,
            rng.getrandbits(rng.randint(30, 45)),
        )
        if count % 2:  # a quotient just below a whole number, where floating point rounds up
            beta = -(-(alpha << 41) // rng.randint(1 << 40, 1 << 44)) % (1 << 44) << 1
        machine.deposit(1, alpha)
        machine.deposit(2, beta)
        machine.run(max_orders=count)
        assert machine.examine(3) == expected(op, alpha, beta)[0], (alpha, beta)
