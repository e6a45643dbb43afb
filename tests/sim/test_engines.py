"""One suite for every engine."""

import os
import random
import signal

import numpy as np
import pytest
from random_programs import random_program
from vectors import NAMES, SHORT, load_vector, result_of

from seac.hdl.isa import Op, Order, Unit
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.machine import Stop
from seac.sim.netlist.simulator import CompiledDesign

pytestmark = pytest.mark.usefixtures("specialized")
every_engine = pytest.mark.parametrize("engine", ["amaranth", "rtl", "fast"])
hdl_engines = pytest.mark.parametrize("engine", ["amaranth", "rtl"])
native_engines = pytest.mark.parametrize("engine", ["rtl", "fast"])

# Counts up in word 700 for ever, passing through both memories.
COUNTER = Image(
    1,
    {
        1: Order(Op.ADD, 700, 2, 700, 600).encode(),
        2: 1 << 1,
        600: Order(Op.CMP, 2, 2, 0, 1).encode(),
    },
)


@pytest.mark.parametrize(
    ("engine", "name"),
    [(engine, name) for engine in ("rtl", "fast") for name in NAMES]
    + [("amaranth", name) for name in SHORT],
)
def test_vector(engine, name):
    image, tape, max_orders, expected = load_vector(name)
    machine = create_machine(image, engine)
    machine.feed(tape)
    assert result_of(machine, machine.run(max_orders=max_orders)) == expected


def logged_run(engine, image, tape, max_orders):
    machine, log = create_machine(image, engine), []
    machine.feed(tape)
    stop = machine.run(max_orders=max_orders, log=lambda records: log.extend(records.tolist()))
    return result_of(machine, stop), machine.output, machine.snapshot().tape, log


@pytest.mark.parametrize("seed", range(60))
def test_random_programs_agree_on_rtl_and_fast(seed):
    program = random_program(seed, wild=0.02 * (seed % 2), halts=0.001, slow_units=0.002)
    assert logged_run("rtl", *program, 3000) == logged_run("fast", *program, 3000)


@pytest.mark.parametrize(
    ("seed", "orders"),
    [(0, 8), *(pytest.param(n, 60, marks=pytest.mark.slow) for n in (1, 2, 3))],
)
def test_random_programs_agree_on_all_three(seed, orders):
    program = random_program(seed, orders=12, wild=0.05)
    runs = [logged_run(engine, *program, orders) for engine in ("amaranth", "rtl", "fast")]
    assert runs[0] == runs[1] == runs[2]


@pytest.mark.parametrize("seed", range(6))
def test_a_run_cut_into_pieces_and_moved_between_engines_equals_an_unbroken_one(seed):
    """Cut by halts, by both limits and by a tape that comes a few words at a time."""
    rng = random.Random(seed)
    image, _ = random_program(seed, halts=0.05)
    tape = [rng.getrandbits(45) for _ in range(2000)]
    whole = create_machine(image, "fast")
    whole.feed(tape)
    while whole.orders < 150:
        whole.run(max_orders=150)

    machine, output = create_machine(image, "rtl"), []
    while machine.orders < 150:
        limits = {"max_orders": min(150, machine.orders + rng.randint(1, 3))}
        if rng.random() < 0.7:
            limits["max_cycles"] = machine.cycles + rng.choice([1, 47, 48, rng.randrange(4000)])
        if machine.run(**limits) == Stop.INPUT:
            machine.feed(tape.pop(0) for _ in range(rng.randint(1, 3)))
        output += machine.take_output()
        if rng.random() < 0.5:
            state = machine.snapshot()
            machine = create_machine(
                state, "rtl" if state.registers else rng.choice(["rtl", "fast"])
            )
    machine.output = output
    assert result_of(machine, None) == result_of(whole, None)


def test_a_snapshot_on_any_pulse_holds_all_that_matters():
    """Were a register missing from its unit's list, a fresh machine would go astray."""
    image, tape = random_program(2, orders=40, ops=[*Op, Op.ADD, Op.SUB, Op.MASK, Op.CMP])
    whole, fresh = create_machine(image), create_machine()
    whole.feed(tape)
    state = whole.snapshot()
    rng = random.Random(0)
    while whole.orders < 60:
        in_a_long_step = whole.registers()["action"] in ("DEVICE", "COMPUTE")
        cycles = whole.cycles + rng.randint(1, 2000 if in_a_long_step else 60)
        fresh = create_machine(state)
        assert whole.run(max_cycles=cycles) == fresh.run(max_cycles=cycles)
        assert whole.take_output() == fresh.output
        state = fresh.snapshot()
        assert state.memory == whole.memory()
        assert (state.orders, state.next, state.overflow) == (
            whole.orders,
            whole.next,
            whole.overflow,
        )


@hdl_engines
@pytest.mark.parametrize("cycles", [0, 1, 47, 48, 333])
def test_the_hdl_stops_on_the_very_pulse(engine, cycles):
    machine = create_machine(COUNTER, engine)
    assert (machine.run(max_cycles=cycles), machine.cycles) == (Stop.LIMIT, cycles)


@pytest.mark.parametrize(("limit", "cycles"), [(0, 0), (1, 288), (288, 288), (289, 960)])
def test_fast_stops_at_the_end_of_the_order_that_reaches_the_limit(limit, cycles):
    machine = create_machine(COUNTER, "fast")
    assert (machine.run(max_cycles=limit), machine.cycles) == (Stop.LIMIT, cycles)


@every_engine
def test_a_halt_wins_over_a_limit(engine):
    machine = create_machine(load_vector("add-fastest")[0], engine)
    assert machine.run(max_orders=1, max_cycles=240) == Stop.HALT


@every_engine
def test_a_unit_above_2_is_illegal_and_takes_no_word(engine):
    machine = create_machine(Image(1, {1: Order(Op.IN, 3, 1, 9, 2).encode()}), engine)
    machine.feed([7])
    assert (machine.run(), machine.cycles, machine.orders, machine.next) == (Stop.ILLEGAL, 96, 0, 1)
    assert machine.snapshot().tape == (7,)


@every_engine
def test_breakpoints_and_watchpoints(engine):
    machine = create_machine(COUNTER, engine)
    assert (machine.run(breakpoints=[1]), machine.orders) == (Stop.BREAKPOINT, 2)
    assert (machine.run(watchpoints=[700, 2]), machine.orders) == (Stop.WATCHPOINT, 3)
    assert (machine.run(max_orders=5, watchpoints=[0, 2]), machine.examine(700)) == (Stop.LIMIT, 6)


@every_engine
def test_a_deposit_over_the_next_order_is_obeyed(engine):
    machine = create_machine(COUNTER, engine)
    machine.run(max_orders=1)
    machine.deposit(600, Order(Op.ADD, 8, 8, 9, 5, halt=1).encode())
    machine.deposit(8, 0x1FFF)
    assert (machine.run(), machine.examine(9), machine.next) == (Stop.HALT, 0x3FFD, 5)
    machine.jump(1)
    machine.run(max_orders=3)
    assert machine.examine(700) == 2 << 1


@pytest.mark.parametrize("cycles", range(380, 390))
def test_a_deposit_reaches_bits_that_are_on_their_way_round(cycles):
    machine = create_machine(COUNTER)
    machine.run(max_cycles=cycles)
    machine.deposit(16, (1 << 45) - 1)
    machine.run(max_orders=9)
    assert machine.examine(16) == (1 << 45) - 1


@native_engines
def test_tapes_longer_than_the_buffers_come_through_whole(engine):
    copier = {
        1: Order(Op.IN, Unit.WIRE, 0, 508, 2).encode(),
        2: Order(Op.OUT, Unit.WIRE, 0, 508, 1).encode(),
    }
    machine = create_machine(Image(1, copier), engine)
    machine.feed(range(20_000))
    assert machine.run() == Stop.INPUT
    assert [printed.word for printed in machine.output] == list(range(20_000))


@native_engines
def test_a_long_log_has_every_order_once(engine):
    machine, batches = create_machine(COUNTER, engine), []
    machine.run(max_orders=140_000, log=batches.append)
    assert np.concatenate(batches)["stored"][::2].tolist() == list(range(2, 140_002, 2))


@native_engines
def test_after_ctrl_c_the_machine_goes_on(engine):
    machine, batches = create_machine(COUNTER, engine), []

    def interrupt(records):
        os.kill(os.getpid(), signal.SIGINT)
        batches.append(records)

    with pytest.raises(KeyboardInterrupt):
        machine.run(log=interrupt)
    assert len(batches[0]) == machine.orders
    machine.run(max_orders=200_000)
    assert machine.examine(700) == 100_000 << 1


@native_engines
def test_numpy_integers_and_a_float_limit_are_taken_but_no_float_becomes_a_word(engine):
    machine = create_machine(COUNTER, engine)
    machine.deposit(np.int16(700), np.uint64(10))
    machine.run(max_orders=1e3)
    assert machine.examine(np.int64(700)) == 10 + 1000
    with pytest.raises(TypeError):
        machine.feed([1.5])


def test_ctrl_c_is_not_held_back_while_the_hdl_is_compiled(monkeypatch):
    machine = create_machine(COUNTER)
    monkeypatch.setattr(CompiledDesign, "warm_up", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        machine.run(max_orders=1)
    assert machine.cycles == 0


def test_fast_refuses_a_state_from_the_middle_of_an_order():
    machine = create_machine(COUNTER)
    machine.run(max_cycles=100)
    with pytest.raises(SeacError, match="middle of an order"):
        create_machine(machine.snapshot(), "fast")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda machine: machine.examine(-1), "no address -1"),
        (lambda machine: machine.deposit(0, 1 << 45), "not a word"),
        (lambda machine: machine.feed([-1]), "not a word"),
        (lambda machine: machine.run(max_orders=-1), "0 or more"),
        (lambda machine: machine.run(breakpoints=[1024]), "no address 1024"),
        (lambda machine: create_machine(engine="warp"), "choose from rtl"),
    ],
)
def test_a_bad_call_names_its_cause(call, cause):
    with pytest.raises(SeacError, match=cause):
        call(create_machine(COUNTER, "fast"))
