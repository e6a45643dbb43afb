"""Compiles a design, and runs copies of it."""

import sys
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from seac.sim.netlist.circuit import (
    GENERAL_CLOCKS_SLOT,
    SLOT_BITS,
    SLOT_MASK,
    Circuit,
    Message,
    Operand,
    slots_for,
)
from seac.sim.netlist.graph import POSITION_MASK, Vector
from seac.sim.netlist.hints import Hints
from seac.sim.netlist.probes import Layout, Samples, in_slots, packed
from seac.sim.netlist.target import Entry, Target, digest_of

if TYPE_CHECKING:
    from seac.sim.netlist.extract import Extraction

HOT_CLOCKS = 500_000  # a design that runs less than this is not worth specialising

Rows = NDArray[np.uint64]
_Places = list[tuple[int, int, int, int]]  # slot, shift there, mask, shift in the value


class CompiledDesign:
    """A design's compiled code. A run ends early after a clock that leaves `stop` high.

    The parts of an Amaranth design are reached by its own objects, and those of a `Circuit` that
    was extracted before, with its stop and hints, by name.
    """

    def __init__(
        self,
        design: Any,
        stop: Any = None,
        hints: Hints | None = None,
        *,
        target: Target | None = None,
    ) -> None:
        self.parts: Circuit | Extraction
        if isinstance(design, Circuit):
            self.parts = self.circuit = design
        else:
            from seac.sim.netlist import extract

            self.parts = extract.Extraction(design, stop, hints)
            self.circuit = self.parts.circuit
        self._target: Target = target or import_module("seac.sim.netlist.native").NativeTarget()
        self._functions: dict[object, Entry] = {}
        self._samplers: dict[str, tuple[Entry, np.dtype[np.void]]] = {}
        self._lock = threading.Lock()
        self._places: dict[object, tuple[Any, _Places]] = {}
        self._clocks_until_hot = 0 if self._target.has(self._key(self._hinted)) else HOT_CLOCKS

    @cached_property
    def _hinted(self) -> str:
        return repr(self.circuit.hints)

    @property
    def hot(self) -> bool:
        """Whether runs use the hinted code."""
        return self._clocks_until_hot <= 0

    def specialize(self) -> None:
        """Build the hinted code now, and not only once the design has run for a while."""
        self._clocks_until_hot = 0
        self.warm_up()

    def warm_up(self) -> int:
        """Build the code that `run` is due to use. Returns the clocks before it builds more."""
        self._runner()
        return sys.maxsize if self.hot else HOT_CLOCKS

    def run(self, state: int, clocks: int) -> int:
        """Run the state at this address. Returns the clocks run."""
        done = clocks - self._runner()(state, clocks)
        self._clocks_until_hot -= done
        return done

    def _runner(self) -> Entry:
        def text() -> str:
            from seac.sim.netlist.program import running_module

            return running_module(self.circuit, hot)

        hot = self.hot
        return self.function(self._hinted if hot else repr(None), 2, text)

    def recorder(self, layout: Layout) -> Entry:
        def text() -> str:
            from seac.sim.netlist.recorder import recording_module

            return recording_module(self.circuit, layout)

        return self.function((layout, self._hinted), 3, text)

    def sampler(self, scope: str) -> tuple[Entry, np.dtype[np.void]]:
        """The recorder of every signal whose name begins with `scope`, and its records' type."""
        if scope not in self._samplers:
            layout, record = packed(self.circuit, scope)
            self._samplers[scope] = self.recorder(layout), record
        return self._samplers[scope]

    def function(self, variant: object, arguments: int, text: Callable[[], str]) -> Entry:
        """Code for this circuit, compiled once. `variant` tells it from its other code."""
        if variant not in self._functions:
            with self._lock:
                if variant not in self._functions:
                    entry = self._target.load(self._key(variant), text, arguments)
                    self._functions[variant] = entry
        return self._functions[variant]

    def _key(self, variant: object) -> str:
        return digest_of((), self.circuit.digest, variant)

    @cached_property
    def initial_state(self) -> Rows:
        state = np.zeros(self.circuit.slots, np.uint64)
        for register in self.circuit.registers:
            for part in range(slots_for(len(register.now))):
                state[register.slot + part] = register.init >> part * SLOT_BITS & SLOT_MASK
        for memory in self.circuit.memories:
            if any(memory.init):
                state[memory.slot : memory.slot + len(memory.init)] = memory.init
        return state

    def places_of(self, value: Any) -> _Places:
        """Where a register's bits are kept."""
        key = value if isinstance(value, str) else id(value)
        if key not in self._places:
            bits = self.circuit.register_bits(self.parts.bits_of(value), value)
            self._places[key] = value, self.places_of_bits(bits)  # holding it keeps its id its own
        return self._places[key][1]

    def places_of_bits(self, bits: Vector) -> _Places:
        masks: dict[tuple[int, int], int] = {}
        for lane, bit in enumerate(bits):
            register = self.circuit.registers[self.circuit.graph.node_of(bit).source]
            offset, position = divmod(bit & POSITION_MASK, SLOT_BITS)
            place = register.slot + offset, position - lane
            masks[place] = masks.get(place, 0) | 1 << position
        return [(slot, max(up, 0), mask, max(-up, 0)) for (slot, up), mask in masks.items()]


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
            self._deliver(message)
        if early and not due:
            return True
        if not more_to_run or circuit.stop == 0:
            return False
        if circuit.graph.node_of(circuit.stop).op == "register":
            return bool(self._read_bits((circuit.stop,)))
        return bool(self._peek(self.design.recorder(in_slots([(circuit.stop,)])), np.uint64))

    def _deliver(self, message: Message) -> None:
        text = "".join(p if isinstance(p, str) else self._format(p) for p in message.parts)
        if message.fatal:
            raise AssertionError(text)
        print(text, end="")

    def _format(self, operand: Operand) -> str:
        width, number = len(operand.bits), self._read_bits(operand.bits)
        if operand.format.endswith("s"):
            text = number.to_bytes(width // 8, "little").replace(b"\0", b"")
            return format(text.decode(errors="replace"), operand.format)
        return format(number - (operand.signed * number >> width - 1 << width), operand.format)

    def _read_bits(self, bits: Vector) -> int:
        return self._read(self.design.places_of_bits(bits))

    def _read(self, places: _Places) -> int:
        value = 0
        for slot, up, mask, down in places:
            value |= (self._slots[slot] & mask) >> up << down
        return value

    def _rows_of(self, memory: Any) -> Rows:
        found = self.design.parts.memory_of(memory)
        slots = self.state[found.slot :][: len(found.init)].reshape(-1, 1 << found.part_bits)
        return slots[:, : slots_for(found.row_width)]
