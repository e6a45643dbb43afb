"""Designs and calls at the edges of what the compiler takes."""

import pytest
from amaranth import Assert, ClockDomain, Const, Format, Module, Print, Signal, signed
from amaranth.lib.memory import Memory

from seac.sim.netlist.circuit import UnsupportedDesignError
from seac.sim.netlist.hints import Hints
from seac.sim.netlist.simulator import CompiledDesign, CompiledSimulator


def counter(width=8):
    m, count = Module(), Signal(width)
    m.domains.sync = ClockDomain(reset_less=True)
    m.d.sync += count.eq(count + 1)
    return m, count


@pytest.mark.parametrize("period", [0, -1, 10**9, 2.5, None])
def test_a_period_that_cannot_be_run_is_refused(period):
    with pytest.raises(UnsupportedDesignError, match="period must be 1 to"):
        Hints(period, [], [[]])


def test_one_long_run_specialises_on_its_way_and_still_stops(monkeypatch):
    monkeypatch.setattr("seac.sim.netlist.design.HOT_CLOCKS", 1000)
    m, count = counter(20)
    m.d.sync += (phase := Signal(2)).eq(phase + 1)
    m.d.sync += (stop := Signal()).eq((phase == 3) & (count == 49_999))
    design = CompiledDesign(m, stop, Hints(4, [(phase, 0), (stop, 0)], [[]]))
    design._clocks_until_hot = 1000  # as with an empty cache
    running = CompiledSimulator(design)
    assert (running.run(10**6), running.general_clocks) == (50_000, 1000)


@pytest.mark.parametrize(
    ("width", "written", "kept"),
    [(5, [0xFF, 3], [0x1F, 3]), (70, [[1, 0xFF], [2, 3]], [[1, 0x3F], [2, 3]])],
)
def test_rows_of_any_width_are_masked_and_reach_the_design(width, written, kept):
    m, count = counter(1)
    m.submodules.memory = memory = Memory(shape=width, depth=2, init=[])
    port = memory.read_port()
    m.d.comb += [port.addr.eq(count), port.en.eq(1)]
    running = CompiledSimulator(CompiledDesign(m))
    running.write_rows(memory, slice(None), written)
    running.run(1)
    assert running.read_rows(memory, slice(None)).tolist() == kept
    assert running.get(port.data) == (0x1F if width == 5 else 0x3F << 64 | 1)


def test_a_chain_of_a_thousand_adders():
    m, count = counter(16)
    total = count
    for _ in range(1000):
        m.d.comb += (following := Signal(16)).eq(total + count)
        total = following
    m.d.sync += (held := Signal(16)).eq(total)
    running = CompiledSimulator(CompiledDesign(m))
    running.run(4)
    assert running.get(held) == 3 * 1001


@pytest.mark.parametrize("hinted", [False, True])
def test_print_speaks_as_the_design_runs(capsys, hinted):
    m, count = counter()
    m.d.comb += (below := Signal(signed(8))).eq(-count)
    with m.If(count[:3] == 5):
        m.d.sync += Print(Format("{:02x} {} {:s}", count, below, (count + Const(0x3C3C, 16))[:16]))
    m.d.comb += Print("eights:", count[3:])
    m.d.comb += (stop := Signal()).eq(count == 14)
    design = CompiledDesign(m, stop, Hints(8, [(count[:3], 0)], [[]]))
    if hinted:
        design.specialize()
    assert CompiledSimulator(design).run(100) == 14
    assert capsys.readouterr().out == "eights: 0\n05 -5 A<\neights: 1\n0d -13 I<\n"


@pytest.mark.parametrize("domain", ["sync", "comb"])
def test_an_assertion_that_fails_ends_the_run_with_its_line(domain):
    m, count = counter()
    m.d[domain] += Assert(count != 9, Format("it is {}", count))
    running = CompiledSimulator(CompiledDesign(m))
    assert running.run(9) == 9
    with pytest.raises(AssertionError, match=r"test_edges\.py:\d+: assert violated: it is 9"):
        running.run(5)
