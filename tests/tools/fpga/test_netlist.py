"""Each board's synthesised netlist, by its pins."""

import random
import shutil
from contextlib import closing
from dataclasses import replace

import pytest
from netlist_board import NetlistPins, compile_netlist
from simulated_board import Line, SimulatedSerial, connect
from vectors import load_vector, result_of

from seac.hdl.isa import MEMORY_WORDS
from seac.sim.engines import create_machine
from seac.sim.machine import Stop
from seac.tools.asm import assemble_text
from seac.tools.fpga.synth import synthesize

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("verilator"), reason="verilator is not installed"),
]
# At its usual 100 MHz, the ULX3S would take six times as many clocks over each byte.
CLOCKS = {"icebreaker": 24, "ulx3s": 16}
SOURCE = """
        .textunit flexowriter
        in      wire, 1, key
        .memory williams
        div     key, #-64, ratio
        add     key, #"Ok\\n" * 128, key
        out     wire, 1, ratio
        out     flexowriter, 1, key
        div!    key, #0, ratio
key:    .int    0
ratio:  .int    0
"""
TYPED = b"41000000000-\r\nOk\r\nA"


@pytest.fixture(scope="module")
def image():
    """The spare words have few bits, so the button's copy fills only part of a block RAM."""
    program, rng = assemble_text(SOURCE).image, random.Random(0)
    spare = {address: rng.getrandbits(12) for address in range(MEMORY_WORDS)}
    return replace(program, words=spare | dict(program.words))


@pytest.fixture(scope="module")
def simulators(tmp_path_factory, image):
    made = {}

    def simulator(board):
        if board not in made:
            folder = tmp_path_factory.mktemp(board)
            build = synthesize(board, folder, image, clock_mhz=CLOCKS[board], flat_out=True)
            made[board] = compile_netlist(board, build)
        return made[board]

    return simulator


def host(pins):
    return connect(SimulatedSerial(pins))


@pytest.mark.parametrize("board", CLOCKS)
def test_it_talks_to_a_terminal_and_to_a_host(simulators, image, board):
    expected = create_machine(image, "fast")
    expected.feed([ord("A") << 1])
    assert expected.run() == Stop.HALT
    with closing(NetlistPins(simulators(board))) as pins:
        pins.wait(1)
        assert pins.lamps == {"halted"} and pins.gpio0_high == (board == "ulx3s")
        assert Line(pins).talk(b"A", len(TYPED)) == TYPED
        pins.wait(1)
        assert pins.lamps == {"halted", "overflow"}
        machine = host(pins)
        assert machine.memory() == expected.memory()

        vector, tape, max_orders, result = load_vector("random-1")
        machine.load(vector)
        machine.feed(tape)
        assert result_of(machine, machine.run(max_orders=max_orders)) == result

        for pressed in (1, 0):
            pins.set_button(pressed)
            pins.wait(1 if pressed else 20_000)
        assert host(pins).memory() == image.memory()


@pytest.mark.parametrize(("blind", "intact"), [(14, True), (30, False)])
def test_the_ice40_waits_five_times_as_long_as_its_block_ram_needs(
    simulators, image, blind, intact
):
    with closing(NetlistPins(simulators("icebreaker"), blind)) as pins:
        pins.wait(1)
        assert (host(pins).memory() == image.memory()) == intact
