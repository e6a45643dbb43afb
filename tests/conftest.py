import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# Shared by the workers and the commands that they start, and apart from the user's own cache.
os.environ["SEAC_CACHE_DIR"] = str(Path(__file__).parents[1] / "build" / "test-cache")

# A job in the background ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture
def seac(tmp_path):
    """Run the real command in the test's own folder. No call may end in a traceback."""

    def call(*arguments, stdin="", expect=0, **options):
        command = [Path(sys.executable).with_name("seac"), *map(str, arguments)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, text=True, cwd=tmp_path, **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == expect, done.stderr
        return done

    return call


@pytest.fixture(scope="session")
def specialized():
    """Make short `rtl` runs use the hinted code, as long ones do."""
    from seac.sim.engines.hdl.compiled import compiled_harness

    compiled_harness().design.specialize()
