"""Bounded proofs with Yosys's SAT solver. Each must also fail on deliberate faults.

A proof returns the inputs that are free, what would be wrong, and how far to look. Registers named
`any_...`, and the sweep, may start at any value.
"""

import importlib
import types
from pathlib import Path

import pytest
from amaranth import Cat, ClockDomain, ClockSignal, Elaboratable, Module, Mux, Signal
from amaranth.back import rtlil
from amaranth.lib.wiring import connect

from seac.hdl.isa import MINOR_CYCLE, SEAC
from seac.hdl.tanks import row_at
from seac.hdl.timing import STROBES, Timing
from seac.sim.errors import SeacError
from seac.tools.fpga.yowasp import run_tool

pytestmark = pytest.mark.slow
REVOLUTION = MINOR_CYCLE * SEAC.words_per_line


class OneRow(Elaboratable):
    """Stands in for a RAM, which is too big to unroll. It keeps only the row at `address`, and
    reads as `noise` elsewhere, or while that row is written. The solver chooses the address, the
    first contents and the noise, so whatever a real RAM could do, this can."""

    def __init__(self, shape, depth, **_):
        self.address = Signal(range(depth), name="any_address")
        self.row, self.noise = Signal(shape, name="any_row"), Signal(shape)
        self._reading, self._writing = (
            types.SimpleNamespace(addr=Signal(range(depth)), data=Signal(shape), en=Signal(init=1))
            for _ in range(2)
        )

    def read_port(self):
        return self._reading

    def write_port(self):
        return self._writing

    def elaborate(self, platform):
        m = Module()
        read_port, write_port = self._reading, self._writing
        written = write_port.en & (write_port.addr == self.address)
        with m.If(written):
            m.d.sync += self.row.eq(write_port.data)
        with m.If(read_port.en):
            m.d.sync += read_port.data.eq(
                Mux((read_port.addr == self.address) & ~written, self.row, self.noise)
            )
        return m


def serial_sum_is_parallel_sum(m, source):
    """For any two numbers of 48 bits, and either carry."""
    m.submodules.adder = adder = source.SerialAdder()
    count, first_carry = Signal(range(MINOR_CYCLE + 2)), Signal()
    x, y, total = (Signal(MINOR_CYCLE) for _ in range(3))
    m.d.comb += [adder.start.eq(count == 0), adder.enable.eq(1)]
    m.d.sync += count.eq(count + 1)
    for number, bit in ((x, adder.x), (y, adder.y), (total, adder.sum)):
        m.d.sync += number.eq(Cat(number[1:], bit))
    with m.If(adder.start):
        m.d.sync += first_carry.eq(adder.carry_in)
    wrong = (count == MINOR_CYCLE + 1) & (Cat(total, adder.carry) != x + y + first_carry)
    return [adder.x, adder.y, adder.carry_in], wrong, f"-seq {MINOR_CYCLE + 2}"


class WatchedLine:
    """Follows one bit, of any line, from the pulse in which its row is sent into the mercury."""

    def __init__(self, m, source):
        m.submodules.timing = timing = Timing()
        m.submodules.mercury = self.mercury = mercury = source.Mercury()
        connect(m, timing.time, mercury.time)
        self.time, self.tanks = time, tanks = timing.time, mercury.tanks
        self.age = Signal(range(REVOLUTION + 1))  # 0 until there is a bit to follow
        self.bit, self.line = Signal(), Signal.like(mercury.line)
        due = self.age == REVOLUTION
        with m.If(mercury.warm & (Cat(time.minor, time.pulse) == tanks.address)):
            m.d.sync += [
                self.age.eq(1),
                self.bit.eq(Mux(mercury.write, mercury.bit_in, mercury.bit_out)),
                self.line.eq(mercury.line),
            ]
        with m.Elif(self.age != 0):
            m.d.sync += self.age.eq(self.age + 1)
        self.free = [mercury.line, mercury.write, mercury.bit_in, tanks.noise]
        self.wrong = due & (mercury.line == self.line) & (mercury.bit_out != self.bit)


def a_bit_returns_after_384_pulses(m, source):
    """Bit 2 of a word in any line, whatever is read and written meanwhile."""
    watch = WatchedLine(m, source)
    m.d.comb += watch.tanks.address.eq(row_at(MINOR_CYCLE + 2, SEAC))
    return watch.free, watch.wrong, f"-seq {MINOR_CYCLE + 2 + REVOLUTION + 1}"


def every_bit_returns_after_384_pulses(m, source):
    """The same at any pulse and for ever. That is too much to unroll, so it goes by induction,
    which needs facts about the pulses in between. They are proved along with it."""
    watch = WatchedLine(m, source)
    time, address, age = watch.time, watch.tanks.address, watch.age
    m.d.sync += address.eq(address)
    now = time.minor * MINOR_CYCLE + time.pulse
    sent = address[:3] * MINOR_CYCLE + address[3:]
    on_its_way = (
        watch.mercury.warm
        & (address < REVOLUTION)
        & (age <= REVOLUTION)
        & ((sent + age == now) | (sent + age == now + REVOLUTION))
        & (watch.tanks.row.bit_select(watch.line, 1) == watch.bit)
    )
    facts = Cat(
        time.pulse < MINOR_CYCLE,
        *(getattr(time, name) == time.pulse.matches(*pulses) for name, pulses in STROBES.items()),
        (age == 0) | on_its_way,
    )
    return watch.free, watch.wrong | ~facts.all(), "-tempinduct -maxsteps 5"


def regeneration_changes_no_word(m, source):
    """In any spot, wherever the sweep stands, amid any fetches and any stores to other spots."""
    m.submodules.timing = timing = Timing()
    m.submodules.williams = williams = source.Williams()
    connect(m, timing.time, williams.time)
    tubes = williams.tubes
    spot, fetch, store = Signal.like(williams.spot), Signal(), Signal()
    with m.If(timing.time.idle_1):
        m.d.sync += [williams.spot.eq(spot), williams.fetch.eq(fetch)]
    with m.If(timing.time.idle_3):
        m.d.sync += williams.store.eq(store & (williams.spot != tubes.address))
    before, begun = Signal.like(tubes.row), Signal()
    m.d.sync += [tubes.address.eq(tubes.address), before.eq(tubes.row), begun.eq(1)]
    free = [spot, fetch, store, williams.sweeping, williams.write, williams.bit_in, tubes.noise]
    return free, begun & (tubes.row != before), f"-seq {2 * MINOR_CYCLE + 1}"


PROOFS = {
    serial_sum_is_parallel_sum: "adder",
    a_bit_returns_after_384_pulses: "mercury",
    every_bit_returns_after_384_pulses: "mercury",
    regeneration_changes_no_word: "williams",
}
FAULTS = {
    "adder": {
        "a carry is not passed on": (" | half_sum & self.carry", ""),
        "the first carry is lost": ("self.carry.eq(self.carry_in)", "self.carry.eq(0)"),
    },
    "mercury": {
        "the lines are a pulse short": ("READ_AHEAD = 2", "READ_AHEAD = 3"),
    },
    "williams": {
        "one spot loses a bit": (", self.pickup.data)", ", self.pickup.data ^ (self.beam == 500))"),
        "the beam moves within a slot": ("(time.idle_2 | time.idle_3)", "time.idle_3"),
    },
}


def holds(folder, proof, right="", wrong=""):
    text = Path(importlib.import_module(f"seac.hdl.{PROOFS[proof]}").__file__).read_text()
    assert not right or text.count(right) == 1
    source = types.ModuleType("source")
    exec(text.replace(right, wrong), vars(source))
    source.memory = types.SimpleNamespace(Memory=OneRow)
    m, alarm = Module(), Signal(name="wrong")
    m.domains.sync = ClockDomain(reset_less=True)
    free, failure, method = proof(m, source)
    m.d.comb += alarm.eq(failure)
    (folder / "proof.il").write_text(rtlil.convert(m, ports=[ClockSignal(), *free, alarm]))
    script = (
        "read_rtlil proof.il; proc; flatten; setattr -unset init w:*any_* w:*sweep; "
        f"opt -keepdc; sat {method} -prove wrong 0 -verify"
    )
    try:
        run_tool(["yosys", "-q", "-p", script], folder)
    except SeacError as error:
        if "proof did fail" not in str(error):
            raise
        return False
    return True


@pytest.mark.parametrize("proof", PROOFS)
def test_the_proof_holds(tmp_path, proof):
    assert holds(tmp_path, proof)


@pytest.mark.parametrize(
    ("proof", "fault"), [(proof, fault) for proof, unit in PROOFS.items() for fault in FAULTS[unit]]
)
def test_the_proof_fails_on_a_fault(tmp_path, proof, fault):
    assert not holds(tmp_path, proof, *FAULTS[PROOFS[proof]][fault])
