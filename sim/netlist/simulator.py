"""Compiles a design, and runs copies of it."""

import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seac.sim.netlist.cache import fetch
from seac.sim.netlist.circuit import SLOT_BITS, Pins, Plan, UnsupportedDesignError, slots_for
from seac.sim.netlist.extract import Extraction
from seac.sim.netlist.graph import POSITION_MASK, Vector, constant
from seac.sim.netlist.native import NativeFunction, build_key, cached_object, compile_object
from seac.sim.netlist.program import recording_module, running_module

HOT_CLOCKS = 2_000_000  # a design that runs less than this is not worth specialising
_SLOT_MASK = (1 << SLOT_BITS) - 1
_CACHE_KIND = "netlists"

Setting = tuple[Any, Any]  # a register, or a slice of one, and a value for it
Rows = NDArray[np.uint64]


@dataclass(frozen=True)
class Hints:
    """Where the design spends its time. Hints change the speed and never the result.

    Whenever the registers in `anchor` and in one of `cases` have their values, the next `period`
    clocks are run by code made for those values. The first case that fits is taken.
    """

    period: int
    anchor: Sequence[Setting]
    cases: Sequence[Sequence[Setting]]


class CompiledDesign:
    """A design's native code. A run ends early after a clock that leaves `stop` high."""

    def __init__(self, design: Any, stop: Any = None, hints: Hints | None = None) -> None:
        self.extraction = Extraction(design)
        self._circuit = circuit = self.extraction.circuit
        self._stop = 0 if stop is None else self.extraction.bits_of(stop)[0]
        self._plan = None
        if hints:
            cases = [self._pins(case) for case in hints.cases]
            self._plan = Plan(hints.period, self._pins(hints.anchor), cases)
        sources = sorted(Path(__file__).parent.glob("*.py"))
        self._key = build_key(sources, circuit.describe(), self._stop)
        self._functions: dict[str, NativeFunction] = {}
        self._runner: NativeFunction | None = None
        self._lock = threading.Lock()
        self._places: dict[int, tuple[Any, list[tuple[int, int, int, int]]]] = {}
        already_built = fetch(_CACHE_KIND, self._key + repr(self._plan).encode()) is not None
        self._clocks_until_hot = 0 if already_built else HOT_CLOCKS

    def specialize(self) -> None:
        """Build the hinted code now, and not only once the design has run for a while."""
        self._clocks_until_hot = 0
        self.warm_up()

    def initial_state(self) -> Rows:
        circuit = self._circuit
        state = np.zeros(circuit.slots, np.uint64)

        def fill(slot: int, width: int, values: Sequence[int]) -> None:
            size = slots_for(width) * state.itemsize
            data = b"".join((value % (1 << width)).to_bytes(size, "little") for value in values)
            state[slot : slot + len(values) * slots_for(width)] = np.frombuffer(data, np.uint64)

        for register in circuit.registers:
            fill(register.slot, len(register.now), [register.init])
        for memory, rows in zip(circuit.memories, self.extraction.initial_rows, strict=True):
            fill(memory.slot, memory.width, rows)
        return state

    def warm_up(self) -> int:
        """Build the code that `run` is due to use. Gives the clocks to run before calling again."""
        cold = self._clocks_until_hot > 0
        self._runner = self._running_function(None if cold else self._plan)
        return HOT_CLOCKS if cold else sys.maxsize

    def run(self, state: int, clocks: int) -> int:
        """Run the state at this address. Gives the clocks run."""
        done = clocks - (self._runner or self._running_function(None))(state, clocks)
        self._clocks_until_hot -= done
        return done

    def recorder(self, signals: Sequence[Any]) -> NativeFunction:
        probes = [self.extraction.bits_of(signal) for signal in signals]
        if any(len(probe) > SLOT_BITS for probe in probes):
            raise UnsupportedDesignError(f"record signals wider than {SLOT_BITS} bits in slices")
        return self._function(
            repr(probes), 3, lambda: recording_module(self._circuit, self._stop, probes)
        )

    def places_of(self, signal: Any) -> list[tuple[int, int, int, int]]:
        """Where a register's bits are kept: (slot, shift there, mask, shift in the signal)."""
        if id(signal) not in self._places:
            masks: dict[tuple[int, int], int] = {}
            for lane, bit in enumerate(self._register_bits(signal)):
                register = self._circuit.registers[self._circuit.graph.node_of(bit).source]
                offset, position = divmod(bit & POSITION_MASK, SLOT_BITS)
                place = register.slot + offset, position - lane
                masks[place] = masks.get(place, 0) | 1 << position
            places = [(slot, max(up, 0), mask, max(-up, 0)) for (slot, up), mask in masks.items()]
            self._places[id(signal)] = signal, places  # holding the signal keeps its id its own
        return self._places[id(signal)][1]

    def _register_bits(self, signal: Any) -> Vector:
        bits = self.extraction.bits_of(signal)
        if any(self._circuit.graph.node_of(bit).op != "register" for bit in bits):
            raise UnsupportedDesignError(f"{signal!r} is neither a register nor an input")
        return bits

    def _pins(self, settings: Sequence[Setting]) -> Pins:
        pins: Pins = {}
        for signal, value in settings:
            bits = self._register_bits(signal)
            number = value.value if isinstance(value, Enum) else value
            pins |= zip(bits, constant(number, len(bits)), strict=True)
        return pins

    def _running_function(self, plan: Plan | None) -> NativeFunction:
        name = "hinted" if plan else "general"
        return self._functions.get(name) or self._functions.setdefault(
            name,
            self._function(repr(plan), 2, lambda: running_module(self._circuit, self._stop, plan)),
        )

    def _function(self, variant: str, arguments: int, text: Callable[[], str]) -> NativeFunction:
        with self._lock:
            if variant not in self._functions:
                key = self._key + variant.encode()
                code = cached_object(
                    _CACHE_KIND, key, lambda: compile_object(text(), optimize=True)
                )
                self._functions[variant] = NativeFunction(code, arguments)
            return self._functions[variant]


class CompiledSimulator:
    """One copy of a design's state. `get` and `set` reach registers and inputs, as unsigned."""

    def __init__(self, design: CompiledDesign) -> None:
        self._design = design
        self._array = design.initial_state()
        self._slots = self._array.data
        self._address = self._array.ctypes.data

    def get(self, signal: Any) -> int:
        value = 0
        for slot, up, mask, down in self._design.places_of(signal):
            value |= (self._slots[slot] & mask) >> up << down
        return value

    def set(self, signal: Any, value: int) -> None:
        for slot, up, mask, down in self._design.places_of(signal):
            self._slots[slot] = self._slots[slot] & (_SLOT_MASK ^ mask) | value >> down << up & mask

    def read_rows(self, memory: Any, rows: slice) -> Rows:
        return self._rows(memory)[rows].copy()

    def write_rows(self, memory: Any, rows: slice, values: ArrayLike) -> None:
        self._rows(memory)[rows] = values

    def warm_up(self) -> int:
        return self._design.warm_up()

    def run(self, clocks: int) -> int:
        """Gives the clocks run: all of them, unless `stop` rose."""
        return self._design.run(self._address, clocks)

    def record(self, signals: Sequence[Any], clocks: int) -> Rows:
        """Like `run`, giving a row for each clock: the signals' values just before it."""
        rows = np.empty((clocks, len(signals)), np.uint64)
        left = clocks and self._design.recorder(signals)(self._address, clocks, rows.ctypes.data)
        return rows[: clocks - left]

    def _rows(self, memory: Any) -> Rows:
        slot, width, depth = self._design.extraction.memory_of(memory)
        if width > SLOT_BITS:
            raise UnsupportedDesignError(f"rows wider than {SLOT_BITS} bits cannot be reached")
        return self._array[slot : slot + depth]
