"""The `Machine` interface on the HDL, whichever simulator clocks it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from seac.hdl.isa import MINOR_CYCLE
from seac.hdl.steps import Status, Step
from seac.sim.engines.hdl.harness import BUFFER_WORDS, Harness
from seac.sim.engines.hdl.memory import HdlMemory
from seac.sim.engines.hdl.registers import HdlRegisters
from seac.sim.engines.hdl.simulator import EVERY_ROW, Rows, Simulator, set_all
from seac.sim.engines.hdl.state_table import named_signals
from seac.sim.machine import ORDER_RECORD, WATCH, Machine, Request, Stop
from seac.sim.observer import OrderLog, Slice
from seac.sim.snapshot import Reading, Snapshot

SampleSink = Callable[[int, Rows], None]
LONGEST_SLICE = MINOR_CYCLE << 20
RECORDED_SLICE = 1 << 14


class HdlMachine(Machine):
    """It can stop on any pulse, and show the registers and signals inside."""

    def __init__(self, harness: Harness, simulator: Simulator) -> None:
        super().__init__()
        self._computer = computer = harness.computer
        self._harness = harness
        self._simulator = simulator
        self._slice_clocks = LONGEST_SLICE
        self._memory = HdlMemory(computer, simulator)
        self._registers = HdlRegisters(computer, simulator)
        self._live = computer.console.control.live
        self._marks: tuple[frozenset[int], ...] = (frozenset(), frozenset())
        self._recording: tuple[Sequence[Any], SampleSink] | None = None

    @property
    def cycles(self) -> int:
        minor_cycles = self._simulator.get(self._harness.minor_cycles)
        return minor_cycles * MINOR_CYCLE + self._simulator.get(self._computer.timing.time.pulse)

    @property
    def orders(self) -> int:
        return self._simulator.get(self._harness.orders)

    @property
    def next(self) -> int:
        return self._simulator.get(self._computer.control.next)

    @property
    def overflow(self) -> bool:
        return bool(self._simulator.get(self._computer.arithmetic.overflow))

    @cached_property
    def signals(self) -> dict[str, Any]:
        """What `recording` can watch, by dotted path."""
        return named_signals(self._computer)

    def registers(self) -> dict[str, int | str]:
        """The registers of sim/state_table.py; steps and causes are given by name."""
        return self._registers.read()

    @contextmanager
    def recording(self, signals: Sequence[Any], sink: SampleSink) -> Iterator[None]:
        """Meanwhile `run` calls `sink(first_cycle, rows)`: a row a pulse, a column a signal."""
        self._recording = signals, sink
        try:
            yield
        finally:
            self._recording = None

    def memory(self) -> list[int]:
        return self._memory.read_all()

    def _examine(self, address: int) -> int:
        return self._memory.read(address)

    def _deposit(self, address: int, word: int) -> None:
        self._memory.write(address, word, self.cycles)
        if self._between_orders() and self.cycles:
            self._stand_still()  # the tubes may have been read for the next order already

    def _between_orders(self) -> bool:
        step = Step(self._simulator.get(self._computer.control.step))
        return step in (Step.START, Step.FETCH) and self.cycles % MINOR_CYCLE == 0

    def _capture(self) -> Snapshot:
        reading, registers = None, None
        if not self._between_orders():
            registers = self.registers()
            if not self._simulator.get(self._live):
                reading = Reading(int(registers["order"]), int(registers["words_moved"]))
        return replace(
            super()._capture(),
            regeneration=self._simulator.get(self._computer.williams.sweep),
            reading=reading,
            registers=None if reading else registers,
            tubes=self.tubes,
            wear=self._registers.read_wear(),
        )

    def _restore(self, state: Snapshot) -> None:
        computer, harness = self._computer, self._harness
        self._registers.write(state)
        self._memory.write_all(state.memory, state.cycles)
        set_all(
            self._simulator,
            *computer.timing.registers_at(state.cycles),
            (computer.control.next, state.next),
            (computer.arithmetic.overflow, state.overflow),
            (computer.williams.sweep, state.regeneration),
            (computer.console.lag, 0),
            (computer.console.panel.status, Status.RUNNING),
            (self._live, 1),
            (harness.minor_cycles, state.cycles // MINOR_CYCLE),
            (harness.orders, state.orders),
            (harness.marks_met, 0),
        )
        if state.registers is None and state.cycles:
            self._stand_still()

    def _stand_still(self) -> None:
        action = self._computer.control.console.action
        set_all(self._simulator, (self._live, 0), (action, Step.WAIT))

    def _resume(self) -> None:
        """What the console's START does, less the wait for the lines to come round: turn the
        lines back one minor cycle, and let the control unit prepare the next one itself."""
        computer = self._computer
        set_all(
            self._simulator,
            *computer.timing.registers_at(self.cycles - MINOR_CYCLE),
            (computer.mercury.warm, 0),
            (computer.console.lag, 0),
            (computer.console.cause, Status.RUNNING),
        )
        self._simulator.run(MINOR_CYCLE)

    def _warm_up(self, request: Request) -> None:
        clocks = min(self._simulator.warm_up(), LONGEST_SLICE)
        self._slice_clocks = clocks - clocks % MINOR_CYCLE

    def _run_slice(self, request: Request) -> Slice:
        simulator, cycles, orders = self._simulator, self.cycles, self.orders
        self._prepare(request)
        if not simulator.get(self._live):
            self._resume()
        clocks = min(request.max_cycles - cycles, self._slice_clocks - cycles % MINOR_CYCLE)
        samples = None
        if simulator.get(self._live) and self._recording:
            samples = simulator.record(self._recording[0], min(clocks, RECORDED_SLICE))
        elif simulator.get(self._live):
            simulator.run(clocks)
        log = self._collect()
        if self._recording and samples is not None:
            self._recording[1](cycles, samples)
        return Slice(self._stop(finished_an_order=self.orders > orders), log)

    def _prepare(self, request: Request) -> None:
        simulator, harness = self._simulator, self._harness
        if self._marks != (marks := (request.breakpoints, request.watchpoints)):
            self._marks = marks
            simulator.write_rows(harness.marks, EVERY_ROW, request.marks())
        offered = list(islice(self._tape, BUFFER_WORDS))
        simulator.write_rows(harness.tape, slice(len(offered)), offered)
        set_all(
            simulator,
            (harness.attention, 0),
            (harness.order_limit, request.max_orders),
            (harness.observing, request.observing),
            (harness.tape_length, len(offered)),
            (harness.tape_read, 0),
            (harness.printed, 0),
            (harness.logged, 0),
        )

    def _collect(self) -> OrderLog:
        get, read_rows, harness = self._simulator.get, self._simulator.read_rows, self._harness
        paper = read_rows(harness.paper, slice(get(harness.printed)))
        self._exchange(get(harness.tape_read), paper)
        records = np.empty(get(harness.logged), ORDER_RECORD)
        for name, column in harness.log.items():
            records[name] = read_rows(column, slice(len(records)))
        records["cycles"] *= MINOR_CYCLE
        return records

    def _stop(self, finished_an_order: bool) -> Stop | None:
        get, harness = self._simulator.get, self._harness
        status = Status(get(self._computer.panel.status))
        if status == Status.INPUT:
            return None if self._tape else Stop.INPUT
        if status != Status.RUNNING:
            return Stop[status.name]
        if finished_an_order and self._between_orders() and (met := get(harness.marks_met)):
            return Stop.WATCHPOINT if met & WATCH else Stop.BREAKPOINT
        return None
