"""The `amaranth` engine: the HDL in Amaranth's own simulator."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from amaranth.hdl import Value
from amaranth.sim import Simulator
from numpy.typing import ArrayLike

from seac.hdl.computer import Computer
from seac.hdl.isa import MINOR_CYCLE
from seac.sim.engines.hdl.design import Design
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.engines.hdl.simulator import Rows
from seac.sim.netlist.circuit import slots_for

SLICE_CLOCKS = MINOR_CYCLE * 40


class AmaranthSimulator:
    """Drives the clock by hand, through a testbench's context, so that a run can be resumed."""

    def __init__(self, design: Any, clock: Any, stop: Any, parts: Mapping[str, Any]) -> None:
        async def keep_context(context: Any) -> None:
            self._context = context

        simulator = Simulator(design)
        simulator.add_testbench(keep_context)
        simulator.run()
        self._clock, self._stop, self._parts = clock, stop, parts

    def get(self, name: str) -> int:
        return int(self._context.get(Value.cast(self._parts[name]).as_unsigned()))

    def set(self, name: str, value: int) -> None:
        self._context.set(Value.cast(self._parts[name]), value)

    def read_rows(self, memory: str, rows: slice) -> Rows:
        data = self._parts[memory].data
        slots = slots_for(data.shape)
        numbers = (self._context.get(data[row]) for row in range(data.depth)[rows])
        packed = bytearray().join(number.to_bytes(8 * slots, "little") for number in numbers)
        return np.frombuffer(packed, np.uint64).reshape((-1, slots) if slots > 1 else -1)

    def write_rows(self, memory: str, rows: slice, values: ArrayLike) -> None:
        data = self._parts[memory].data
        packed = np.asarray(values, np.uint64).reshape(-1, slots_for(data.shape))
        for row, slots in zip(range(data.depth)[rows], packed, strict=True):
            self._context.set(data[row], int.from_bytes(slots.tobytes(), "little"))

    def warm_up(self, signals: Sequence[str] = ()) -> int:
        return SLICE_CLOCKS

    def run(self, clocks: int) -> int:
        return len(self.record((), clocks))

    def peek(self, signals: Sequence[str]) -> list[int]:
        return [self.get(signal) for signal in signals]

    def record(self, signals: Sequence[str], clocks: int) -> Rows:
        rows = []
        for _ in range(clocks):
            rows.append(self.peek(signals))
            self._context.set(self._clock, 1)
            self._context.set(self._clock, 0)
            if self._context.get(self._stop):
                break
        return np.array(rows, np.uint64).reshape(len(rows), len(signals))


def amaranth_machine(computer: Computer) -> HdlMachine:
    design = Design(computer)
    harness = design.harness
    simulator = AmaranthSimulator(
        design.fragment, harness.domain.clk, harness.attention, design.parts
    )
    return HdlMachine(design.description, simulator, computer.model, computer.tubes)
