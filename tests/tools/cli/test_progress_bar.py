import io
import sys
import time

from seac.sim.progress import Progress, describing, tick
from seac.tools.cli.common import progress_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_bar_shows_what_the_work_says_of_itself(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    deadline = time.monotonic() + 60
    with progress_bar("Counting"), describing(lambda: Progress("[b] of 9", 2, 9)):
        tick()
        while "[b] of 9" not in screen.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
    assert "Counting" in screen.getvalue()
    assert "[b] of 9" in screen.getvalue()


def test_quick_work_draws_nothing(monkeypatch):
    monkeypatch.setattr("seac.tools.cli.common._BAR_DELAY", 600)
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    with progress_bar("Counting"):
        tick()
    assert screen.getvalue() == ""
