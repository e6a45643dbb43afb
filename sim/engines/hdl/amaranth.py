"""The `amaranth` engine: the HDL in Amaranth's own simulator."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from amaranth.hdl import Value
from amaranth.sim import Simulator
from numpy.typing import ArrayLike

from seac.hdl.computer import Computer
from seac.hdl.isa import MINOR_CYCLE
from seac.sim.engines.hdl.harness import Harness
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.engines.hdl.simulator import Rows

SLICE_CLOCKS = MINOR_CYCLE * 40


class AmaranthSimulator:
    """Drives the clock by hand, through a testbench's context, so that a run can be resumed."""

    def __init__(self, design: Any, clock: Any, stop: Any) -> None:
        async def keep_context(context: Any) -> None:
            self._context = context

        simulator = Simulator(design)
        simulator.add_testbench(keep_context)
        simulator.run()
        self._clock = clock
        self._stop = stop

    def get(self, signal: Any) -> int:
        return int(self._context.get(Value.cast(signal).as_unsigned()))

    def set(self, signal: Any, value: int) -> None:
        self._context.set(Value.cast(signal), value)

    def read_rows(self, memory: Any, rows: slice) -> Rows:
        return np.array(
            [self.get(memory.data[row]) for row in range(memory.depth)[rows]], np.uint64
        )

    def write_rows(self, memory: Any, rows: slice, values: ArrayLike) -> None:
        numbers = np.asarray(values, np.uint64).tolist()
        for row, value in zip(range(memory.depth)[rows], numbers, strict=True):
            self.set(memory.data[row], value)

    def warm_up(self) -> int:
        return SLICE_CLOCKS

    def run(self, clocks: int) -> int:
        return len(self.record((), clocks))

    def record(self, signals: Sequence[Any], clocks: int) -> Rows:
        rows = []
        for _ in range(clocks):
            rows.append([self.get(signal) for signal in signals])
            self._context.set(self._clock, 1)
            self._context.set(self._clock, 0)
            if self._context.get(self._stop):
                break
        return np.array(rows, np.uint64).reshape(len(rows), len(signals))


def amaranth_machine(computer: Computer) -> HdlMachine:
    harness = Harness(computer)
    simulator = AmaranthSimulator(harness, harness.domain.clk, harness.attention)
    return HdlMachine(harness, simulator)
