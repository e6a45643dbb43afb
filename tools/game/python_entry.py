"""A .py file as a player. It runs in a process of its own, with the user's rights."""

import json
import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from pathlib import Path

from seac.sim.errors import SeacError
from seac.tools.game import entry_process as protocol
from seac.tools.game.outside import Turn

DEFAULT_TIME_LIMIT = 5.0  # seconds, for each `entry_process.MOVES_IN_LIMIT` moves
MAX_ENTRY_BYTES = 1 << 20

_GRACE = 1.0  # seconds in which a process that is out of time may say where it is
_LONGEST_MESSAGE = 4096


def read_entry(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            source = file.read(MAX_ENTRY_BYTES + 1)
    except OSError as error:
        raise SeacError(f"{path}: cannot read it: {error.strerror}") from error
    if len(source) > MAX_ENTRY_BYTES:
        raise SeacError(f"{path}:1: the file is longer than the limit of {MAX_ENTRY_BYTES:,} bytes")
    if b"\0" in source:
        raise SeacError(f"{path}:1: this is a binary or UTF-16 file; save it as UTF-8 text")
    return source


class PythonEntry:
    """Stands in for the function `player` in a file. Its faults are raised as `SeacError`.

    What it prints goes to standard error, unless it is `quiet`.
    """

    def __init__(
        self, path: str, time_limit: float = DEFAULT_TIME_LIMIT, quiet: bool = False
    ) -> None:
        self.__name__ = path
        self._source = read_entry(Path(path))
        self._time_limit, self._quiet = time_limit, quiet
        self._process: _Process | None = None

    def __call__(self, turn: Turn) -> int:
        if turn.trial > 1:
            question = protocol.MOVES[turn.theirs[-1]]
        else:
            question = protocol.NEW_GAME + pickle.dumps(turn)
        if self._process is None:
            self._process = _Process(self._time_limit + _GRACE, self._quiet)
            self._close = weakref.finalize(self, self._process.close)
            question = pickle.dumps((self.__name__, self._source, self._time_limit)) + question
        answer = self._process.ask(question)
        if answer in protocol.MOVES:
            return protocol.MOVES.index(answer)
        try:
            raise SeacError(self._fault(self._process, answer, turn.trial))
        finally:
            self.close()

    def close(self) -> None:
        """End its process. Another starts if it plays again."""
        if self._process is not None:
            self._close()
            self._process = None

    def _fault(self, process: "_Process", answer: bytes, trial: int) -> str:
        if answer == protocol.FAULT:
            with suppress(ValueError):
                return str(json.loads(process.read_line()))
        # It could not say where it was, so the fault is put at the head of the function.
        line = self._source[: max(self._source.find(b"def player"), 0)].count(b"\n") + 1
        if process.killed:
            return f"{self.__name__}:{line}: {protocol.out_of_time(self._time_limit, trial)}"
        return f"{self.__name__}:{line}: its process ended in trial {trial:,}"


class _Process:
    """A process that is killed if it takes longer than `patience` seconds over an answer."""

    def __init__(self, patience: float, quiet: bool) -> None:
        self.killed = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", protocol.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # so that a set has the same order each time
            start_new_session=True,  # Ctrl-C is ours, and no fault of the entry's
        )
        assert self._process.stdin and self._process.stdout
        self._questions, self._answers = self._process.stdin, self._process.stdout
        self._asked_at: float | None = None
        self._closed = threading.Event()
        if self._answers.read(1) != protocol.READY:
            self.close()
            raise RuntimeError(f"{sys.executable} could not start a process for a Python entry")
        threading.Thread(target=self._keep_time, args=(patience,), daemon=True).start()

    def ask(self, question: bytes) -> bytes:
        self._asked_at = time.monotonic()
        try:
            self._questions.write(question)
            self._questions.flush()
        except OSError:
            pass  # it has ended, and may have said why
        answer = self._answers.read(1)
        self._asked_at = None
        return answer

    def read_line(self) -> bytes:
        return self._answers.readline(_LONGEST_MESSAGE)

    def close(self) -> None:
        self._closed.set()
        self._process.kill()
        with suppress(OSError), self._process:
            pass

    def _keep_time(self, patience: float) -> None:
        while not self._closed.wait(protocol.CLOCK_POLL):
            if (asked_at := self._asked_at) and time.monotonic() - asked_at > patience:
                self.killed = True
                self._process.kill()
