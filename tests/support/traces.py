"""VCD files as pywellen reads them, and the same machine traced by Amaranth's own writer."""

import pywellen
from amaranth import Module, Signal
from amaranth.sim import Simulator

from seac.hdl.computer import Computer
from seac.hdl.naming import named_signals


def read_changes(path):
    """For each signal's full name, its (time, value) pairs."""
    return {var.full_name: list(var.signal) for var in pywellen.Waveform(str(path)).all_vars()}


def sampled(changes, times):
    """The value at each of these rising times."""
    values, index = [], 0
    for time in times:
        while index + 1 < len(changes) and changes[index + 1][0] <= time:
            index += 1
        values.append(changes[index][1])
    return values


def amaranth_simulator(image, copies=False):
    """The bare computer from power-up, a clock to a microsecond, its printer always ready.

    `copies` gives each public signal a twin in the top scope, named by its path with `__` for dots.
    """
    m = Module()
    m.submodules.seac = computer = Computer(image.memory(), image.start)
    m.d.comb += computer.printer.ready.eq(1)
    for path, signal in named_signals(computer).items() if copies else ():
        m.d.comb += Signal(len(signal), name=path.replace(".", "__")).eq(signal)
    simulator = Simulator(m)
    simulator.add_clock(1e-6)
    return simulator
