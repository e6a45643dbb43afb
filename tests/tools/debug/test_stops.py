import operator
import random
from pathlib import Path

import pytest
from doubler import open_doubler
from random_programs import random_program

from seac.sim.engines import create_machine
from seac.sim.machine import Stop
from seac.sim.words import from_int, to_int
from seac.tools.asm import assemble_text
from seac.tools.debug import Stride, execute, open_debugger
from seac.tools.game import Settings, build_game
from seac.tools.programs import Program

PLACES = Path(__file__).parents[2] / "fixtures" / "places" / "places.seac"
both_engines = pytest.mark.parametrize("engine", ["rtl", "fast"])


def values_at_each_stop(debugger, place):
    values = []
    while debugger.go() in (Stop.BREAKPOINT, Stop.WATCHPOINT):
        values.append(to_int(debugger.examine(place)))
    return values


@pytest.mark.parametrize(
    ("place", "counts"),
    [
        ("a/part.seac:1", [0]),
        ("b/part.seac:1", [1]),
        ("places.seac:4", [11]),
        ("places.seac:9", [11]),
        ("places.seac:11", [12, 112, 212]),
    ],
)
def test_a_line_stops_at_every_order_that_it_made_and_no_other(place, counts):
    debugger = open_debugger(PLACES, "fast")
    execute(debugger, f"break {place}")
    assert values_at_each_stop(debugger, "n") == counts
    assert execute(debugger, f"clear {place}").data["breakpoints"] == []


@both_engines
@pytest.mark.parametrize(
    ("mark", "turns"),
    [
        ("break count if twice = 4", [1]),
        ("break count if twice>=4", [1, 2]),
        ("break again if turns != 5", [1, 2]),
        ("break count IF number > turns AND twice < #6", [0, 1]),
        ("break count if twice == 00000000006+", [2]),
        ("break count if twice < -0.5", []),
        ("watch turns if turns <= 2", [1, 2]),
        ("watch number if number = 3", [2]),
    ],
)
def test_a_mark_stops_only_while_its_condition_holds(engine, mark, turns):
    debugger = open_doubler(engine)
    execute(debugger, mark)
    assert values_at_each_stop(debugger, "turns") == turns


def test_single_pulses_stop_on_an_overflow_and_a_deposit_can_avert_it():
    debugger = open_debugger(assemble_text("again: add x, x, x, again\nx: .fixed 1"))
    debugger.stop_on_overflow = True
    debugger.step()
    while (stop := debugger.step(1, Stride.PULSE)) == Stop.LIMIT and debugger.machine.orders < 2:
        pass
    assert (stop, debugger.machine.orders) == (Stop.OVERFLOW, 2)
    debugger.back(2)
    debugger.step()
    debugger.deposit("x", 0)
    assert debugger.step(9) == Stop.LIMIT


def test_steps_by_pulses_stop_at_a_condition_too():
    debugger = open_doubler()
    debugger.break_at("count", "twice = 4")
    while (stop := debugger.step(97, Stride.PULSE)) == Stop.LIMIT:
        pass
    assert (stop, debugger.machine.orders) == (Stop.BREAKPOINT, 8)


@both_engines
def test_a_condition_sees_every_word_of_a_block_that_is_read_in(engine):
    program = assemble_text(
        "again: in wire, 8, block\nadd n, #1, n, again\nn: .int 0\nblock: .space 8"
    )
    debugger = open_debugger(program, engine)
    debugger.feed(map(from_int, range(3)))
    execute(debugger, "watch block+2 if block+2 = 802")
    assert debugger.go() == Stop.INPUT
    debugger.feed(map(from_int, range(3, 1000)))
    assert (debugger.go(), debugger.examine("n")) == (Stop.WATCHPOINT, from_int(100))


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (0, 3, 4))]
)
def test_conditions_stop_a_random_program_where_asking_at_each_order_would(seed):
    image, tape = random_program(seed, orders=60, halts=0.01)
    plain, moments = create_machine(image, "fast"), []
    plain.feed(tape)
    while plain.orders < 400 and plain.run(max_orders=plain.orders + 1) in (Stop.LIMIT, Stop.HALT):
        moments.append((plain.orders, plain.next, plain.memory()))
    changing = [at for at in range(1024) if moments[0][2][at] != moments[-1][2][at]]
    rng, debugger, expected = random.Random(seed), open_debugger(image, "fast"), set()
    debugger.feed(tape)
    for address in {at for _, at, _ in moments}:
        word, (sign, relation) = (
            rng.choice(changing),
            rng.choice([("<", operator.lt), ("=", operator.eq)]),
        )
        number = to_int(rng.choice(moments)[2][word])
        debugger.break_at(address, f"{word} {sign} {number:+}")
        expected |= {
            n
            for n, at, memory in moments
            if at == address and relation(to_int(memory[word]), number)
        }
    stops, halts = set(), set()
    while (left := len(moments) - debugger.machine.orders) > 0:
        stop = debugger.step(left)
        {Stop.BREAKPOINT: stops, Stop.HALT: halts}.get(stop, set()).add(debugger.machine.orders)
    assert stops == expected - halts != set()


@both_engines
def test_a_condition_late_in_a_long_game(engine):
    game = build_game(Settings(trials=10**6))
    debugger = open_debugger(Program(game.image(0), game.assembly), engine)
    debugger.break_at("animal.learn", "tally.trials = 20000")
    assert (debugger.go(), debugger.examine("tally.trials")) == (Stop.BREAKPOINT, from_int(20000))


@both_engines
def test_it_stops_after_each_overflow_though_the_lamp_stays_lit(engine):
    program = assemble_text(
        "grow: add x, one, x\nadd n, #1, n\ncmp n, #10, grow\nadd! n, #0, n\n"
        "x: .int 0\none: .fixed 1\nn: .int 0"
    )
    debugger = open_debugger(program, engine)
    assert execute(debugger, "break overflow").lines == ["break on overflow"]
    for count in (3, 7):
        reply = execute(debugger, "go")
        assert (reply.data["stop"], reply.data["overflow"]) == ("overflow", True)
        assert reply.lines[0].startswith(f"Overflow in {program.address('grow')} grow: add ")
        assert to_int(debugger.examine("n")) == count
    debugger.back(9)
    execute(debugger, "clear on overflow")
    assert debugger.go() == Stop.HALT
