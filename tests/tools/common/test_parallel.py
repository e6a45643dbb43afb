import itertools
import threading
import time

import pytest

from seac.sim.errors import SeacError
from seac.sim.progress import listening, tick
from seac.tools.common.parallel import derive_seed, generator_seed, run_jobs
from seac.tools.game import tournament


def test_derived_seeds_never_change():
    # The first six bytes of the SHA-256 of "(0, 'game', 0)". Users keep seeds to replay games.
    assert derive_seed(0, "game", 0) == 50367091524682


def test_generator_seeds_are_odd_distinct_and_fit():
    seeds = {generator_seed(seed, purpose) for seed in range(500) for purpose in "ab"}
    assert len(seeds) == 1000
    assert all(seed % 2 and seed < 1 << 42 for seed in seeds)


def test_results_come_in_order_even_when_jobs_end_out_of_order():
    second_done = threading.Event()

    def job(number):
        if number == 0:
            assert second_done.wait(10)
        second_done.set()
        return number

    assert list(run_jobs(job, range(20), workers=2)) == list(range(20))


@pytest.mark.parametrize("workers", [1, 2])
def test_results_stream_before_the_jobs_run_out(workers):
    results = run_jobs(abs, itertools.count(), workers=workers)
    assert list(itertools.islice(results, 5)) == [0, 1, 2, 3, 4]
    results.close()


@pytest.mark.parametrize("workers", [1, 3])
def test_the_first_failure_in_order_is_raised_after_the_results_before_it(workers):
    def job(number):
        if number >= 4:
            raise SeacError(f"job {number}")
        return number

    seen = []
    with pytest.raises(SeacError, match="job 4"):
        seen.extend(run_jobs(job, range(9), workers=workers))
    assert seen == [0, 1, 2, 3]


def test_closing_the_results_ends_the_jobs_that_still_run():
    started, ended = threading.Event(), threading.Event()

    def job(endless):
        if not endless:
            return started.wait(10)
        try:
            while True:
                started.set()
                tick()
                time.sleep(0.001)
        finally:
            ended.set()

    results = run_jobs(job, [False, True], workers=2)
    assert next(results)
    results.close()
    assert ended.wait(10)


def test_a_listener_can_cancel_while_no_job_has_ended():
    started, released = threading.Event(), threading.Event()

    def cancel():
        if started.is_set():
            raise KeyboardInterrupt

    with listening(cancel), pytest.raises(KeyboardInterrupt):
        next(run_jobs(lambda _: started.set() or released.wait(60), [0], workers=2))
    released.set()


@pytest.mark.parametrize("options", [{"workers": 0}, {"workers": 2, "cluster": "unused"}])
def test_bad_calls_are_refused_at_once(options):
    with pytest.raises(SeacError, match="workers"):
        run_jobs(abs, [], **options)


def test_a_dask_cluster_gives_the_same_standings():
    distributed = pytest.importorskip("distributed")
    options = {"sweep": {"time_constant": [2, 8]}, "games": 20}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = list(tournament(cluster=cluster.scheduler_address, **options))
    assert remote == list(tournament(workers=1, **options))


@pytest.mark.slow
@pytest.mark.parametrize("leaving", ["workers", "scheduler"])
def test_the_wait_ends_when_the_cluster_has_gone(monkeypatch, leaving):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        results = run_jobs(time.sleep, itertools.repeat(0.01), cluster=cluster.scheduler_address)
        next(results)
        monkeypatch.setattr("seac.tools.common.pools.CLUSTER_TIMEOUT", 0.5)
        cluster.scale(0) if leaving == "workers" else cluster.close()
        with pytest.raises(SeacError, match=r"has no workers|has gone"):
            list(results)
