"""Many seeded jobs at once, with the same results on any number of cores or on a Dask cluster."""

import hashlib
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from seac.hdl.isa import FRACTION_BITS
from seac.sim.errors import SeacError
from seac.sim.progress import listening, tick
from seac.tools.common.ranges import check_whole

if TYPE_CHECKING:
    from concurrent.futures import Future

    from seac.tools.common.pools import Flag

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_SEED = (1 << 64) - 1
MAX_WORKERS = 1024
SEED_BYTES = 6  # few enough for a spreadsheet or JavaScript to keep every digit


def derive_seed(seed: int, *purpose: int | str) -> int:
    """A seed for one purpose, such as ("game", 3), unrelated to those for any other."""
    text = repr((int(seed), *purpose))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:SEED_BYTES])


def generator_seed(seed: int, *purpose: int | str) -> int:
    """A starting value for the firmware's 5^17 generator: odd, and 42 bits long."""
    return derive_seed(seed, *purpose) % (1 << FRACTION_BITS) | 1


def check_seed(seed: int) -> int:
    return check_whole("the seed", seed, 0, MAX_SEED)


def run_jobs(
    function: Callable[[Job], Result],
    jobs: Iterable[Job],
    *,
    workers: int | None = None,
    cluster: str | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(job)` for each job, in order, as soon as it is known.

    Jobs run on `workers` threads (by default one for each core: the engines release the GIL), or on
    the Dask scheduler at the address `cluster`. The first job that fails, in order, raises here.
    The caller's thread ticks while it waits. Closing the generator, as Ctrl-C does, cancels each
    running job at its next tick.
    """
    if workers is not None:
        workers = check_whole("the number of workers", workers, 1, MAX_WORKERS)
    if workers is not None and cluster is not None:
        raise SeacError("a cluster has its own workers: give their number or a cluster, not both")
    return _results(function, jobs, workers or _cores(), cluster)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Batch(NamedTuple, Generic[Result]):
    results: list[Result]
    failure: BaseException | None  # that ended it early
    seconds: float


def _results(
    function: Callable[[Job], Result], jobs: Iterable[Job], workers: int, cluster: str | None
) -> Generator[Result, None, None]:
    if workers == 1 and cluster is None:
        for job in jobs:
            tick()
            yield function(job)
        return
    from seac.tools.common.pools import ClusterPool, thread_pool  # a single game needs neither

    pool = thread_pool(workers) if cluster is None else ClusterPool(cluster)
    with closing(pool):
        jobs, size = iter(jobs), 1
        pending: deque[Future[_Batch[Result]]] = deque()
        while True:
            while len(pending) < pool.batches_ahead * pool.workers and (
                some := [*islice(jobs, size)]
            ):
                pending.append(pool.submit(_run_batch, function, some, pool.cancelled))
            if not pending:
                return
            batch = pool.result(pending.popleft())
            yield from batch.results
            if batch.failure:
                raise batch.failure
            fitting = len(batch.results) * pool.batch_seconds / max(batch.seconds, 1e-6)
            size = max(1, min(2 * size, int(fitting)))


def _run_batch(
    function: Callable[[Job], Result], jobs: Iterable[Job], cancelled: "Flag"
) -> _Batch[Result]:
    """A failure comes back as a value, so that it takes its turn among the results."""

    def cancel_if_asked() -> None:
        if cancelled.is_set():
            raise KeyboardInterrupt

    results, failure, started = [], None, time.perf_counter()
    try:
        with listening(cancel_if_asked):
            for job in jobs:
                tick()
                results.append(function(job))
    except (SeacError, KeyboardInterrupt) as error:
        failure = error
    return _Batch(results, failure, time.perf_counter() - started)
