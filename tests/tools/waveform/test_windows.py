import numpy as np
import pytest
from traces import read_changes, sampled

from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import Stop
from seac.sim.words import from_int
from seac.tools.asm import assemble_text
from seac.tools.waveform import Window, record_waveform

# Each turn has three orders, and x overflows in turns 4 and 8.
PROGRAM = assemble_text("""
grow:   add     x, one, x
        add     n, #1, n
        cmp     n, #10, grow
        mul!    x, x, sum
x:      .int    0
one:    .fixed  1
n:      .int    0
sum:    .int    0
""")


def start_of(order):
    machine = create_machine(PROGRAM.image, "fast")
    machine.run(max_orders=order)
    return machine.cycles


def record(vcd, window, **limits):
    with record_waveform(vcd, window, assembly=PROGRAM) as waveform:
        waveform.run(create_machine(PROGRAM.image), **limits)
    return waveform.cycles


@pytest.mark.parametrize("history", [0, 1, 500, 10**6])
@pytest.mark.parametrize(
    ("opening", "order"),
    [
        ({"from_overflow": True}, 9),
        ({"from_overflow": True, "occurrence": 2}, 21),
        ({"from_value": "n=5"}, 13),
        ({"from_value": "N >= 2 and x > 2.5", "occurrence": 2}, 7),
        ({"from_label": "grow", "occurrence": 3}, 6),
    ],
)
def test_a_window_opens_with_its_order_and_shows_what_came_before(vcd, opening, order, history):
    cycles = record(vcd, Window(**opening, history=history, for_orders=2))
    assert cycles == range(max(start_of(order) - history, 0), start_of(order + 2))


@pytest.mark.parametrize(
    ("condition", "occurrence", "fits"),
    [
        ("overflow = 1", 1, lambda at: at["arithmetic.overflow"] == 1),
        ("step=COMPUTE and round>=0x28", 1, lambda at: at["arithmetic.round"] == 40),
        (
            "arithmetic.sum=1 and step=write",
            3,
            lambda at: (at["arithmetic.sum"], at["control.step"]) == (1, "write"),
        ),
        ("word_written=00000000007+", 1, lambda at: at["bus.word_written"] == "00000000007+"),
    ],
)
def test_a_window_opens_when_signals_take_a_value(vcd, tmp_path, condition, occurrence, fits):
    every = record(tmp_path / "whole.vcd", None)
    whole = {
        name[5:]: sampled(each, every)
        for name, each in read_changes(tmp_path / "whole.vcd").items()
    }
    holds = [fits(dict(zip(whole, row, strict=True))) for row in zip(*whole.values(), strict=True)]
    moment = np.flatnonzero(np.diff(np.array(holds, int), prepend=0) == 1)[occurrence - 1]
    window = Window(from_value=condition, occurrence=occurrence, history=77, for_cycles=100)
    cycles = record(vcd, window)
    assert cycles == range(moment - 77, moment + 100)
    for name, changes in read_changes(vcd).items():
        assert sampled(changes, cycles) == whole[name[5:]][cycles.start : cycles.stop], name


def test_there_is_no_history_of_a_trigger_that_the_run_does_not_reach(vcd):
    assert not record(vcd, Window(from_overflow=True, history=5000), max_orders=8)


def test_history_reaches_back_over_words_that_were_fed_one_at_a_time(vcd):
    program = assemble_text("again: in wire, 1, x\nadd x, n, n, again\nx: .int 0\nn: .int 0")
    machine, window = (
        create_machine(program.image),
        Window(from_value="n=15", history=10_000, for_orders=1),
    )
    with record_waveform(vcd, window, assembly=program) as waveform:
        for number in range(1, 8):
            machine.feed([from_int(number)])
            assert waveform.run(machine) == Stop.INPUT
    written = [word for _, word in read_changes(vcd)["seac.bus.word_written"] if word != "-"]
    assert [int(word[:-1], 16) for word in written[-5:]] == [6, 4, 10, 5, 15]
    assert 10_000 < len(waveform.cycles) < 11_000


@pytest.mark.parametrize(
    ("window", "cause"),
    [
        ({"from_value": "n"}, "not a comparison"),
        ({"from_value": "m=3"}, "no label 'm'.*signal"),
        ({"from_value": "n=3 and carry=1"}, "both words and signals"),
        ({"from_value": "bus=1"}, "several signals"),
        ({"from_value": "carry=2"}, "never 2"),
        ({"from_value": "carry=high"}, "with a number"),
        ({"from_value": "step<wait"}, "= or !="),
        ({"from_value": "n=1", "from_overflow": True}, "opens in one way"),
        ({"history": 5}, "goes with"),
        ({"from_cycle": 5, "history": 10**7}, "to 1,000,000"),
        ({"from_cycle": 1.5}, "whole number"),
        ({"for_cycles": "nine"}, "whole number"),
    ],
)
def test_a_bad_window_names_its_cause_and_no_option(vcd, window, cause):
    with pytest.raises(SeacError, match=cause) as refusal:
        record(vcd, Window(**window))
    assert "--" not in str(refusal.value)
    assert not list(vcd.parent.iterdir())
