"""The `Machine` interface on the HDL, whichever simulator clocks it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from seac.hdl.isa import MINOR_CYCLE, Model
from seac.hdl.steps import Status, Step
from seac.hdl.tube_model import TubeModel
from seac.sim.engines.hdl.memory import HdlMemory
from seac.sim.engines.hdl.registers import HdlRegisters
from seac.sim.engines.hdl.simulator import BUFFER_WORDS, EVERY_ROW, Description, Simulator, set_all
from seac.sim.errors import SeacError
from seac.sim.machine import Machine
from seac.sim.observer import EMPTY_LOG, ORDER_RECORD, WATCH, OrderLog, Request, Slice, Stop
from seac.sim.snapshot import Reading, Snapshot

LONGEST_SLICE = MINOR_CYCLE << 20
SAMPLED_SLICE = MINOR_CYCLE << 8
_SCOPE = "seac."  # of the signals that can be sampled


class HdlMachine(Machine):
    """It can stop on any pulse, and show the registers and signals inside."""

    def __init__(
        self, description: Description, simulator: Simulator, model: Model, tubes: TubeModel | None
    ) -> None:
        super().__init__(model, tubes)
        self.signals = description.signals  # the width of each that can be sampled, by dotted path
        self.simulator = simulator
        self._slice_clocks = LONGEST_SLICE
        self._memory = HdlMemory(simulator, model, fallible=tubes is not None)
        self._registers = HdlRegisters(description.registers, simulator)
        self._marks: tuple[frozenset[int], ...] = (frozenset(), frozenset())

    @property
    def cycles(self) -> int:
        return self.simulator.get("harness.minor_cycles") * MINOR_CYCLE + self.simulator.get(
            "pulse"
        )

    @property
    def orders(self) -> int:
        return self.simulator.get("harness.orders")

    @property
    def next(self) -> int:
        return self.simulator.get("next")

    @property
    def overflow(self) -> bool:
        return bool(self.simulator.get("overflow"))

    @property
    def sample_record(self) -> np.dtype[np.void]:
        """The type of `Slice.samples`."""
        return self.simulator.sample(_SCOPE, (), 0).dtype

    def registers(self) -> dict[str, int | str]:
        """The registers that a snapshot saves in mid-order; steps and causes are given by name."""
        return self._registers.read()

    def peek(self, paths: Sequence[str]) -> dict[str, int]:
        """What these signals hold during the coming pulse."""
        if self._between_orders() and self.simulator.get("status") == Status.RUNNING.value:
            self._set_harness(observing=0)
            self._resume()
        return dict(zip(paths, self.simulator.peek(_SCOPE, self._known(paths)), strict=True))

    def unfinished_order(self) -> int | None:
        fetched = Step(self.simulator.get("step")) not in (Step.START, Step.FETCH)
        return self.simulator.get("order") if fetched else None

    def memory(self) -> list[int]:
        return self._memory.read_all()

    def _known(self, paths: Sequence[str]) -> Sequence[str]:
        for unknown in set(paths).difference(self.signals):
            raise SeacError(f"the HDL has no signal {unknown!r}")
        return paths

    def _examine(self, address: int) -> int:
        return self._memory.read(address)

    def _deposit(self, address: int, word: int) -> None:
        self._memory.write(address, word, self.cycles)
        if self._between_orders() and self.cycles:
            self._stand_still()  # the tubes may have been read for the next order already

    def _between_orders(self) -> bool:
        step = Step(self.simulator.get("step"))
        return step in (Step.START, Step.FETCH) and self.simulator.get("pulse") == 0

    def _capture(self) -> Snapshot:
        reading, registers = None, None
        if not self._between_orders():
            registers = self.registers()
            if not self.simulator.get("live"):
                reading = Reading(int(registers["order"]), int(registers["words_moved"]))
        return replace(
            super()._capture(),
            regeneration=self.simulator.get("regeneration"),
            reading=reading,
            registers=None if reading else registers,
            tubes=self.tubes,
            wear=self._registers.read_wear(),
        )

    def _restore(self, state: Snapshot) -> None:
        self._registers.write(state)
        self._memory.write_all(state.memory, state.cycles)
        self._set_harness(
            minor_cycles=state.cycles // MINOR_CYCLE, orders=state.orders, marks_met=0
        )
        if state.registers is None and state.cycles:
            self._stand_still()

    def _set_harness(self, **values: int) -> None:
        set_all(self.simulator, {f"harness.{name}": value for name, value in values.items()})

    def _stand_still(self) -> None:
        set_all(self.simulator, {"live": 0, "action": Step.WAIT.value})

    def _resume(self) -> None:
        """What the console's START does, less the wait for the lines to come round: turn the
        lines back one minor cycle, and let the control unit prepare the next one itself."""
        if not self.simulator.get("live"):
            self._registers.set_clock(self.cycles - MINOR_CYCLE)
            set_all(self.simulator, {"warm": 0, "lag": 0, "stop_cause": Status.RUNNING.value})
            self._set_harness(attention=0)
            self.simulator.run(MINOR_CYCLE)

    def _warm_up(self, request: Request) -> None:
        clocks = min(self.simulator.warm_up(), LONGEST_SLICE)
        if request.signals:
            clocks = min(self.simulator.warm_up(_SCOPE), SAMPLED_SLICE)
        self._slice_clocks = clocks - clocks % MINOR_CYCLE

    def _run_slice(self, request: Request) -> Slice:
        simulator, cycles, orders = self.simulator, self.cycles, self.orders
        self._prepare(request)
        self._resume()
        clocks = min(request.max_cycles - cycles, self._slice_clocks - cycles % MINOR_CYCLE)
        clocks *= simulator.get("live")
        samples = None
        try:
            if request.signals:
                samples = simulator.sample(_SCOPE, self._known(request.signals), clocks)
            else:
                simulator.run(clocks)
        except AssertionError as error:  # an Assert that someone has put into the HDL
            raise SeacError(f"{error}, by pulse {self.cycles:,}") from None
        log = self._collect()
        return Slice(self._stop(finished_an_order=self.orders > orders), log, samples)

    def _prepare(self, request: Request) -> None:
        if self._marks != (marks := (request.breakpoints, request.watchpoints)):
            self._marks = marks
            self.simulator.write_rows("harness.marks", EVERY_ROW, request.marks())
        if offered := list(islice(self._tape, BUFFER_WORDS)):
            self.simulator.write_rows("harness.tape", slice(len(offered)), offered)
        self._set_harness(
            attention=0,
            order_limit=request.max_orders,
            observing=request.observing,
            tape_length=len(offered),
            tape_read=0,
            printed=0,
            logged=0,
        )

    def _collect(self) -> OrderLog:
        get, read_rows = self.simulator.get, self.simulator.read_rows
        paper = read_rows("harness.paper", slice(get("harness.printed")))
        self._exchange(get("harness.tape_read"), paper)
        if not (logged := get("harness.logged")):
            return EMPTY_LOG
        records = np.empty(logged, ORDER_RECORD)
        for name in ORDER_RECORD.names or ():
            records[name] = read_rows(f"harness.{name}_log", slice(logged))
        records["cycles"] *= MINOR_CYCLE
        return records

    def _stop(self, finished_an_order: bool) -> Stop | None:
        status = Status(self.simulator.get("status"))
        if status == Status.INPUT:
            return None if self._tape else Stop.INPUT
        if status != Status.RUNNING:
            return Stop[status.name]
        met = self.simulator.get("harness.marks_met")
        if met and finished_an_order and self._between_orders():
            return Stop.WATCHPOINT if met & WATCH else Stop.BREAKPOINT
        return None
