import random

import numpy as np
import pytest
from amaranth import ClockDomain, Instance, Module, Signal
from random_designs import RandomDesign

from seac.sim.engines.hdl.amaranth import AmaranthSimulator
from seac.sim.netlist.circuit import UnsupportedDesignError
from seac.sim.netlist.hints import Hints
from seac.sim.netlist.simulator import CompiledDesign, CompiledSimulator


def hints_for(design, rng, wrong):
    if not wrong:
        anchor = [(design.phase, 0), (design.domain.rst, 0)]
        return Hints(design.period, anchor, [[(design.mode, mode)] for mode in (0, 2)] + [[]])
    pins = [(register[0], rng.getrandbits(1)) for register in design.registers]
    return Hints(rng.randint(1, 9), rng.sample(pins, 1), [rng.sample(pins, 2) for _ in range(2)])


def follow_amaranth(seed):
    rng = random.Random(seed)
    ours, theirs = RandomDesign(seed), RandomDesign(seed)
    design = CompiledDesign(ours.module, ours.stop, hints_for(ours, rng, wrong=seed % 3 == 0))
    design.specialize()
    compiled = CompiledSimulator(design)
    registers = {f"register {n}": each for n, each in enumerate(theirs.registers)}
    wires = {f"wire {n}": each[:64] for n, each in enumerate(theirs.pool)}
    parts = registers | wires | {f"input {n}": each for n, each in enumerate(theirs.inputs)}
    record = np.dtype([(name, np.uint64) for name in wires])
    reference = AmaranthSimulator(
        theirs.module, theirs.domain.clk, theirs.stop, parts, lambda _: record
    )
    for turn in range(20):
        for number, signal in enumerate(ours.inputs):
            value = rng.choice([0, 1, (1 << 130) - 1, rng.getrandbits(130)]) % (1 << len(signal))
            compiled.set(signal, value)
            reference.set(f"input {number}", value)
        clocks = rng.randrange(40)
        if turn == 10:
            rows = compiled.record([wire[:64] for wire in ours.pool], clocks).tolist()
            assert list(map(tuple, rows)) == reference.sample("", list(wires), clocks).tolist()
        else:
            assert compiled.run(clocks) == reference.run(clocks)
        found = [compiled.get(register) for register in ours.registers]
        assert found == [reference.get(name) for name in registers], f"turn {turn}"
    compiled.set(ours.domain.rst, 1)
    compiled.run(1)
    assert [compiled.get(flag) for flag in ours.flags] == [flag.init for flag in ours.flags]


@pytest.mark.parametrize("seed", range(3))
def test_random_designs_match_amaranth(seed):
    follow_amaranth(seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3, 100))
def test_many_more_random_designs_match_amaranth(seed):
    follow_amaranth(seed)


def with_instance(m, count):
    m.submodules += Instance("vendor_block", i_a=count)


def with_second_clock(m, count):
    m.d.other += Signal(4).eq(count)


def with_asynchronous_reset(m, count):
    m.domains.sync = ClockDomain(async_reset=True)


def with_falling_edge(m, count):
    m.domains.sync = ClockDomain(clk_edge="neg")


@pytest.mark.parametrize(
    ("add", "cause"),
    [
        (with_instance, "Instance"),
        (with_second_clock, "one clock"),
        (with_asynchronous_reset, "asynchronous reset"),
        (with_falling_edge, "rising edge"),
    ],
)
def test_what_cannot_be_translated_is_named_with_its_line(add, cause):
    m, count = Module(), Signal(4)
    m.d.sync += count.eq(count + 1)
    add(m, count)
    with pytest.raises(UnsupportedDesignError, match=rf"test_compiler\.py:\d+: .*{cause}"):
        CompiledDesign(m)


def test_a_hint_must_name_a_register():
    m, count, odd = Module(), Signal(4), Signal()
    m.d.sync += count.eq(count + 1)
    m.d.comb += odd.eq(count.xor())
    with pytest.raises(UnsupportedDesignError, match="neither a register nor an input"):
        CompiledDesign(m, hints=Hints(2, [(odd, 1)], [[]]))
