"""States to go back to. The machine is determinate, so any moment can be run to from one before."""

import time
from array import array
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from seac.sim.machine import Machine
from seac.sim.snapshot import Snapshot

_LEAST_SECONDS_APART = 0.1
_TIME_SHARE = 0.05  # of a run, at most, goes on taking them: a board's are slow to fetch
_THIN_AT = 200
_MOST = 2000


class Checkpoint(NamedTuple):
    state: Snapshot  # without its tape, which they all share
    words_read: int
    words_printed: int
    edited: bool  # by hand, so that no run from an earlier one leads here


class History:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._tape = array("q", machine.snapshot().tape)  # every word, read or not
        self._checkpoints: list[Checkpoint] = []
        self._edited = True
        self._due = 0.0

    def feed(self, words: list[int]) -> None:
        """The words stay on the tape when the machine goes back."""
        self._machine.feed(words)
        self._tape.extend(words)

    def mark_edited(self) -> None:
        self._edited = True

    def note(self, words_printed: int) -> None:
        """Take a checkpoint if one is due. Call it before the machine moves, and often after."""
        started = time.monotonic()
        if not self._edited and started < self._due:
            return
        state = self._machine.snapshot(tape=False)
        words_read = len(self._tape) - self._machine.words_unread
        state = replace(state, memory=array("q", state.memory))
        self._checkpoints.append(Checkpoint(state, words_read, words_printed, self._edited))
        self._edited = False
        self._thin()
        now = time.monotonic()
        self._due = now + max(_LEAST_SECONDS_APART, (now - started) / _TIME_SHARE)

    def rewind(self, early_enough: Callable[[Snapshot], bool]) -> Checkpoint:
        """Put the machine at the last checkpoint that is early enough, or else at the first."""
        while len(self._checkpoints) > 1 and not early_enough(self._checkpoints[-1].state):
            self._checkpoints.pop()
        checkpoint = self._checkpoints[-1]
        self._machine.load(replace(checkpoint.state, tape=self._tape[checkpoint.words_read :]))
        return checkpoint

    def _thin(self) -> None:
        """The further back, the further apart, so that a short step back is always quick."""
        checkpoints = self._checkpoints
        spare = [index for index, each in enumerate(checkpoints) if index and not each.edited]
        if len(spare) > _THIN_AT:
            for index in reversed(spare[: _THIN_AT // 2 : 2]):
                del checkpoints[index]
        del checkpoints[:-_MOST]
