"""Observers, the fence, progress and cancelling, on the engines that run many orders."""

import random

import numpy as np
import pytest
from order_model import OrderModel
from random_programs import random_program
from vectors import result_of

from seac.hdl.isa import MEMORY_WORDS, Op, Order, Unit
from seac.sim.engines import create_machine
from seac.sim.fence import Breach, Fence, Use
from seac.sim.image import Image
from seac.sim.lockstep import Lockstep
from seac.sim.machine import Stop
from seac.sim.observer import Needs, Observer, OrderLogger
from seac.sim.progress import Progress, current_progress, describing, listening

pytestmark = pytest.mark.usefixtures("specialized")
native_engines = pytest.mark.parametrize("engine", ["rtl", "fast"])
EVERYWHERE = range(MEMORY_WORDS)


def loaded(engine, seed=3):
    image, tape = random_program(seed)
    machine = create_machine(image, engine)
    machine.feed(tape)
    return machine


class Sampler(Observer):
    """Takes one signal, in slices that end inside orders."""

    def __init__(self):
        self.pulses = []

    def before_slice(self, machine):
        return Needs(max_cycles=machine.cycles + 1001, signals=["order_done"])

    def after_slice(self, machine, done):
        self.pulses += done.samples["order_done"].tolist()


def test_a_check_a_log_and_samples_watch_one_run_and_do_not_change_it():
    plain, watched, sampler, batches = loaded("fast"), loaded("rtl"), Sampler(), []
    with watched.observed_by(Lockstep(), sampler), watched.observed_by(OrderLogger(batches.append)):
        stop = watched.run(max_orders=60)
    assert result_of(watched, stop) == result_of(plain, plain.run(max_orders=60))
    ends = np.concatenate(batches)["cycles"].tolist()
    assert (np.flatnonzero(sampler.pulses) + 1).tolist() == ends
    assert len(ends) == 60


def fence_with_holes(seed):
    rng, fence = random.Random(seed), Fence()
    holes = {
        use: set(EVERYWHERE) - set(rng.sample(EVERYWHERE, 3))
        for use in ("reads", "stores", "jumps")
    }
    fence.confine(rng.sample(EVERYWHERE, 700), **holes)
    return fence


@native_engines
@pytest.mark.parametrize("seed", range(12))
def test_a_fence_stops_the_machine_just_before_the_first_breach(engine, seed):
    machine, fence = loaded(engine, seed), fence_with_holes(seed)
    state = machine.snapshot()
    plain, stop = OrderModel(state.memory, state.next, state.tape), None
    while not stop and plain.orders < 900:
        stop = "fence" if fence.breach(plain.next, plain.memory[plain.next]) else plain.obey()
    machine.fence = fence
    found = result_of(machine, machine.run(max_orders=900))
    assert found == plain.run(0) | {"stop": stop or "limit", "cycles": found["cycles"]}
    assert machine.cycles in (plain.time * 48, 0)


@pytest.mark.parametrize("engine", ["rtl", "fast", "amaranth"])
def test_an_order_that_rewrites_itself_into_a_breach_is_caught_and_the_fence_can_be_lifted(engine):
    step = Order(0, 0, 0, 1, 0).encode()
    words = {512: Order(Op.ADD, 513, 514, 513, 513).encode(), 514: step, 515: 2}
    words[513] = Order(Op.ADD, 515, 515, 599, 512).encode()
    machine = create_machine(Image(512, words), engine)
    machine.fence = fence = Fence()
    own = [512, 513, 514, 515, 600, 601]
    fence.confine(own, reads=own, stores=own, jumps=own)
    assert (machine.run(max_orders=8), machine.orders, machine.examine(602)) == (Stop.FENCE, 5, 0)
    assert fence.breach(machine.next, machine.examine(machine.next)) == Breach(Use.STORE, 602)
    machine.fence = None
    assert (machine.run(max_orders=6), machine.examine(602)) == (Stop.LIMIT, 4)


@native_engines
def test_a_block_that_would_cross_the_fence_is_stopped_before_it_asks_for_input(engine):
    machine = create_machine(Image(1, {1: Order(Op.IN, Unit.WIRE, 8, 20, 1).encode()}), engine)
    machine.fence = Fence()
    machine.fence.confine([1], reads=[], stores=range(20, 27), jumps=[1])
    machine.feed([2, 4])
    assert (machine.run(), machine.words_unread, machine.examine(20)) == (Stop.FENCE, 2, 0)


@native_engines
def test_a_listener_hears_the_outermost_description_and_cancels_by_raising(engine):
    machine, heard = create_machine(random_program(1, ops=[Op.ADD])[0], engine), []

    def listen():
        heard.append(current_progress())
        if len(heard) == 2:
            raise KeyboardInterrupt

    with (
        pytest.raises(KeyboardInterrupt),
        listening(listen),
        describing(lambda: Progress("outer", machine.orders)),
        describing(lambda: Progress("inner")),
    ):
        machine.run()
    assert heard[-1] == Progress("outer", machine.orders)
    assert current_progress() == Progress()
    assert machine.run(max_orders=machine.orders + 1) == Stop.LIMIT
