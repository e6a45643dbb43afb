"""Where jobs run: threads of this process, or a Dask cluster."""

import os
import threading
import time
from collections.abc import Callable
from typing import Any, Protocol

from seac.sim.errors import SeacError, require_extra

CLUSTER_TIMEOUT = 10.0  # seconds to wait for a scheduler, or for a worker
_CLUSTER_POLL = 0.5  # seconds between questions to the scheduler
_WAIT = 0.1  # seconds


class Flag(Protocol):
    def set(self) -> None: ...
    def is_set(self) -> bool: ...


class Pool(Protocol):
    workers: int
    batch_seconds: float  # how much work is worth sending at once
    cancelled: Flag  # that the jobs can see

    def submit(self, function: Callable[..., object], *arguments: object) -> Any:
        """Start a call, and return its future."""

    def wait(self, future: Any) -> bool:
        """Wait for a moment at most, and return whether it is done."""

    def close(self) -> None:
        """Cancel what is left."""


class ThreadPool:
    batch_seconds = 0.0

    def __init__(self, workers: int) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self.workers = workers
        self.cancelled: Flag = threading.Event()
        self._executor = ThreadPoolExecutor(workers)

    def submit(self, function: Callable[..., object], *arguments: object) -> Any:
        return self._executor.submit(function, *arguments)

    def wait(self, future: Any) -> bool:
        from concurrent.futures import wait

        return bool(wait([future], _WAIT).done)

    def close(self) -> None:
        self.cancelled.set()
        self._executor.shutdown(wait=False, cancel_futures=True)


class ClusterPool:
    batch_seconds = 0.2

    def __init__(self, address: str) -> None:
        require_extra("cluster", "distributed")
        from distributed import Client

        self._address = address
        self.cancelled: Flag = _ClusterFlag()
        try:
            self._client = Client(address, timeout=CLUSTER_TIMEOUT)
        except (OSError, ValueError) as error:
            raise SeacError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            self._check_workers()
            self._check_versions()
            self.workers = sum(self._client.nthreads().values()) or 1
        except BaseException:
            self._client.close()
            raise

    def submit(self, function: Callable[..., object], *arguments: object) -> Any:
        return self._client.submit(function, *arguments, pure=False)

    def wait(self, future: Any) -> bool:
        from concurrent.futures import CancelledError

        import distributed

        try:
            distributed.wait(future, _CLUSTER_POLL)
        except TimeoutError:
            self._check_workers()
            return False
        except (CancelledError, OSError, RuntimeError):
            raise self._gone() from None
        if future.status == "error" and isinstance(future.exception(), distributed.KilledWorker):
            raise SeacError(f"a job killed the workers of the Dask cluster at {self._address}")
        return True

    def close(self) -> None:
        try:
            if self._client.status == "running":
                self.cancelled.set()
        finally:
            self._client.close()

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CLUSTER_TIMEOUT)
        except TimeoutError:
            raise SeacError(f"the Dask cluster at {self._address} has no workers") from None
        except (OSError, RuntimeError, AttributeError):  # by how far Dask has closed the client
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
