import re
import signal

import pytest
import pywellen
from random_programs import random_program
from traces import amaranth_simulator, read_changes, sampled

from seac.hdl.isa import Op
from seac.hdl.steps import Step
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.lockstep import Lockstep
from seac.sim.machine import Stop
from seac.sim.words import format_word
from seac.tools.asm import Source, assemble
from seac.tools.waveform import Window, list_signals, record_waveform

SOURCE = """
again:  add     count, three, count
square: mul     x, x, product
        out     wire, 1, count
        cmp     count, twelve, again
last:   sub!    three, count, count
count:  .int    0
three:  .int    3
twelve: .int    12
        .memory williams
x:      .fixed  1.5
product: .int   0
"""
PROGRAM = assemble(Source("count.seac", SOURCE))
FEMTOSECONDS = 10**9  # in a pulse; Amaranth's unit


def order_starts():
    """The (address, first pulse) of each order, and then where the run ends."""
    machine, starts = create_machine(PROGRAM.image, "fast"), []
    while True:
        starts.append((machine.next, machine.cycles))
        if machine.run(max_orders=machine.orders + 1) == Stop.HALT:
            return [*starts, (None, machine.cycles)]


def record(vcd, window=None, *, machine=None, limits=(), **options):
    machine = machine or create_machine(PROGRAM.image)
    with record_waveform(vcd, window, assembly=PROGRAM, **options) as waveform:
        waveform.run(machine, **dict(limits))
    return waveform


def plain(name):
    return re.sub(r"[._$]+", "_", name)


def assert_whole(vcd, cycles):
    """Times rise, a signal has one value at each, and the last is a pulse after the last change."""
    header, body = vcd.read_text().split("$enddefinitions $end\n")
    stamps = re.split(r"^#(\d+)\n", body, flags=re.MULTILINE)[1:]
    assert [int(time) for time in stamps[::2]] == [*cycles, cycles.stop]
    assert stamps[-1] == ""
    for lines in stamps[1::2]:
        values = [line for line in lines.splitlines() if not line.startswith("$")]
        owners = [line.split()[1] if " " in line else line[1:] for line in values]
        assert len(owners) == len(set(owners))
    assert "$timescale 1 us $end" in header
    pulses = sampled(read_changes(vcd)["seac.clock.pulse"], cycles)
    assert pulses == [cycle % 48 for cycle in cycles]
    assert not list(vcd.parent.glob(".*part"))


@pytest.mark.parametrize(
    ("seed", "cycles"),
    [
        (None, range(500, 3500)),
        pytest.param(None, range(7001, 16000), marks=pytest.mark.slow),
        pytest.param(1, range(48, 15000), marks=pytest.mark.slow),
        pytest.param(2, range(9876, 15000), marks=pytest.mark.slow),
    ],
)
def test_every_signal_matches_amaranths_own_trace(vcd, tmp_path, seed, cycles):
    """From minor cycle 1 on: in the unused one before, a bare machine's amplifiers warm up."""
    ops = [op for op in Op if op != Op.IN]
    image = PROGRAM.image if seed is None else random_program(seed, ops=ops)[0]
    window, limits = Window(cycles.start, to_cycle=cycles.stop), {"max_cycles": cycles.stop}
    record(vcd, window, machine=create_machine(image), limits=limits, signals=["hdl"])
    simulator = amaranth_simulator(image, copies=True)
    with simulator.write_vcd(str(tmp_path / "amaranth.vcd")):
        simulator.run_until(cycles.stop * 1e-6)

    ours, theirs = read_changes(vcd), read_changes(tmp_path / "amaranth.vcd")
    twins = {plain(name.removeprefix("bench.top.seac.")): each for name, each in theirs.items()}
    twins |= {plain(name.removeprefix("bench.top.")): each for name, each in theirs.items()}
    assert "seac.hdl.arithmetic.beta_in" in ours  # which is local to its `elaborate`
    for name, changes in ours.items():
        twin = twins[plain(name.removeprefix("seac.hdl."))]
        expected = sampled(twin, [cycle * FEMTOSECONDS for cycle in cycles])
        expected = [Step[each].value if each in Step.__members__ else each for each in expected]
        assert sampled(changes, cycles) == expected, name
    assert sum(len(changes) > 2 for changes in ours.values()) > 50


@pytest.mark.parametrize("signals", ["default", pytest.param("*", marks=pytest.mark.slow)])
def test_the_amaranth_engine_writes_the_same_file(vcd, tmp_path, signals):
    options = {"signals": signals, "window": Window(from_cycle=100), "limits": {"max_cycles": 700}}
    record(vcd, **options)
    record(tmp_path / "slow.vcd", machine=create_machine(PROGRAM.image, "amaranth"), **options)
    assert (tmp_path / "slow.vcd").read_bytes() == vcd.read_bytes()


def test_words_and_names_stand_beside_their_bits(vcd):
    waveform = record(vcd, Window(from_label="square", for_orders=1))
    changes = read_changes(vcd)

    def shown(name):
        return [value for _, value in changes[f"seac.{name}"] if value not in ("-", "wait")]

    steps = ["fetch", "read_beta", "read_alpha", "compute", "write", "write_tubes"]
    assert shown("control.step") == steps
    assert shown("control.operation") == ["mul"]
    assert shown("control.operand") == ["square", "x", "product"]
    assert shown("bus.word_read")[1:] == ["60000000000+"]
    assert shown("bus.word_written") == ["90000000000+"]
    assert set(shown("williams.slot_use")) == {"regenerate", "read", "write"}
    (start,) = (time for time, step in changes["seac.control.step"] if step == "write")
    bits = sampled(changes["seac.bus.write_bus"], range(start, start + 45))
    assert sum(bit << place for place, bit in enumerate(bits)) == 0x90000000000 << 1
    assert_whole(vcd, waveform.cycles)


def test_the_default_set_has_the_williams_shift_register(vcd):
    record(vcd, Window(from_label="square", for_orders=1))
    held = [word for _, word in read_changes(vcd)["seac.williams.shift_register"]]
    assert PROGRAM.image.words[PROGRAM.address("x")] in held


def test_it_follows_the_model(vcd):
    machine = create_machine(PROGRAM.image, model="words-per-line=4,multiplier-digits=2")
    cycles = record(vcd, machine=machine).cycles
    changes, memory = read_changes(vcd), PROGRAM.image.memory()
    assert max(number for _, number in changes["seac.arithmetic.round"]) in (21, 22)
    assert max(number for _, number in changes["seac.clock.minor_cycle"]) == 3
    times = cycles[48::48]
    addresses, words = (
        sampled(changes[f"seac.mercury.{n}"], times) for n in ("passing", "word_passing")
    )
    passed = {
        at: word
        for at, word in zip(addresses, words, strict=True)
        if at != PROGRAM.address("count")
    }
    assert passed == {at: format_word(memory[at]) for at in passed}
    assert max(passed) > 4


def test_it_shares_a_run_with_other_observers(vcd, tmp_path):
    record(tmp_path / "alone.vcd", Window(from_label="square"))
    machine, logs, other = create_machine(PROGRAM.image), [], tmp_path / "other.vcd"
    with record_waveform(other, Window(from_cycle=1077, for_cycles=500), signals="io") as second:
        with machine.observed_by(Lockstep(), second):
            record(vcd, Window(from_label="square"), machine=machine, limits={"log": logs.append})
    assert vcd.read_bytes() == (tmp_path / "alone.vcd").read_bytes()
    assert (second.cycles, sum(map(len, logs))) == (range(1077, 1577), machine.orders)


def test_names_are_plain_and_unique(vcd):
    record(vcd, Window(to_cycle=10), signals=["*"])
    names = [var.full_name for var in pywellen.Waveform(str(vcd)).all_vars()]
    assert sorted(names) == sorted({f"seac.{name}" for name, _, _ in list_signals()})
    assert all(re.fullmatch(r"[a-z0-9_.]+", name) for name in names)


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        (" Carry", ["arithmetic.carry"]),
        ("seac.bus.word_*", ["bus.word_read", "bus.word_written"]),
        ("io", ["io.register", "io.elapsed", "io.word_printed"]),
        ("hdl.*.adder.x", ["hdl.arithmetic.adder.x"]),
    ],
)
def test_patterns(pattern, names):
    assert [name for name, _, _ in list_signals([pattern])] == names


@pytest.mark.parametrize(
    ("window", "first_order", "orders"),
    [
        (Window(), 0, 17),
        (Window(from_label="again", for_orders=2), 0, 2),
        (Window(from_label="SQUARE", occurrence=3, for_orders=1), 9, 1),
        (Window(from_label="count.seac:4", for_orders=1), 2, 1),
        (Window(from_store="product", occurrence=2, for_orders=4), 5, 4),
        (Window(from_store="count", occurrence=5), 16, 1),
    ],
)
def test_a_trigger_opens_the_window_with_its_order(vcd, window, first_order, orders):
    starts = order_starts()
    cycles = range(starts[first_order][1], starts[first_order + orders][1])
    assert record(vcd, window).cycles == cycles
    assert_whole(vcd, cycles)
    assert read_changes(vcd)["seac.control.order_address"][0][1] == starts[first_order][0]


@pytest.mark.parametrize(
    ("window", "cycles"),
    [
        (Window(from_cycle=1001, to_cycle=1002), range(1001, 1002)),
        (Window(from_cycle=47, for_cycles=3000, to_cycle=9000), range(47, 3047)),
        (Window(to_cycle=4800), range(4800)),
    ],
)
def test_a_window_is_a_piece_of_the_whole_trace(vcd, tmp_path, window, cycles):
    record(tmp_path / "whole.vcd", limits={"max_cycles": 9600})
    assert record(vcd, window).cycles == cycles
    assert_whole(vcd, cycles)
    whole = read_changes(tmp_path / "whole.vcd")
    for name, changes in read_changes(vcd).items():
        assert sampled(changes, cycles) == sampled(whole[name], cycles), name


def test_a_run_in_pieces_gives_the_same_file(vcd, tmp_path):
    record(tmp_path / "whole.vcd", Window(from_label="square"), limits={"max_cycles": 9600})
    machine = create_machine(PROGRAM.image)
    with record_waveform(vcd, Window(from_label="square"), assembly=PROGRAM) as waveform:
        for cycles in [*range(1, 9600, 37), 9600]:
            waveform.run(machine, max_cycles=cycles)
    assert vcd.read_bytes() == (tmp_path / "whole.vcd").read_bytes()


def test_a_run_that_ends_in_mid_word_shows_no_whole_word_for_it(vcd):
    assert_whole(vcd, record(vcd, limits={"max_cycles": 500}).cycles)
    assert read_changes(vcd)["seac.mercury.word_passing"][-1] == (480, "?")


def test_a_window_that_never_opens_leaves_a_file_that_can_be_read(vcd):
    assert not record(vcd, Window(from_label="last", occurrence=2)).cycles
    assert "seac.clock.pulse" in read_changes(vcd)


def test_the_size_cap_ends_the_file_and_not_the_run(vcd):
    machine = create_machine(PROGRAM.image)
    waveform = record(vcd, machine=machine, megabytes=0.05)
    assert waveform.capped
    assert 49_000 < vcd.stat().st_size <= 50_000
    assert machine.cycles == order_starts()[-1][1]
    assert_whole(vcd, waveform.cycles)


@pytest.mark.parametrize(
    ("mishap", "kind"),
    [(lambda: signal.raise_signal(signal.SIGINT), KeyboardInterrupt), (lambda: 1 / 0, Exception)],
)
def test_the_file_is_whole_after_ctrl_c_or_an_error(vcd, mishap, kind):
    machine = create_machine(PROGRAM.image)
    with pytest.raises(kind):
        record(vcd, machine=machine, limits={"progress": mishap})
    assert 0 < machine.cycles < order_starts()[-1][1]
    assert_whole(vcd, range(machine.cycles))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda vcd: record(vcd, machine=create_machine(None, "fast")), "a word at a time"),
        (
            lambda vcd: record(vcd, signals=["curry"]),
            "no signal fits 'curry'; did you mean 'carry'",
        ),
        (lambda vcd: record(vcd, Window(from_label="agian")), "again"),
        (lambda vcd: record(vcd, Window(from_trial=3)), "only a game"),
        (lambda vcd: record(vcd, limits={"max_orders": -1}), "max_orders"),
        (lambda vcd: record(vcd, megabytes=float("nan")), "above 0"),
        (lambda vcd: record(vcd.with_suffix(".gtkw")), "for the layout"),
        (lambda _: Window(from_cycle=5, from_trial=1), "opens in one way"),
        (lambda _: Window(from_cycle=5, to_cycle=5), "empty"),
        (lambda _: Window(for_orders=0), "from 1 to"),
        (lambda _: Window(occurrence=2), "goes with"),
    ],
)
def test_a_bad_call_names_its_cause_and_keeps_the_old_file(vcd, call, cause):
    vcd.write_text("precious")
    with pytest.raises(SeacError, match=cause):
        call(vcd)
    assert [(path, path.read_text()) for path in vcd.parent.iterdir()] == [(vcd, "precious")]


def test_the_layout_names_every_signal_and_spares_a_users_own(vcd):
    layout = record(vcd, Window(to_cycle=100)).layout
    assert re.findall(r"seac\.[a-z_.]+", layout.read_text()) == [
        f"seac.{name}" for name, _, _ in list_signals(["default"])
    ]
    layout.write_text("[*] my own")
    record(vcd, Window(to_cycle=100))
    assert layout.read_text() == "[*] my own"


@pytest.mark.parametrize("seed", range(3))
def test_watching_does_not_change_the_run(vcd, seed):
    image, tape = random_program(seed, wild=0.01)
    plain, watched = create_machine(image), create_machine(image)
    for machine in (plain, watched):
        machine.feed(tape)
    stop = plain.run(max_orders=200)
    window = Window(from_label=image.start, for_cycles=20_001) if seed else Window(33, for_orders=9)
    with record_waveform(vcd, window) as waveform:
        assert waveform.run(watched, max_orders=200) == stop
    assert waveform.cycles
    assert (watched.snapshot(), watched.output) == (plain.snapshot(), plain.output)
