"""Deliberate one-line faults in the HDL: `rtl` shows them, and the check finds them."""

import importlib
import types
from pathlib import Path

import pytest
from random_programs import random_program

from seac.hdl import computer
from seac.hdl.isa import Op, Order
from seac.sim.engines import create_machine
from seac.sim.engines.hdl.compiled import CompiledHarness, extract_harness
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.lockstep import Divergence, Lockstep, run_checked
from seac.sim.machine import NO_LIMIT, Stop

NO_ROUNDING = ("arithmetic", "(self.op == Op.MULR) & rounding", "0")
FAULTS = {
    "no rounding": NO_ROUNDING,
    "a sum of zero is minus": ("arithmetic", "(self.differ | self.alpha_nonzero)", "1"),
    "no overflow lamp": ("arithmetic", "self.overflow.eq(1)", "self.overflow.eq(0)"),
    "one round short": ("control", "self.rounds == self._last_round()", "self.rounds == 42"),
    "never ready": ("control", "| in_place", "| in_place & 0"),
    "a slow device": ("inout", "minor_cycles - 1", "minor_cycles"),
    "the wrong line": (
        "mercury",
        "1 << self.line[:PLACE_BITS]",
        "1 << (self.line[:PLACE_BITS] ^ 1)",
    ),
    "regeneration erases": (
        "williams",
        "self.shift_register, self.pickup.data",
        "self.shift_register, 0",
    ),
}


def faulty_machine(monkeypatch, unit, right, wrong):
    source = Path(importlib.import_module(f"seac.hdl.{unit}").__file__).read_text()
    assert source.count(right) == 1
    module = types.ModuleType(unit)
    exec(source.replace(right, wrong), vars(module))
    name = next(name for name in vars(computer) if name.lower() == unit)
    monkeypatch.setattr(computer, name, getattr(module, name))
    return CompiledHarness(*extract_harness(computer.Computer())).create_machine()


@pytest.mark.parametrize("specialised", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("fault", FAULTS)
def test_random_programs_catch_the_fault(monkeypatch, fault, specialised):
    machine = faulty_machine(monkeypatch, *FAULTS[fault])
    machine.simulator.design._clocks_until_hot = 0 if specialised else NO_LIMIT

    def run_the_suite():
        for seed in range(60):
            image, tape = random_program(seed, ops=[*Op] if seed == 0 else [Op.ADD, Op.SUB])
            machine.load(image)
            machine.feed(tape)
            run_checked(machine, max_orders=100)

    with pytest.raises(Divergence):
        run_the_suite()
    assert (machine.simulator.general_clocks < machine.cycles) or not specialised


def test_print_and_assert_work_inside_a_unit(monkeypatch, capsys):
    lamp = "m.d.sync += self.overflow.eq(1)"
    added = "import amaranth; m.d.sync += [amaranth.Print('big', self.op), amaranth.Assert(0)]"
    machine = faulty_machine(monkeypatch, "arithmetic", lamp, added)
    machine.load(Image(1, {1: Order(Op.ADD, 2, 2, 3, 0).encode(), 2: 1 << 44}))
    with pytest.raises(SeacError, match=f"assert violated, by pulse {11 * 48 + 46}"):
        machine.run()
    assert capsys.readouterr().out == "big 5\n"


def test_a_run_that_misses_the_specialised_code_says_so(monkeypatch, caplog):
    machine = faulty_machine(
        monkeypatch, "williams", "first_slot, steady=1", "first_slot, steady=0"
    )
    machine.load(random_program(1, ops=[Op.ADD])[0])
    machine.run(max_cycles=3_000_000)
    assert "Only 0% of the pulses ran in specialised code" in caplog.text


def test_the_first_differing_order_is_named_though_its_result_is_overwritten(monkeypatch):
    machine = faulty_machine(monkeypatch, *NO_ROUNDING)
    words = {
        1: Order(Op.ADD, 8, 9, 10, 2).encode(),
        2: Order(Op.MULR, 8, 9, 10, 3).encode(),
        3: Order(Op.ADD, 8, 9, 10, 4, halt=1).encode(),
        8: 1 << 42,
        9: 1 << 1,
    }
    machine.load(Image(1, words))
    with pytest.raises(Divergence, match="order 2, address 2: word 10 is 00000000000"):
        run_checked(machine)


@pytest.mark.parametrize("stride", [24, 48, 1000])
def test_a_checked_run_may_pause_on_any_pulse(stride):
    image, tape = random_program(7)
    machine = create_machine(image)
    machine.feed(tape)
    with machine.observed_by(Lockstep()):
        for cycles in range(stride, 200 * stride, stride):
            assert machine.run(max_cycles=cycles) == Stop.LIMIT


@pytest.mark.usefixtures("specialized")
@pytest.mark.parametrize(
    ("limits", "halts"), [({"max_orders": 5000}, 0), ({"max_cycles": 1_000_001}, 0), ({}, 0.1)]
)
def test_a_sound_machine_runs_as_it_would_unchecked(limits, halts):
    image, tape = random_program(7, halts=halts)
    checked, plain = create_machine(image), create_machine(image)
    for machine in (checked, plain):
        machine.feed(tape)
        assert machine.run(max_cycles=100) == Stop.LIMIT
    assert run_checked(checked, **limits) == plain.run(**limits)
    assert (checked.cycles, checked.memory(), checked.output) == (
        plain.cycles, plain.memory(), plain.output
    )  # fmt: skip
