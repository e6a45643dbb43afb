"""Schmidhuber's random search, run by firmware/parity/parity.seac."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial

from seac.hdl.isa import Model
from seac.sim.engines import Engine, create_machine
from seac.sim.image import Image
from seac.sim.progress import Progress, describing, listening
from seac.sim.words import to_float, to_int
from seac.tools.common.parallel import check_seed
from seac.tools.common.ranges import check_whole
from seac.tools.common.units import format_cycles
from seac.tools.parity.programs import over_seeds, run_to_halt, search_program, seeded_image
from seac.tools.parity.settings import MAX_TRIALS, PAPER_TASK, Net, Task, choose
from seac.tools.parity.weights import Weights


@dataclass(frozen=True)
class Run:
    """What the machine printed, and what the run cost it."""

    net: Net
    seed: int
    trials: int
    solved: bool  # False if `max_trials` ended the search; the last draw is tested all the same
    test_correct: int
    test_error: float  # the mean distance of the last output from its target
    bits: int  # read in training and in the test
    cycles: int
    orders: int
    weights: Weights


def search_image(
    net: Net | str = Net.A2_NO_SELF,
    seed: int = 0,
    *,
    task: Task = PAPER_TASK,
    max_trials: int | None = None,
    remember: bool = True,
    model: Model | str | None = None,
) -> Image:
    """The program that `search` runs."""
    most = check_whole(
        "max_trials", MAX_TRIALS if max_trials is None else max_trials, 1, MAX_TRIALS
    )
    program = search_program(choose(Net, net), remember, Model.cast(model))
    return seeded_image(program, task, seed, {"most_trials": most})


def search(
    net: Net | str = Net.A2_NO_SELF,
    seed: int = 0,
    *,
    task: Task = PAPER_TASK,
    max_trials: int | None = None,
    remember: bool = True,
    model: Model | str | None = None,
    engine: Engine | str = Engine.FAST,
    port: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Run:
    """Draw weights until a net gets every training string right, and test that net.

    Without `remember` the machine keeps no table of states: the same result, in more 1954 time.
    `progress` is given the trials and the cycles so far.
    """
    net, seed = choose(Net, net), check_seed(seed)
    image = search_image(
        net, seed, task=task, max_trials=max_trials, remember=remember, model=model
    )
    counter = search_program(net, remember, Model.cast(model)).address("trials")
    with create_machine(image, engine, port=port, model=model) as machine:

        def so_far() -> tuple[int, int]:
            return to_int(machine.examine(counter)), machine.cycles

        def describe() -> Progress:
            trials, cycles = so_far()
            return Progress(f"trial {trials:,}, {format_cycles(cycles)} in 1954")

        with describing(describe), listening(progress and (lambda: progress(*so_far()))):
            trials, bits, train_correct, test_correct, error, *weights = run_to_halt(machine)
        return Run(
            net,
            seed,
            to_int(trials),
            to_int(train_correct) == task.strings,
            to_int(test_correct),
            to_float(error),
            to_int(bits),
            machine.cycles,
            machine.orders,
            Weights.from_words(net, weights),
        )


def search_many(
    net: Net | str,
    runs: int,
    seed: int = 0,
    *,
    task: Task = PAPER_TASK,
    max_trials: int | None = None,
    remember: bool = True,
    model: Model | str | None = None,
    engine: Engine | str = Engine.FAST,
    workers: int | None = None,
    cluster: str | None = None,
) -> Generator[Run, None, None]:
    """Searches in order, each with a seed of its own that `search` would repeat."""
    # This checks the settings, and assembles the program before several threads can each start to.
    search_image(net, seed, task=task, max_trials=max_trials, remember=remember, model=model)
    one = partial(
        search, net, task=task, max_trials=max_trials, remember=remember, model=model, engine=engine
    )
    return over_seeds(one, runs, seed, workers, cluster)
