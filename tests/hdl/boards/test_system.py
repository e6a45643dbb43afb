"""The board's design with no host: its pace, its lamps and its button."""

import pytest
from amaranth.hdl import Fragment, MemoryInstance
from simulated_board import CLOCK_MHZ, CompiledPins, SimulatedBoard

from seac.hdl.boards.bare import Bare
from seac.hdl.boards.system import System
from seac.hdl.isa import Op, Order, Unit
from seac.sim.board.machine import BoardMachine
from seac.sim.engines import create_machine
from seac.sim.image import Image
from seac.sim.machine import Stop
from seac.sim.netlist.simulator import CompiledDesign, CompiledSimulator

# Counts to 3 in each memory, printing, and then overflows. Run again unrestored, it takes one turn.
PROGRAM = Image(
    1,
    {
        1: Order(Op.ADD, 20, 21, 20, 2).encode(),
        2: Order(Op.ADD, 700, 21, 700, 3).encode(),
        3: Order(Op.OUT, Unit.WIRE, 1, 700, 600).encode(),
        600: Order(Op.CMP, 20, 22, 1, 4).encode(),
        4: Order(Op.ADD, 23, 23, 24, 1, halt=1).encode(),
        21: 1 << 1,
        22: 3 << 1,
        23: 1 << 44,
    },
)


@pytest.fixture(scope="module")
def model():
    machine = create_machine(PROGRAM, "fast")
    assert (machine.run(), machine.overflow) == (Stop.HALT, True)
    return machine


@pytest.mark.parametrize(("flat_out", "clocks_per_pulse"), [(False, CLOCK_MHZ), (True, 1)])
def test_it_takes_the_same_pulses_at_either_pace(model, flat_out, clocks_per_pulse):
    pins = CompiledPins(PROGRAM, flat_out)
    pins.wait(1)
    assert flat_out or pins.lamps == {"running"}
    pins.wait(model.cycles)
    assert pins.lamps == {"halted", "overflow"}
    # The lamp lights in the clock before the first pulse.
    assert pins.clocks_running == model.cycles * clocks_per_pulse + 1


@pytest.mark.parametrize(("clock_mhz", "flat_out"), [(24, False), (100, False), (100, True)])
def test_the_bare_machine_waits_for_its_clock_and_then_keeps_time(model, clock_mhz, flat_out):
    bare = Bare(PROGRAM.memory(), PROGRAM.start, clock_mhz, flat_out)
    simulator = CompiledSimulator(CompiledDesign(bare, bare.halted))
    simulator.set(bare.settling, 1)
    simulator.run(1000)
    simulator.set(bare.settling, 0)
    assert simulator.run(1_900_000) == model.cycles * (1 if flat_out else clock_mhz) + 2
    assert (simulator.get(bare.running), simulator.get(bare.overflow)) == (0, 1)


@pytest.mark.parametrize("microseconds", [1, 20_000], ids=["running", "halted"])
def test_the_button_runs_the_program_again_from_its_first_state(model, microseconds):
    pins = CompiledPins(PROGRAM)
    pins.wait(microseconds)
    for pressed in (1, 0, 1):  # it bounces
        pins.set_button(pressed)
        pins.wait(1)
    assert pins.lamps == set()
    pins.set_button(0)
    before = pins.clocks_running
    pins.wait(40_000 + model.cycles)
    assert pins.lamps == {"halted", "overflow"}
    assert (pins.clocks_running - before) / CLOCK_MHZ == pytest.approx(model.cycles, abs=2)
    with SimulatedBoard(pins) as board, BoardMachine(board.port) as machine:
        assert machine.memory() == model.memory()


def test_every_memory_has_the_ports_of_a_block_ram():
    """A quick guard. tests/tools/fpga/test_synth.py counts the blocks that Yosys really uses."""

    def memories(fragment):
        if isinstance(fragment, MemoryInstance):
            yield fragment
        for part, *_ in fragment.subfragments:
            yield from memories(part)

    found = list(memories(Fragment.get(System((), 0, CLOCK_MHZ), None)))
    assert {(384, 64), (512, 48)} <= {(each._data.depth, each._data.shape) for each in found}
    for memory in found:
        assert [port._domain for port in memory._read_ports] == ["sync"]
        assert len(memory._write_ports) <= 1
