"""The real host code, through pyserial and a pseudo-terminal, against the simulated design."""

import json
import random
import time
from dataclasses import replace

import pytest
from random_programs import random_program
from simulated_board import (
    FTDI_MICROSECONDS,
    CompiledPins,
    SimulatedBoard,
    SimulatedSerial,
    connect,
)
from vectors import FOLDER, NAMES, load_vector, result_of

from seac.hdl.isa import SEAC, Model, Op, Order, Unit
from seac.sim.board.machine import BoardMachine
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.machine import Stop

slow = pytest.mark.slow
COUNT = Order(Op.ADD, 5, 3, 5, 1).encode()  # for ever


@pytest.fixture
def both(board):
    """A board and the fast engine, with one program."""
    with BoardMachine(board.port) as machine:

        def load(program, tape=()):
            machines = machine, create_machine(program, "fast")
            machine.load(program)
            for each in machines:
                each.feed(tape)
            return machines

        yield load


def state_of(machine):
    return replace(machine.snapshot(), regeneration=0), machine.output


def agree(machines, **limits):
    seen = [
        (each.run(**limits), each.cycles, each.orders, each.next, each.overflow, each.output)
        for each in machines
    ]
    assert seen[0] == seen[1], limits
    return seen[0][0]


@pytest.mark.parametrize(
    "name",
    [n if n in ("random-1", "illegal") else pytest.param(n, marks=slow) for n in NAMES],
)
def test_vector(board, name):
    image, tape, max_orders, expected = load_vector(name)
    with create_machine(image, "board", port=board.port) as machine:
        machine.feed(tape)
        assert result_of(machine, machine.run(max_orders=max_orders)) == expected


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=slow) for n in (1, 3, 4))])
def test_limits_marks_and_a_tape_that_runs_dry_stop_it_where_they_stop_fast(both, seed):
    rng = random.Random(seed)
    image, _ = random_program(seed, orders=40, halts=0.05, wild=0.02 * (seed % 2))
    machines = both(image)
    for _ in range(60):
        model = machines[1]
        limits = {"max_orders": model.orders + rng.randint(1, 30)}
        if rng.random() < 0.5:
            limits["max_cycles"] = model.cycles + rng.choice([1, 48, 49, rng.randrange(9000)])
        if rng.random() < 0.5:
            order = Order.decode(model.examine(Order.decode(model.examine(model.next)).delta))
            limits["breakpoints"] = [rng.choice([order.delta, order.gamma])]
            limits["watchpoints"] = [(order.gamma + rng.choice([0, 0, 3, 500])) % 1024]
        if agree(machines, **limits) == Stop.INPUT:
            words = [rng.getrandbits(45) for _ in range(rng.randint(1, 12))]
            for each in machines:
                each.feed(words)
    assert state_of(machines[0]) == state_of(machines[1])


def test_watchpoints_may_change_while_an_input_order_waits(both):
    machines = both(Image(1, {1: Order(Op.IN, Unit.WIRE, 0, 16, 1).encode()}))
    for before, after, stop in [([16], [], Stop.INPUT), ([], [16], Stop.WATCHPOINT)]:
        for watchpoints in (before, after):
            for each in machines:
                each.feed(range(4))
            stopped = agree(machines, watchpoints=watchpoints)
        assert stopped == stop


def log_of(machine, **limits):
    log = []
    stop = machine.run(log=lambda records: log.extend(records.tolist()), **limits)
    return stop, log, machine.output


@pytest.mark.parametrize("seed", [4, *(pytest.param(n, marks=slow) for n in (0, 1, 3))])
def test_the_log_of_orders_is_that_of_fast_through_every_kind_of_stop(both, seed):
    rng = random.Random(seed)
    image, tape = random_program(seed, orders=40, halts=0.05, wild=0.02 * (seed % 2))
    board, fast = both(image, tape[:5])
    for _ in range(12):
        order = Order.decode(fast.examine(Order.decode(fast.examine(fast.next)).delta))
        marks = rng.choice([{}, {"breakpoints": order.exits}, {"watchpoints": order.stores}])
        limits = {"max_orders": fast.orders + 15, "max_cycles": fast.cycles + 30_000, **marks}
        seen = log_of(board, **limits)
        assert seen == log_of(fast, **limits)
        for machine in (board, fast) if seen[0] == Stop.INPUT else ():
            machine.feed(tape[:11])


@pytest.mark.parametrize(("packets", "least"), [pytest.param(False, 450, marks=slow), (True, 1000)])
def test_the_log_does_not_wait_for_each_reply(packets, least):
    """In orders a second, with replies held as long as an FTDI chip holds them."""
    port = SimulatedSerial(CompiledPins(Image(1, {1: COUNT, 3: 2})), FTDI_MICROSECONDS, packets)
    machine = connect(port)
    begun = port.microseconds
    _, log, _ = log_of(machine, max_orders=200)
    assert 200e6 / (port.microseconds - begun) > least
    assert [record[2] - log[0][2] for record in log] == list(range(0, 400, 2))


@pytest.mark.parametrize("microseconds", [1, *(pytest.param(n, marks=slow) for n in (2400, 4800))])
def test_attaching_leaves_the_memory_alone_and_finds_the_phase_of_the_lines(microseconds):
    image = Image(1, {1: COUNT, 3: 2})
    pins = CompiledPins(image)
    pins.wait(microseconds)
    board, fast = connect(SimulatedSerial(pins)), create_machine(image, "fast")
    state = board.snapshot()
    fast.run(max_orders=state.memory[5] >> 1)
    assert fast.orders > 0 and state.memory == fast.memory()
    assert state.cycles % 384 == fast.cycles % 384
    assert agree((board, create_machine(state, "fast")), max_orders=3) == Stop.LIMIT


OTHER_MODELS = [
    "words-per-line=4,multiplier-digits=2",
    pytest.param("words-per-line=2,multiplier-digits=4", marks=slow),
    pytest.param("words-per-line=32", marks=slow),
]


@pytest.mark.parametrize("model", OTHER_MODELS)
def test_a_board_tells_its_model_and_keeps_that_models_time(model):
    port = SimulatedSerial(CompiledPins(model=model))
    with pytest.raises(SeacError, match=f"built as the model {Model.cast(model)}, not {SEAC}"):
        connect(port, model=SEAC)
    board = connect(port)
    assert board.model == Model.cast(model)
    image, tape = random_program(5, ops=[Op.IN, Op.ADD, Op.MUL, Op.DIV, Op.OUT])
    fast = create_machine(image, "fast", model=model)
    fast.feed(tape[:11])
    assert fast.run() == Stop.INPUT
    fast.feed(tape[11:])
    fast.take_output()
    board.load(fast.snapshot())
    limit = fast.orders + 20
    assert log_of(board, max_orders=limit) == log_of(fast, max_orders=limit)


@pytest.mark.parametrize("words", [11, *(pytest.param(n, marks=slow) for n in (0, 3, 8, 30))])
def test_a_saved_state_that_waits_for_input_goes_on_from_there(both, words):
    image, tape = random_program(5, ops=[Op.IN, Op.ADD, Op.MUL, Op.OUT])
    first = create_machine(image, "fast")
    first.feed(tape[:words])
    assert first.run() == Stop.INPUT
    machines = both(first.snapshot(), tape[words:])
    agree(machines, max_orders=first.orders + 20)
    assert state_of(machines[0]) == state_of(machines[1])


@slow
@pytest.mark.parametrize("orders", range(1, 9))
def test_a_state_saved_between_orders_keeps_the_phase_of_the_lines(both, orders):
    first = create_machine(random_program(6, ops=[Op.ADD, Op.MUL, Op.CMP])[0], "fast")
    first.run(max_orders=orders)
    assert agree(both(first.snapshot()), max_orders=50) == Stop.LIMIT


def test_a_state_from_the_middle_of_an_order_is_refused(board):
    machine = create_machine(load_vector("add-slowest")[0])
    machine.run(max_cycles=100)
    with pytest.raises(SeacError, match="middle of an order"):
        create_machine(machine.snapshot(), "board", port=board.port)


def test_a_slow_host_holds_the_machine_back_and_loses_no_word(board, both):
    copier = {
        1: Order(Op.IN, Unit.WIRE, 0, 508, 2).encode(),
        2: Order(Op.OUT, Unit.WIRE, 0, 508, 1).encode(),
    }
    machines = both(Image(1, copier), range(200))
    board.to_host = lambda data: time.sleep(0.005) or data
    assert agree(machines) == Stop.INPUT
    assert [printed.word for printed in machines[0].output] == list(range(200))


def test_the_counts_are_the_same_at_a_true_megahertz(both):
    machines = both(*random_program(1))
    machines[0].paced = True
    assert agree(machines, max_orders=30) == Stop.LIMIT


@pytest.mark.parametrize("error", [-0.025, 0.025])
def test_the_two_ends_may_differ_in_baud_rate(error):
    words = [random.Random(address).getrandbits(45) for address in range(20)]
    with SimulatedBoard(CompiledPins(baud_error=error)) as board, BoardMachine(board.port) as seac:
        for address, word in enumerate(words):
            seac.deposit(address, word)
        assert [seac.examine(address) for address in range(20)] == words


@slow
def test_the_debugger_attaches_when_no_program_is_named(seac):
    halting = Order(Op.ADD, 3, 3, 5, 1, halt=1).encode()
    pins = CompiledPins(Image(1, {1: halting, 3: 0x21 << 1}), model="multiplier-digits=2")
    with SimulatedBoard(pins) as board:
        call = "debug", "--engine", "board", "--port", board.port, "-c", "examine 5"
        assert "00000000042+" in seac(*call).stdout
        assert "built as the model" in seac(*call, "--model", SEAC, expect=2).stderr
        assert "built as the model" in seac(*call, "--trials", 3, expect=2).stderr
        assert "00000000042+" in seac(*call).stdout


RUN = "--input", FOLDER / "random-1.tape", "--max-orders", 100, "--dump"
DEBUG = "step 3; watch tally.trials; go; back 2; deposit 5 1.5; examine 4 3; trial 4"


@pytest.mark.parametrize(
    "call",
    [
        ["play", "--trials", 12, "--seed", 3],
        pytest.param(["run", FOLDER / "random-1.img", *RUN], marks=slow),
        pytest.param(
            ["debug", "--seed", 0, *(f"-c{line}" for line in DEBUG.split("; "))], marks=slow
        ),
    ],
    ids=lambda call: call[0],
)
def test_a_command_gives_what_it_gives_on_fast(seac, board, call):
    def records(*engine):
        lines = seac(*call, "--json", "--engine", *engine, timeout=120).stdout.splitlines()
        return [json.loads(line) for line in lines]

    assert records("board", "--port", board.port) == records("fast") != []
