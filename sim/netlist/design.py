"""A design's compiled code, built as it is needed and shared by every copy that runs."""

import sys
import threading
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from seac.sim.netlist.circuit import (
    SLOT_BITS,
    SLOT_MASK,
    Circuit,
    slots_for,
)
from seac.sim.netlist.graph import POSITION_MASK, Vector
from seac.sim.netlist.hints import Hints
from seac.sim.netlist.probes import Layout, packed
from seac.sim.netlist.target import Entry, Target, digest_of

if TYPE_CHECKING:
    from seac.sim.netlist.extract import Extraction

HOT_CLOCKS = 500_000  # a design that runs less than this is not worth specialising

Rows = NDArray[np.uint64]
Places = list[tuple[int, int, int, int]]  # slot, shift there, mask, shift in the value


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
        self._lock = threading.RLock()  # a target may call back while it compiles
        self._places: dict[object, tuple[Any, Places]] = {}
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

    def places_of(self, value: Any) -> Places:
        """Where a register's bits are kept."""
        key = value if isinstance(value, str) else id(value)
        if key not in self._places:
            bits = self.circuit.register_bits(self.parts.bits_of(value), value)
            self._places[key] = value, self.places_of_bits(bits)  # holding it keeps its id its own
        return self._places[key][1]

    def places_of_bits(self, bits: Vector) -> Places:
        masks: dict[tuple[int, int], int] = {}
        for lane, bit in enumerate(bits):
            register = self.circuit.registers[self.circuit.graph.node_of(bit).source]
            offset, position = divmod(bit & POSITION_MASK, SLOT_BITS)
            place = register.slot + offset, position - lane
            masks[place] = masks.get(place, 0) | 1 << position
        return [(slot, max(up, 0), mask, max(-up, 0)) for (slot, up), mask in masks.items()]
