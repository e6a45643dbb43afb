"""Assembling the parity firmware, setting it up, and running it over one seed or many."""

from collections.abc import Callable, Generator, Mapping
from functools import cache
from typing import TypeVar

from seac.hdl.isa import SEAC, Model
from seac.sim.image import Image
from seac.sim.machine import Machine, Stop
from seac.sim.words import from_int
from seac.tools.asm import Assembly, assemble, firmware_file
from seac.tools.common.parallel import (
    check_seed,
    derive_seed,
    generator_seed,
    run_jobs,
)
from seac.tools.common.ranges import check_whole
from seac.tools.parity.settings import MAX_COUNT, Contrast, Net, Task

Result = TypeVar("Result")


@cache
def search_program(net: Net, remember: bool = True, model: Model = SEAC) -> Assembly:
    design = net.design
    parameters = {
        "hidden_units": design.hidden_units,
        "hidden_self": int(design.hidden_self),
        "output_self": int(design.output_self),
    }
    if not remember:
        parameters["remembered_states"] = 0
    return assemble(firmware_file("parity.seac"), parameters=parameters, model=model)


@cache
def contrast_program(learner: Contrast, model: Model = SEAC) -> Assembly:
    parameters = {"kirsch": int(learner is Contrast.KIRSCH)}
    return assemble(firmware_file("parity_contrast.seac"), parameters=parameters, model=model)


def seeded_image(program: Assembly, task: Task, seed: int, settings: Mapping[str, int]) -> Image:
    """Every learner gets the same strings from the same seed."""
    check_seed(seed)
    values = {
        "chance": generator_seed(seed, "learner"),
        "strings.seed": generator_seed(seed, "strings"),
        "strings.size": task.strings,
        "strings.shortest": task.shortest,
        "strings.lengths": task.longest - task.shortest + 1,
        **settings,
    }
    return program.patched({name: from_int(value) for name, value in values.items()})


def run_to_halt(machine: Machine) -> list[int]:
    """The words that the program prints."""
    stop = machine.run()
    if stop != Stop.HALT:
        raise RuntimeError(f"the parity firmware stopped as {stop} at address {machine.next}")
    return [printed.word for printed in machine.take_output()]


def over_seeds(
    run: Callable[[int], Result], runs: int, seed: int, workers: int | None, cluster: str | None
) -> Generator[Result, None, None]:
    check_seed(seed)
    count = check_whole("the number of runs", runs, 1, MAX_COUNT)
    seeds = (derive_seed(seed, "run", index) for index in range(count))
    return run_jobs(run, seeds, workers=workers, cluster=cluster)
