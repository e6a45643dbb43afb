"""The timer that the benchmarks share, and release 0.1.0 to compare with."""

import os
import subprocess
import sys
import time
from pathlib import Path

PROJECT = Path(__file__).parents[2]
SEAC = [sys.executable, "-c", "from seac.tools.cli.main import main; main()"]
RELEASE_COMMIT = "a4de9d3"
REPEATS = 3
REPEAT_UNDER_SECONDS = 10


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def best_seconds(*works):
    """For each, the best of three by the wall clock. They take turns; long ones run only once."""
    best = [seconds(work) for work in works]
    for _ in range(REPEATS - 1 if min(best) < REPEAT_UNDER_SECONDS else 0):
        best = [min(before, seconds(work)) for before, work in zip(best, works, strict=True)]
    return best


class Process:
    """A command to time, with compiled Python kept as it is for users."""

    def __init__(self, words, **variables):
        self._words = words
        self._environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables
        self.megabytes = 0

    def __call__(self):
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(self._words, env=self._environment, **streams) as child:
            complaint = child.stderr.read()
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, (self._words, complaint)
        self.megabytes = usage.ru_maxrss / 1024


def release_path():
    """A PYTHONPATH under which `seac` is release 0.1.0, taken from git."""
    folder = PROJECT / "build" / "release-0.1.0"
    if not (folder / "joblib").exists():  # the one library of that release's that we have dropped
        (folder / "seac").mkdir(parents=True, exist_ok=True)
        archive = ["git", "archive", RELEASE_COMMIT, "firmware", "hdl", "sim", "tools"]
        files = subprocess.check_output(archive, cwd=PROJECT)
        subprocess.run(["tar", "-x", "-C", folder / "seac"], input=files, check=True)
        install = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--target",
            folder,
            "joblib==1.6.0",
        ]
        subprocess.run(install, check=True)
    return str(folder)
