"""The `rtl` engine: the HDL, compiled, with hints about where its time goes."""

import threading
from functools import cache

from seac.hdl.computer import Computer
from seac.hdl.isa import COMPARE_OPS, LONG_OPS, MINOR_CYCLE, TRANSFER_OPS, Op
from seac.hdl.steps import MEMORY_STEPS, Status, Step
from seac.hdl.tube_model import TubeModel
from seac.sim.engines.hdl.harness import Harness
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.netlist.simulator import CompiledDesign, CompiledSimulator, Hints, Setting

_building = threading.Lock()


def hints_for(harness: Harness) -> Hints:
    """A minor cycle at a time, with code for each step, memory and (where it matters) operation."""
    computer = harness.computer
    control, console, supervision = computer.control, computer.console, computer.control.console
    minor = computer.timing.time.minor
    anchor: list[Setting] = [
        *(setting for setting in computer.timing.registers_at(0) if setting[0] is not minor),
        (harness.attention, 0),
        (supervision.live, 1),
        (supervision.access, Step.WAIT),
        (supervision.jump, 0),
        (supervision.illegal, 0),
        (computer.panel.status, Status.RUNNING),
        (console.cause, Status.RUNNING),
        (console.lag, 0),
        (console.stepping, 0),
        (console.done, 0),
        (computer.mercury.warm, 1),
        (computer.williams.first_slot, 1),
        (computer.inout.printer.valid, 0),
    ]
    computing = [op for op in Op if op not in TRANSFER_OPS]
    ops_that_matter = {
        Step.READ_ALPHA: computing,
        Step.COMPUTE: list(LONG_OPS),
        Step.WRITE: [op for op in computing if op not in COMPARE_OPS],
        Step.DEVICE: list(TRANSFER_OPS),
    }
    cases = []
    for step in (*MEMORY_STEPS, Step.COMPUTE, Step.DECIDE, Step.WRITE_TUBES, Step.DEVICE):
        doing: list[Setting] = [(control.step, step), (supervision.action, step)]
        variants = [[*doing, (control.code[1:], op)] for op in ops_that_matter.get(step, [])]
        for variant in variants or [doing]:
            if step in MEMORY_STEPS:
                cases += [[*variant, (control.address[-1], williams)] for williams in (0, 1)]
            else:
                cases.append(variant)
        if step in MEMORY_STEPS:
            cases.append([(control.step, step), (supervision.action, Step.WAIT)])
    return Hints(MINOR_CYCLE, anchor, cases)


class CompiledHarness:
    def __init__(self, computer: Computer) -> None:
        self.harness = harness = Harness(computer)
        self.design = CompiledDesign(harness, harness.attention, hints_for(harness))

    def create_machine(self) -> HdlMachine:
        return HdlMachine(self.harness, CompiledSimulator(self.design))


def compiled_harness(fallible_tubes: bool = False) -> CompiledHarness:
    """The one that all such machines in this process share."""
    with _building:
        return _compiled_harness(fallible_tubes)


@cache
def _compiled_harness(fallible_tubes: bool) -> CompiledHarness:
    return CompiledHarness(Computer(tubes=TubeModel() if fallible_tubes else None))
