"""Carries out the panel's commands in a thread of their own, so that the screen stays alive."""

import time
from collections.abc import Callable
from queue import SimpleQueue

from seac.sim.errors import SeacError
from seac.sim.progress import current_progress, listening
from seac.tools.debug import Debugger, Interrupted, Reply, execute
from seac.tools.debug.frame import Frame

FRAME_SECONDS = 1 / 20
_PAPER_LINES = 60
_TIME_SHARE = 0.2  # of a run, at most, goes on frames: a board's are slow to fetch


class CommandWorker:
    """Only `work`'s thread touches the machine. A new command ends a run that is under way."""

    def __init__(self, debugger: Debugger, answer: Callable[[Reply | SeacError], object]) -> None:
        self._debugger = debugger
        self.frame = self._take_frame()
        self._answer = answer
        self._commands: SimpleQueue[str | None] = SimpleQueue()
        self._submitted = self._finished = 0
        self._latest = ""
        self._frame_due = 0.0

    @property
    def busy(self) -> bool:
        return self._finished < self._submitted

    @property
    def going(self) -> bool:
        """Whether the machine runs or is about to, with no later command on its way to stop it."""
        under_way = self.frame.running and self._commands.empty()
        return self.busy and (under_way or self._latest == "go")

    def submit(self, command: str) -> None:
        self._latest = command
        self._submitted += 1
        self._commands.put(command)

    def dismiss(self) -> None:
        self._commands.put(None)

    def work(self) -> None:
        for command in iter(self._commands.get, None):
            self._frame_due = time.monotonic() + FRAME_SECONDS
            outcome: Reply | SeacError
            try:
                with listening(self._show_progress):
                    outcome = execute(self._debugger, command)
            except Interrupted as cancelled:
                outcome = cancelled.reply
            except SeacError as error:
                outcome = error
            try:
                self.frame = self._take_frame()
            except SeacError as error:  # a board has gone away
                outcome = error
            self._answer(outcome)
            self._finished += 1

    def _take_frame(self, running: bool = False) -> Frame:
        return Frame.of(self._debugger, running=running, paper_lines=_PAPER_LINES)

    def _show_progress(self) -> None:
        if current_progress().note:
            return  # the engine is compiling, and a frame might have to wait for that very code
        started = time.monotonic()
        if started < self._frame_due:
            return  # so a quick step is never cut short by the next key
        self.frame = self._take_frame(running=True)
        now = time.monotonic()
        self._frame_due = now + max(FRAME_SECONDS, (now - started) / _TIME_SHARE)
        if not self._commands.empty():
            raise KeyboardInterrupt
