"""One running copy of a compiled design."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from seac.sim.netlist.circuit import (
    GENERAL_CLOCKS_SLOT,
    SLOT_BITS,
    SLOT_MASK,
    slots_for,
)
from seac.sim.netlist.design import CompiledDesign, Places, Rows
from seac.sim.netlist.graph import Vector
from seac.sim.netlist.probes import Samples, in_slots
from seac.sim.netlist.target import Entry

__all__ = ["CompiledDesign", "CompiledSimulator"]


class CompiledSimulator:
    """One copy of a design's state. `get` and `set` reach registers and inputs, as unsigned.

    The rows of a memory wider than 64 bits come and go as a column for each 64, low part first.
    """

    def __init__(self, design: CompiledDesign) -> None:
        self.design = design
        self.state = design.initial_state.copy()
        self._slots = self.state.data
        self._address = self.state.ctypes.data

    @property
    def general_clocks(self) -> int:
        """How many of the clocks that `run` has run were covered by no hint."""
        return int(self._slots[GENERAL_CLOCKS_SLOT])

    def get(self, value: Any) -> int:
        return self._read(self.design.places_of(value))

    def set(self, value: Any, number: int) -> None:
        for slot, up, mask, down in self.design.places_of(value):
            self._slots[slot] = self._slots[slot] & (SLOT_MASK ^ mask) | number >> down << up & mask

    def read_rows(self, memory: Any, rows: slice) -> Rows:
        values = self._rows_of(memory)[rows].copy()
        return values.ravel() if values.shape[1] == 1 else values

    def write_rows(self, memory: Any, rows: slice, values: ArrayLike) -> None:
        slots = self._rows_of(memory)[rows]
        slots[:] = np.asarray(values, np.uint64).reshape(-1, slots.shape[1])
        slots[:, -1] &= np.uint64(
            SLOT_MASK >> -self.design.parts.memory_of(memory).row_width % SLOT_BITS
        )

    def warm_up(self, scope: str | None = None) -> int:
        """Build the code to run, or to sample a scope. Returns the clocks best run next."""
        if scope is None:
            return self.design.warm_up()
        self.design.sampler(scope)
        return sys.maxsize

    def run(self, clocks: int) -> int:
        """Returns the clocks run: all of them, unless `stop` rose."""
        done = 0
        while done < clocks:
            asked = min(clocks - done, self.design.warm_up())
            ran = self.design.run(self._address, asked)
            done += ran
            if self._stopped(early=ran < asked, more_to_run=done < clocks):
                break
        return done

    def record(self, signals: Sequence[Any], clocks: int) -> Rows:
        """Like `run`, returning a row for each clock: the signals' values just before it."""
        layout = in_slots([self.design.parts.bits_of(signal) for signal in signals])
        rows = np.empty((clocks, len(signals)), np.uint64)
        return rows[: self._fill(rows, self.design.recorder(layout))]

    def sample(self, scope: str, names: Sequence[str], clocks: int) -> Samples:
        """`record` by name. It takes the whole scope, so that one function serves any names."""
        recorder, record = self.design.sampler(scope)
        samples = np.empty(clocks, record)
        return samples[: self._fill(samples, recorder)]

    def peek(self, scope: str, names: Sequence[str]) -> list[int]:
        """The present values of signals in a scope, whether registers or not."""
        now = self._peek(*self.design.sampler(scope))
        return [int(now[name]) for name in names]

    def _fill(self, records: NDArray[Any], recorder: Entry) -> int:
        clocks, done = len(records), 0
        while done < clocks:
            done = clocks - recorder(self._address, clocks - done, records[done:].ctypes.data)
            if self._stopped(early=done < clocks, more_to_run=done < clocks):
                break
        return done

    def _peek(self, recorder: Entry, record: DTypeLike) -> Any:
        copy, now = self.state.copy(), np.empty(1, record)
        recorder(copy.ctypes.data, 1, now.ctypes.data)
        return now[0]

    def _stopped(self, early: bool, more_to_run: bool) -> bool:
        """Deliver the design's messages, and find out whether the code returned for `stop`."""
        circuit = self.design.circuit
        due = [message for message in circuit.messages if self._read_bits((message.due,))]
        for message in due:
            message.deliver(self._read_bits)
        if early and not due:
            return True
        if not more_to_run or circuit.stop == 0:
            return False
        if circuit.graph.node_of(circuit.stop).op == "register":
            return bool(self._read_bits((circuit.stop,)))
        return bool(self._peek(self.design.recorder(in_slots([(circuit.stop,)])), np.uint64))

    def _read_bits(self, bits: Vector) -> int:
        return self._read(self.design.places_of_bits(bits))

    def _read(self, places: Places) -> int:
        value = 0
        for slot, up, mask, down in places:
            value |= (self._slots[slot] & mask) >> up << down
        return value

    def _rows_of(self, memory: Any) -> Rows:
        found = self.design.parts.memory_of(memory)
        slots = self.state[found.slot :][: len(found.init)].reshape(-1, 1 << found.part_bits)
        return slots[:, : slots_for(found.row_width)]
