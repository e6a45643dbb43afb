"""The `amaranth` engine: the HDL in Amaranth's own simulator."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from amaranth.hdl import Value
from amaranth.sim import Simulator
from numpy.typing import ArrayLike

from seac.hdl.computer import Computer
from seac.hdl.isa import MINOR_CYCLE
from seac.sim.engines.hdl.compiled import extract_harness
from seac.sim.engines.hdl.design import Design
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.engines.hdl.simulator import Rows
from seac.sim.netlist.circuit import slots_for
from seac.sim.netlist.probes import Samples, packed

SLICE_CLOCKS = MINOR_CYCLE * 40


class AmaranthSimulator:
    """Drives the clock by hand, through a testbench's context, so that a run can be resumed."""

    def __init__(
        self,
        design: Any,
        clock: Any,
        stop: Any,
        parts: Mapping[str, Any],
        record_of: Callable[[str], np.dtype[np.void]],
    ) -> None:
        async def keep_context(context: Any) -> None:
            self._context = context

        simulator = Simulator(design)
        simulator.add_testbench(keep_context)
        simulator.run()
        self._clock, self._stop, self._parts = clock, stop, parts
        self._record_of = record_of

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

    def warm_up(self, scope: str | None = None) -> int:
        return SLICE_CLOCKS

    def run(self, clocks: int) -> int:
        return len(self._record("", (), clocks))

    def peek(self, scope: str, names: Sequence[str]) -> list[int]:
        return [self.get(scope + name) for name in names]

    def sample(self, scope: str, names: Sequence[str], clocks: int) -> Samples:
        rows = self._record(scope, names, clocks)
        samples = np.zeros(len(rows), self._record_of(scope))
        for column, name in enumerate(names):
            samples[name] = [row[column] for row in rows]
        return samples

    def _record(self, scope: str, names: Sequence[str], clocks: int) -> list[list[int]]:
        rows = []
        for _ in range(clocks):
            rows.append(self.peek(scope, names))
            self._context.set(self._clock, 1)
            self._context.set(self._clock, 0)
            if self._context.get(self._stop):
                break
        return rows


def amaranth_machine(computer: Computer) -> HdlMachine:
    @cache
    def record_of(scope: str) -> np.dtype[np.void]:
        """The compiled engine's, so that the two write the same waveform."""
        return packed(extract_harness(computer)[0], scope)[1]

    design = Design(computer)
    harness = design.harness
    simulator = AmaranthSimulator(
        design.fragment, harness.domain.clk, harness.attention, design.parts, record_of
    )
    return HdlMachine(design.description, simulator, computer.model, computer.tubes)
