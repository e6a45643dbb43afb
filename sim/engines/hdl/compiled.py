"""The `rtl` engine: the HDL, compiled. Its netlist is cached too, under a digest of its source."""

import logging
import pickle
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import seac.hdl
from seac.hdl.isa import SEAC, Model
from seac.hdl.tube_model import TubeModel
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.engines.hdl.simulator import Description
from seac.sim.errors import SeacError
from seac.sim.netlist.cache import cached
from seac.sim.netlist.circuit import Circuit, UnsupportedDesignError
from seac.sim.netlist.design import HOT_CLOCKS, CompiledDesign
from seac.sim.netlist.simulator import CompiledSimulator
from seac.sim.netlist.target import Target, compiler_sources, digest_of
from seac.sim.progress import compiling

if TYPE_CHECKING:
    from seac.hdl.computer import Computer

_building = threading.Lock()
_target: Target | None = None


def use_target(target: Target | None) -> None:
    """Take compiled code from there from now on; with None, compile it for this processor."""
    global _target
    _target = target
    _compiled_harness.cache_clear()


class CompiledHarness:
    """The code that many machines share."""

    def __init__(self, circuit: Circuit, description: Description) -> None:
        self.description = description
        self.design = CompiledDesign(circuit, target=current_target())
        self.warned = circuit.hints is None

    def create_machine(self, model: Model = SEAC, tubes: TubeModel | None = None) -> HdlMachine:
        return HdlMachine(self.description, _WatchedSimulator(self), model, tubes)


class _WatchedSimulator(CompiledSimulator):
    """Says so, once, if a long run has mostly missed the specialised code."""

    def __init__(self, harness: CompiledHarness) -> None:
        super().__init__(harness.design)
        self._harness = harness
        self._clocks = self._missed = 0

    def run(self, clocks: int) -> int:
        long_and_hot, before = self.design.hot and clocks > HOT_CLOCKS, self.general_clocks
        done = super().run(clocks)
        if long_and_hot:
            self._clocks += done
            self._missed += self.general_clocks - before
        if self._missed > max(HOT_CLOCKS, self._clocks // 2) and not self._harness.warned:
            self._harness.warned = True
            logging.getLogger(__name__).warning(
                "Only %d%% of the pulses ran in specialised code, so this run is slow. After a "
                "change to the HDL, check its `steady` registers and `Control.steering`.",
                100 * (self._clocks - self._missed) // self._clocks,
            )
        return done


def extract_harness(computer: "Computer") -> tuple[Circuit, Description]:
    from seac.sim.engines.hdl.design import Design
    from seac.sim.netlist.extract import Extraction

    design = Design(computer)
    try:
        found = Extraction(design.fragment, design.harness.attention, design.hints(), design.parts)
    except UnsupportedDesignError as error:
        raise SeacError(str(error)) from None
    return found.circuit, design.description


def compiled_harness(model: Model = SEAC, fallible_tubes: bool = False) -> CompiledHarness:
    """The one that all such machines in this process share."""
    with _building:
        return _compiled_harness(model, fallible_tubes)


@cache
def _compiled_harness(model: Model, fallible_tubes: bool) -> CompiledHarness:
    def extract() -> bytes:
        from seac.hdl.computer import Computer

        computer = Computer(tubes=TubeModel() if fallible_tubes else None, model=model)
        return pickle.dumps(extract_harness(computer), protocol=5)

    folders = (Path(seac.hdl.__file__).parent, Path(__file__).parent)
    sources = [*compiler_sources(), *(path for each in folders for path in each.glob("*.py"))]
    key = digest_of(sources, model, fallible_tubes)
    return CompiledHarness(*pickle.loads(cached("circuits", key.encode(), extract)))


def current_target() -> Target:
    if _target:
        return _target
    from seac.sim.netlist.native import NativeTarget

    return NativeTarget(compiling)
