"""The process in which a Python entry plays. `PythonEntry` starts it, and asks for each move.

It is sent the file, and then `NEW_GAME` with the first turn, or the rival's last move. It answers
with a move, or with `FAULT` and a line of JSON, and then ends.
"""

import json
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterable
from types import FrameType, ModuleType
from typing import BinaryIO, NoReturn

from seac.tools.game.outside import OutsidePlayer, PlayerFunction, Turn, bad_move, is_move

READY, NEW_GAME, FAULT = b"R", b"G", b"!"
MOVES = (b"0", b"1")
MOVES_IN_LIMIT = 1000  # the time limit is for loading the file and this many moves
CLOCK_POLL = 0.2  # seconds


def out_of_time(limit: float, trial: int) -> str:
    return (
        f"it ran out of time in trial {trial:,}: "
        f"the limit is {limit:g} s for {MOVES_IN_LIMIT:,} moves"
    )


class _Entry:
    def __init__(self, name: str, source: bytes, time_limit: float, answers: BinaryIO) -> None:
        self._name, self._source, self._time_limit = name, source, time_limit
        self._answers = answers
        self._function: PlayerFunction | None = None
        self._trial = 1
        self._spent = 0.0
        self._started: float | None = None
        threading.Thread(target=self._keep_time, daemon=True).start()

    def __call__(self, turn: Turn) -> int:
        self._trial = turn.trial
        if turn.trial % MOVES_IN_LIMIT == 1:
            self._spent = 0
        self._started = started = time.monotonic()
        try:
            if turn.trial == 1 or self._function is None:
                self._function = self._load(turn)
            move = self._function(turn)
            if not is_move(move):
                self._fail(None, f"it {bad_move(move, turn.trial)}")
        except BaseException as error:
            self._fail_with(error)
        self._started = None
        self._spent += time.monotonic() - started
        if self._spent > self._time_limit:
            self._fail(None, out_of_time(self._time_limit, turn.trial))
        return int(move)

    def _load(self, turn: Turn) -> PlayerFunction:
        """Run the file afresh, so that no game leaves anything to the next."""
        module = sys.modules["entry"] = ModuleType("entry")
        module.__file__ = self._name
        seed = hash(turn.random.getstate()[1]) % (1 << 32)
        random.seed(seed)
        exec(compile(self._source, self._name, "exec"), vars(module))
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed)
        function: PlayerFunction | None = getattr(module, "player", None)
        if not callable(function):
            self._fail(1, "an entry needs a function player(turn), which returns 0 or 1")
        return function

    def _keep_time(self) -> None:
        while True:
            time.sleep(CLOCK_POLL)
            started = self._started
            if started and self._spent + time.monotonic() - started > self._time_limit:
                frame = sys._current_frames()[threading.main_thread().ident or 0]
                line = self._own_line(traceback.walk_stack(frame))
                self._fail(line, out_of_time(self._time_limit, self._trial))

    def _fail_with(self, error: BaseException) -> NoReturn:
        if isinstance(error, SyntaxError) and error.filename == self._name:
            self._fail(error.lineno, f"{type(error).__name__}: {error.msg}")
        line = self._own_line(reversed([*traceback.walk_tb(error.__traceback__)]))
        said = traceback.format_exception_only(error)[-1].strip()
        self._fail(line, f"it raised {said:.300} in trial {self._trial:,}")

    def _own_line(self, inmost_first: Iterable[tuple[FrameType, int]]) -> int | None:
        return next(
            (at for frame, at in inmost_first if frame.f_code.co_filename == self._name), None
        )

    def _fail(self, line: int | None, cause: str) -> NoReturn:
        """With no line, the fault is put at the head of the function."""
        line = line or getattr(getattr(self._function, "__code__", None), "co_firstlineno", 1)
        self._answers.write(FAULT + json.dumps(f"{self._name}:{line}: {cause}").encode() + b"\n")
        os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The entry's own input() and print() must not reach the pipes.
    with os.fdopen(os.dup(0), "rb") as questions, os.fdopen(os.dup(1), "wb", 0) as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        answers.write(READY)
        name, source, time_limit = pickle.load(questions)
        entry = _Entry(name, source, time_limit, answers)
        while question := questions.read(1):
            if question == NEW_GAME:
                player = OutsidePlayer(entry, pickle.load(questions))
            answers.write(MOVES[player.move(int(question == MOVES[1]))])


if __name__ == "__main__":
    main()
