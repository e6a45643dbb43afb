import random
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import pytest
from doubler import open_doubler
from random_programs import random_program

from seac.hdl.tube_model import TubeModel
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import Stop
from seac.sim.progress import listening
from seac.sim.words import from_int, to_int
from seac.tools.debug import Stride, history, open_debugger, pace
from seac.tools.debug.frame import Frame
from seac.tools.game import Settings, build_game
from seac.tools.programs import Program

both_engines = pytest.mark.parametrize("engine", ["rtl", "fast"])


@pytest.fixture
def clock(monkeypatch):
    """Each look at it takes 10 ms, so that pace and checkpoints do not depend on this computer."""
    clock = SimpleNamespace(now=0.0)

    def sleep(seconds):
        clock.now += seconds

    fake = SimpleNamespace(sleep=sleep, monotonic=lambda: sleep(0.01) or clock.now)
    monkeypatch.setattr(pace, "time", fake)
    monkeypatch.setattr(history, "time", fake)
    return clock


@contextmanager
def cancelled_when(condition):
    def listener():
        if condition():
            raise KeyboardInterrupt

    with listening(listener), pytest.raises(KeyboardInterrupt):
        yield


def seen(machine):
    """The state, less what earlier orders have left in the registers."""
    state = machine.snapshot()
    return replace(state, registers=state.registers and state.registers["action"])


def open_game(engine="rtl", **settings):
    game = build_game(Settings(**settings))
    return game, open_debugger(Program(game.image(0), game.assembly), engine)


def test_each_stride_goes_to_the_end_of_the_present_one():
    debugger = open_doubler()
    for move, number, stride, cycles in (
        (debugger.step, 50, Stride.PULSE, 50),
        (debugger.step, 2, Stride.MINOR_CYCLE, 144),
        (debugger.back, 1, Stride.PULSE, 143),
        (debugger.back, 1, Stride.MINOR_CYCLE, 96),
        (debugger.back, 1, Stride.ORDER, 0),
        (debugger.back, 9, Stride.ORDER, 0),
    ):
        move(number, stride)
        assert debugger.machine.cycles == cycles


def test_fast_steps_only_by_orders():
    with pytest.raises(SeacError, match="needs the rtl one"):
        open_doubler("fast").step(1, Stride.PULSE)


@both_engines
def test_it_stops_before_a_breakpoint_and_after_a_watched_store(engine):
    debugger = open_doubler(engine)
    debugger.breakpoints.add(debugger.address("count"))
    debugger.watchpoints.add(debugger.address("twice"))
    stops = [(debugger.go(), debugger.machine.orders) for _ in range(3)]
    assert stops == [(Stop.WATCHPOINT, 2), (Stop.BREAKPOINT, 3), (Stop.WATCHPOINT, 7)]
    assert debugger.examine("twice") == 8


@both_engines
def test_a_tape_mounted_late_gives_the_same_run_and_stays_when_going_back(engine):
    early, late = open_doubler(engine), open_doubler(engine, tape=[2])
    assert (early.go(), late.go()) == (Stop.HALT, Stop.INPUT)
    late.feed([4, 6])
    late.back(3)
    assert [word for _, word in late.paper] == [4]
    late.back(2)
    assert (not late.paper, late.go()) == (True, Stop.HALT)
    assert (late.paper, late.machine.cycles) == (early.paper, early.machine.cycles)


@both_engines
def test_going_back_keeps_a_deposit_until_it_passes_it(engine):
    debugger = open_doubler(engine)
    debugger.step(2)
    debugger.deposit("table+1", from_int(-7))
    debugger.step(4)
    debugger.back(4)
    assert to_int(debugger.examine("table+1")) == -7
    debugger.back()
    assert debugger.examine("table+1") == 0


@pytest.mark.usefixtures("clock")
@pytest.mark.parametrize(("seed", "tubes"), [(0, None), (1, None), (2, TubeModel())])
def test_any_walk_with_breakpoints_ends_as_a_plain_run_does(seed, tubes):
    image, tape = random_program(seed, orders=60, halts=0.03)
    rng, debugger = random.Random(f"walk {seed}"), open_debugger(Program(image), tubes=tubes)
    debugger.feed(tape)
    debugger.breakpoints.update(rng.sample(range(1024), 100))
    debugger.watchpoints.update(rng.sample(range(1024), 100))
    for turn in range(120):
        move, most = rng.choice([(debugger.step, 30), (debugger.step, 30), (debugger.back, 3)])
        move(rng.randint(1, most), rng.choice(list(Stride)))
        if turn % 10 == 9:
            plain = create_machine(image, tubes=tubes)
            plain.feed(tape)
            while plain.run(max_cycles=debugger.machine.cycles) != Stop.LIMIT:
                pass
            assert (seen(debugger.machine), list(debugger.paper)) == (seen(plain), plain.output)
    assert debugger.machine.orders > 10


@pytest.mark.usefixtures("clock")
def test_it_goes_back_to_the_start_after_the_history_has_been_thinned():
    _, debugger = open_game("fast")
    first = seen(debugger.machine)
    for _ in range(4000):
        debugger.step()
    debugger.back(3999)
    assert debugger.machine.orders == 1
    debugger.back()
    assert seen(debugger.machine) == first


@both_engines
def test_a_game_goes_to_any_trial_and_ends_as_seac_play_does(engine):
    game, debugger = open_game(engine, trials=90)
    debugger.breakpoints.add(debugger.address("animal.learn"))
    for trial in (40, 40, 7, 88):
        assert debugger.go_to_trial(trial) == Stop.LIMIT
        assert debugger.machine.next == debugger.address("tally.trial")
        assert to_int(debugger.examine("tally.trials")) == trial - 1
    assert debugger.go_to_trial(100) == Stop.HALT
    result = game.play(0, engine="fast")
    assert (debugger.machine.cycles, debugger.examine("animal_score")) == (
        result.cycles,
        from_int(result.animal),
    )


def test_cancelling_ends_a_search_for_a_far_trial():
    _, debugger = open_game("fast", trials=10**6)
    ticks = count()
    with cancelled_when(lambda: next(ticks) == 3):
        debugger.go_to_trial(10**5)
    assert to_int(debugger.examine("tally.trials")) < 10**5 - 1


def test_a_cancelled_run_ends_between_orders_and_loses_no_output():
    game, debugger = open_game(trials=10**9)
    with cancelled_when(lambda: debugger.words_printed):
        debugger.go()
    plain = create_machine(game.image(0), "fast")
    plain.run(max_orders=debugger.machine.orders)
    assert (plain.cycles, plain.output) == (debugger.machine.cycles, list(debugger.paper))


def test_cancelling_cannot_cut_a_step_back_short():
    debugger = open_doubler()
    debugger.go()
    cycles = debugger.machine.cycles
    with cancelled_when(lambda: True):
        debugger.back(1, Stride.PULSE)
    assert debugger.machine.cycles == cycles - 1


@pytest.mark.parametrize("speed", [1, 0.001])
def test_go_keeps_to_its_speed(clock, speed):
    _, debugger = open_game()
    debugger.speed = speed
    with cancelled_when(lambda: clock.now > 2):
        debugger.go()
    assert debugger.machine.cycles == pytest.approx(2e6 * speed, rel=0.05)


def test_it_follows_the_model():
    debugger = open_doubler(model="words-per-line=2,multiplier-digits=4")
    debugger.step()
    while not (frame := Frame.of(debugger)).doing.startswith("round"):
        debugger.step(1, Stride.MINOR_CYCLE)
    assert (frame.doing, frame.minor_cycle) == ("round 1/11", debugger.machine.cycles // 48 % 2)
    assert debugger.machine.next // 2 in frame.lines_in_use(2)
