"""The two learners that are set against the search, run by parity_contrast.seac."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partial

from seac.hdl.isa import Model
from seac.sim.engines import Engine, create_machine
from seac.sim.words import to_int
from seac.tools.common.parallel import check_seed
from seac.tools.common.ranges import check_whole
from seac.tools.parity.programs import contrast_program, over_seeds, run_to_halt, seeded_image
from seac.tools.parity.settings import MAX_COUNT, PAPER_TASK, PASSES, Contrast, Task, choose


@dataclass(frozen=True)
class ContrastRun:
    learner: Contrast
    seed: int
    train_correct: int  # in the last pass over the training set
    test_correct: int
    bits: int
    cycles: int
    orders: int


def contrast(
    learner: Contrast | str,
    seed: int = 0,
    *,
    task: Task = PAPER_TASK,
    passes: int = PASSES,
    engine: Engine | str = Engine.FAST,
    model: Model | str | None = None,
    port: str | None = None,
) -> ContrastRun:
    """Train on the strings that a search with this seed gets, `passes` times over, and test."""
    learner, seed = choose(Contrast, learner), check_seed(seed)
    settings = {"passes": check_whole("passes", passes, 1, MAX_COUNT)}
    image = seeded_image(contrast_program(learner, Model.cast(model)), task, seed, settings)
    with create_machine(image, engine, port=port, model=model) as machine:
        bits, train_correct, test_correct = map(to_int, run_to_halt(machine))
        return ContrastRun(
            learner, seed, train_correct, test_correct, bits, machine.cycles, machine.orders
        )


def contrast_many(
    learner: Contrast | str,
    runs: int,
    seed: int = 0,
    *,
    task: Task = PAPER_TASK,
    passes: int = PASSES,
    engine: Engine | str = Engine.FAST,
    model: Model | str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
) -> Generator[ContrastRun, None, None]:
    # Assembled once, before several threads can each start to.
    contrast_program(choose(Contrast, learner), Model.cast(model))
    one = partial(contrast, learner, task=task, passes=passes, engine=engine, model=model)
    return over_seeds(one, runs, seed, workers, cluster)
