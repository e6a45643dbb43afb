"""Holds users' routines to the rules during one game, and says what they did wrong."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from seac.sim.machine import Machine, Stop
from seac.sim.snapshot import Snapshot
from seac.sim.words import to_int
from seac.tools.game.confinement import ExitWatch
from seac.tools.game.faults import Diagnosis
from seac.tools.game.firmware import GameFirmware


class Referee:
    """`start` returns the state that the game can be replayed from."""

    def __init__(self, game: GameFirmware, machine: Machine, start: Callable[[], Snapshot]) -> None:
        self._game, self._machine, self._start = game, machine, start
        self._watch: ExitWatch | None = None
        if game.confinements and game.strict_fence is None:
            self._watch_exits(machine.next)

    @contextmanager
    def guarding(self) -> Iterator[None]:
        """Meanwhile a run stops with `Stop.FENCE` where a rule may have been broken."""
        machine, before = self._machine, self._machine.fence
        if self._game.confinements:
            machine.fence = self._game.loose_fence if self._watch else self._game.strict_fence
        try:
            with machine.observed_by(*filter(None, [self._watch])):
                yield
        finally:
            machine.fence = before

    def judge(self, stop: Stop) -> None:
        """Raise the fault behind an unexpected stop, unless the game may go on."""
        machine, diagnosis = self._machine, Diagnosis(self._game, self._machine, self._start)
        if stop != Stop.FENCE:
            raise diagnosis.of_stop(stop)
        # An engine that goes back to a breach has shown the watch orders beyond it.
        if self._watch and self._watch.wrong and self._watch.wrong.orders < machine.orders:
            raise diagnosis.of_exit(self._watch.wrong)
        if breach := self._game.loose_fence.breach(machine.next, machine.examine(machine.next)):
            raise diagnosis.of_breach(breach)
        for confinement in self._game.confinements.values():
            if self._watch is None and (name := confinement.routine_at(machine.next)):
                return self._watch_exits(confinement.routines[name][0])
        raise diagnosis.of_stop(stop)

    def _watch_exits(self, entry: int) -> None:
        symbols = self._game.assembly.symbols
        trial = to_int(self._machine.examine(symbols["tally.trials"]))
        confinements = self._game.confinements.values()
        self._watch = ExitWatch(confinements, symbols["tally.trial"], entry, trial)
