"""Many seeded jobs at once, with the same results on any number of cores or on a Dask cluster."""

import hashlib
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

from seac.hdl.isa import FRACTION_BITS
from seac.sim.errors import SeacError, require_extra
from seac.tools.common.ranges import check_whole

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_SEED = (1 << 64) - 1
MAX_WORKERS = 1024
SEED_BYTES = 6  # few enough for a spreadsheet or JavaScript to keep every digit
CLUSTER_TIMEOUT = 10  # seconds
CLUSTER_POLL = 0.5  # seconds


def derive_seed(seed: int, *purpose: int | str) -> int:
    """A seed for one purpose, such as ("game", 3), unrelated to those for any other."""
    text = repr((int(seed), *purpose))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:SEED_BYTES])


def generator_seed(seed: int, *purpose: int | str) -> int:
    """A starting value for the firmware's 5^17 generator: odd, and 42 bits long."""
    return derive_seed(seed, *purpose) % (1 << FRACTION_BITS) | 1


def check_seed(seed: int) -> int:
    return check_whole("the seed", seed, 0, MAX_SEED)


class _Signal(Protocol):
    def set(self) -> None: ...
    def is_set(self) -> bool: ...


class _Cancelled(Exception):
    """Nobody waits for this job's result any more."""


_cancel: ContextVar[_Signal | None] = ContextVar("cancel", default=None)


def check_cancelled() -> None:
    """End the calling job if `run_jobs` was interrupted. A long job should call this often."""
    signal = _cancel.get()
    if signal is not None and signal.is_set():
        raise _Cancelled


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
    Closing the generator, as Ctrl-C does, cancels the rest.
    """
    if workers is not None:
        workers = check_whole("the number of workers", workers, 1, MAX_WORKERS)
    if workers is not None and cluster is not None:
        raise SeacError("a cluster has its own workers: give --workers or --cluster, not both")
    return _results(function, jobs, workers, cluster)


def _results(
    function: Callable[[Job], Result], jobs: Iterable[Job], workers: int | None, cluster: str | None
) -> Generator[Result, None, None]:
    if workers == 1:
        yield from map(function, jobs)
        return

    from joblib import Parallel, delayed

    with _threads() if cluster is None else _dask(cluster) as (backend, cancel):
        calls = (delayed(_attempt)(function, job, cancel) for job in jobs)
        outcomes = Parallel(n_jobs=workers or -1, backend=backend, return_as="generator")(calls)
        try:
            for outcome in outcomes:
                if isinstance(outcome, SeacError):
                    raise outcome
                yield outcome
        finally:
            cancel.set()
            with warnings.catch_warnings(action="ignore"):  # joblib warns of the jobs dropped
                outcomes.close()


def _attempt(function: Callable[[Job], Result], job: Job, cancel: _Signal) -> Result | Exception:
    """Hand a failure back as a value, so that it takes its turn among the results."""
    token = _cancel.set(cancel)
    try:
        return function(job)
    except (SeacError, _Cancelled) as error:
        return error
    finally:
        _cancel.reset(token)


@contextmanager
def _threads() -> Iterator[tuple[Any, _Signal]]:
    yield "threading", threading.Event()


class _ClusterSignal:
    """An event that the scheduler keeps, asked about only now and then."""

    def __init__(self) -> None:
        self._name = f"seac-{uuid.uuid4().hex}"
        self._next_poll: float | None = None

    def __getstate__(self) -> dict[str, object]:
        return {"_name": self._name, "_next_poll": None}

    def set(self) -> None:
        from distributed import Event

        Event(self._name).set()

    def is_set(self) -> bool:
        from distributed import Event

        now = time.monotonic()
        due = self._next_poll is not None and now >= self._next_poll
        if due or self._next_poll is None:
            self._next_poll = now + CLUSTER_POLL
        return due and bool(Event(self._name).is_set())


@contextmanager
def _dask(address: str) -> Iterator[tuple[Any, _Signal]]:
    require_extra("cluster", "distributed")
    from importlib.metadata import version

    from distributed import Client
    from joblib import parallel_config

    try:
        client = Client(address, timeout=CLUSTER_TIMEOUT)
    except (OSError, ValueError) as error:
        raise SeacError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with closing(client):
        try:
            client.wait_for_workers(1, timeout=CLUSTER_TIMEOUT)
        except TimeoutError:
            raise SeacError(f"the Dask cluster at {address} has no workers") from None
        ours = version("seac")
        if any(each != ours for each in client.run(version, "seac", on_error="return").values()):
            raise SeacError(f"install seac {ours} on every worker of the Dask cluster at {address}")
        with parallel_config(backend="dask"):
            yield None, _ClusterSignal()
