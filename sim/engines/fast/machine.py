"""The word-level engine: exact to the cycle at the end of every order, with no pulses inside."""

from dataclasses import replace
from itertools import islice

import numpy as np

from seac.hdl.isa import MEMORY_WORDS, MINOR_CYCLE, Model
from seac.sim.engines.fast import layout as at
from seac.sim.engines.fast.build import load_kernel
from seac.sim.errors import SeacError
from seac.sim.machine import ORDER_RECORD, Machine, Request, Stop
from seac.sim.observer import Observer, Slice
from seac.sim.snapshot import Reading, Snapshot

SLICE_ORDERS = 1 << 22


class FastMachine(Machine):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._kernel = load_kernel()
        self._state = np.zeros(at.REGISTER_COUNT, np.int64)
        for index, value in at.model_registers(model).items():
            self._state[index] = value
        self._memory = np.zeros(MEMORY_WORDS, np.int64)
        self._decoded = np.zeros(at.DECODED_SIZE, np.int64)
        self._kinds = self._decoded[at.KIND :][:MEMORY_WORDS]
        self._reader = np.empty(at.BUFFER_WORDS, np.int64)
        self._printer = np.empty(at.BUFFER_WORDS, np.int64)
        self._marks = np.zeros(at.MARKS_SIZE, np.int64)
        self._log = np.empty(at.LOG_RECORDS, ORDER_RECORD)
        arrays = (self._state, self._memory, self._decoded, self._marks)
        self._pointers = [a.ctypes.data for a in (*arrays, self._reader, self._printer, self._log)]
        self._regeneration = 0

    @property
    def cycles(self) -> int:
        return int(self._state[at.MINOR_CYCLES]) * MINOR_CYCLE

    @property
    def orders(self) -> int:
        return int(self._state[at.ORDERS])

    @property
    def next(self) -> int:
        return int(self._state[at.NEXT])

    @property
    def overflow(self) -> bool:
        return bool(self._state[at.OVERFLOW])

    def memory(self) -> list[int]:
        words: list[int] = self._memory.tolist()
        return words

    def _examine(self, address: int) -> int:
        return int(self._memory[address])

    def _deposit(self, address: int, word: int) -> None:
        self._memory[address], self._kinds[address] = word, at.UNDECODED

    def _capture(self) -> Snapshot:
        order, words_read = self._state[[at.READING_ORDER, at.WORDS_READ]].tolist()
        return replace(
            super()._capture(),
            regeneration=self._regeneration,
            reading=None if order == at.NOT_READING else Reading(order, words_read),
        )

    def _restore(self, state: Snapshot) -> None:
        if state.registers is not None:
            raise SeacError(
                "this state was saved in the middle of an order, and the fast engine knows only "
                "whole orders: resume it on the rtl engine"
            )
        self._memory[:], self._kinds[:] = state.memory, at.UNDECODED
        self._regeneration = state.regeneration
        registers = self._state
        registers[at.NEXT], registers[at.OVERFLOW] = state.next, state.overflow
        registers[at.MINOR_CYCLES], registers[at.ORDERS] = state.cycles // MINOR_CYCLE, state.orders
        registers[[at.READING_ORDER, at.WORDS_READ]] = state.reading or (at.NOT_READING, 0)

    def _guards(self) -> list[Observer]:
        """The kernel looks at the fence itself, whenever it takes an order apart."""
        if self.fence:
            self._marks[at.ZONES : at.MAY_READ] = self.fence.zones
            self._marks[at.MAY_READ :] = self.fence.allowed.ravel()
        if self.fence or self._state[at.FENCED]:
            self._state[at.FENCED], self._kinds[:] = self.fence is not None, at.UNDECODED
        return []

    def _run_slice(self, request: Request) -> Slice:
        state = self._state
        observing = request.observing
        if observing:
            self._marks[:MEMORY_WORDS] = request.marks()
        offered = list(islice(self._tape, at.BUFFER_WORDS))
        self._reader[: len(offered)] = offered
        state[at.OBSERVING], state[at.TAPE_LENGTH] = observing, len(offered)
        state[at.TAPE_READ] = state[at.PRINTED] = state[at.LOGGED] = 0
        state[at.MINOR_CYCLE_LIMIT] = -(-request.max_cycles // MINOR_CYCLE)
        slice_orders = at.LOG_RECORDS if observing else SLICE_ORDERS
        state[at.ORDER_LIMIT] = min(request.max_orders, self.orders + slice_orders)

        outcome = at.Exit(self._kernel(*self._pointers))

        self._exchange(int(state[at.TAPE_READ]), self._printer[: state[at.PRINTED]])
        log = self._log[: state[at.LOGGED]].copy()
        if outcome == at.Exit.INPUT and self._tape:
            # Only the buffer ran out. A limit passed meanwhile must wait for the order's end.
            rest = self._run_slice(request) if self.cycles >= request.max_cycles else Slice(None)
            return Slice(rest.stop, np.concatenate([log, rest.log]))
        return Slice(None if outcome == at.Exit.PAUSE else Stop[outcome.name], log)
