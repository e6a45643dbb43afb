"""Timing the engines themselves, on this computer."""

import time
from collections.abc import Sequence

from seac.hdl.isa import PULSES_PER_SECOND, Model
from seac.hdl.tube_model import TubeModel
from seac.sim.engines import Engine, create_machine
from seac.sim.image import Image
from seac.sim.machine import Machine
from seac.sim.snapshot import Snapshot

# Enough pulses to keep each engine busy for a moment.
_SAMPLE_CYCLES = {Engine.RTL: 30_000_000, Engine.FAST: 1_000_000_000, Engine.AMARANTH: 200}


class Speedometer:
    """It keeps a machine on each engine, since building one takes longer than a sample."""

    def __init__(self, model: Model, tubes: TubeModel | None = None) -> None:
        self._machines = {
            engine: create_machine(None, engine, model=model, tubes=tubes)
            for engine in _SAMPLE_CYCLES
            if not (tubes and engine == Engine.FAST)
        }

    def speeds(
        self, state: Image | Snapshot, cycles: int, tape: Sequence[int] = ()
    ) -> dict[Engine, float]:
        """How many times as fast as SEAC each engine runs the start of a program of that length."""
        half_done = isinstance(state, Snapshot) and state.registers
        speeds = {}
        for engine, machine in self._machines.items():
            if engine == Engine.FAST and half_done:
                continue  # it cannot take up an order in the middle
            machine.load(state)
            machine.feed(tape)
            speeds[engine] = _speed(machine, min(cycles, _SAMPLE_CYCLES[engine]))
        return speeds


def _speed(machine: Machine, cycles: int) -> float:
    first, began = machine.cycles, time.perf_counter() - machine.compile_seconds
    machine.run(max_cycles=first + cycles)
    seconds = time.perf_counter() - machine.compile_seconds - began
    return (machine.cycles - first) / PULSES_PER_SECOND / seconds
