"""Where jobs run: threads of this process, or a Dask cluster."""

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import Any, Protocol, TypeVar

from seac.sim.errors import SeacError, require_extra
from seac.sim.progress import tick

T = TypeVar("T")

CLUSTER_TIMEOUT = 10.0  # seconds to wait for a scheduler, or for a worker
_CLUSTER_POLL = 0.5  # seconds between questions to the scheduler
_WAIT = 0.1  # seconds between ticks

_NOISY_LOGS = ("distributed.client", "tornado.application")  # with a traceback for each fault
_LOST_CONNECTION = (CancelledError, OSError, RuntimeError, AttributeError)  # as Dask may report it


class Flag(Protocol):
    def set(self) -> None: ...
    def is_set(self) -> bool: ...


class Pool:
    batch_seconds = 0.0  # how much work is worth sending at once
    batches_ahead = 64  # for each worker, so that the others stay busy behind one long job

    def __init__(self, executor: Executor, workers: int, cancelled: Flag) -> None:
        self._executor = executor
        self.workers = workers
        self.cancelled = cancelled  # which the jobs can see

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._executor.submit(function, *arguments)

    def result(self, future: Future[T]) -> T:
        """Wait for it, ticking meanwhile."""
        tick()
        while not (future.done() or wait([future], _WAIT).done):
            tick()
            self._check()
        return future.result()

    def close(self) -> None:
        """Cancel what is left."""
        self.cancelled.set()
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _check(self) -> None:
        """Raise if the wait would never end."""


def thread_pool(workers: int) -> Pool:
    return Pool(ThreadPoolExecutor(workers), workers, threading.Event())


class ClusterPool(Pool):
    batch_seconds = 0.5
    batches_ahead = 8

    def __init__(self, address: str) -> None:
        require_extra("cluster", "distributed")
        from distributed import Client

        self._address = address
        with ExitStack() as stack:
            for log in map(logging.getLogger, _NOISY_LOGS):
                stack.callback(log.setLevel, log.level)
                log.setLevel(logging.CRITICAL)
            try:
                self._client = Client(address, timeout=CLUSTER_TIMEOUT)
            except (OSError, ValueError) as error:
                raise SeacError(f"cannot reach a Dask scheduler at {address}: {error}") from error
            stack.callback(self._client.close)
            self._check()
            self._check_versions()
            threads = sum(self._client.nthreads().values())
            super().__init__(self._client.get_executor(pure=False), threads or 1, _ClusterFlag())
            self._cleanup = stack.pop_all()

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        if self._client.status != "running":
            raise self._gone()
        return super().submit(function, *arguments)

    def result(self, future: Future[T]) -> T:
        from distributed import KilledWorker

        try:
            return super().result(future)
        except KilledWorker:
            raise SeacError(
                f"a job killed workers of the Dask cluster at {self._address}"
            ) from None
        except _LOST_CONNECTION:
            self._check()  # if the cluster is well, the fault is the job's own
            raise

    def close(self) -> None:
        with self._cleanup, suppress(*_LOST_CONNECTION):
            if self._client.status == "running":
                self.cancelled.set()

    def _check(self) -> None:
        if self._client.status != "running":
            raise self._gone()
        try:
            self._client.wait_for_workers(1, timeout=CLUSTER_TIMEOUT)
        except TimeoutError:
            raise SeacError(f"the Dask cluster at {self._address} has no workers") from None
        except _LOST_CONNECTION:
            raise self._gone() from None

    def _check_versions(self) -> None:
        from importlib.metadata import version

        ours, theirs = version("seac"), self._client.run(version, "seac", on_error="return")
        if any(each != ours for each in theirs.values()):
            raise SeacError(
                f"install seac {ours} on every worker of the Dask cluster at {self._address}"
            )

    def _gone(self) -> SeacError:
        return SeacError(f"the Dask scheduler at {self._address} has gone")


class _ClusterFlag:
    """A flag that the scheduler keeps, asked about only now and then."""

    def __init__(self) -> None:
        self._name = f"seac-{os.urandom(16).hex()}"
        self._next_poll: float | None = None

    def set(self) -> None:
        import distributed

        distributed.Event(self._name).set()

    def is_set(self) -> bool:
        import distributed

        now = time.monotonic()
        due = self._next_poll is not None and now >= self._next_poll
        if due or self._next_poll is None:
            self._next_poll = now + _CLUSTER_POLL
        return due and bool(distributed.Event(self._name).is_set())
