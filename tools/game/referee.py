"""Watches over a game: runs the machine, answers for outside players and reads the result."""

from array import array
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from seac.hdl.isa import Unit
from seac.sim.machine import Machine, Stop
from seac.sim.words import from_int, to_float, to_int
from seac.tools.common.parallel import check_cancelled
from seac.tools.game import faults
from seac.tools.game.outside import LeaveGame, OutsidePlayer
from seac.tools.game.result import RECORD_TRIALS, Ending, Result, Score

if TYPE_CHECKING:
    from seac.tools.game.game import Game

RunHook = Callable[..., Stop]

_FULL_RECORD_SHIFT = 2 * RECORD_TRIALS + 1  # leaves only the leading 1 of a full record


class GameInterrupted(KeyboardInterrupt):
    """Ctrl-C during a game. `result` is the game so far."""

    def __init__(self, result: Result) -> None:
        super().__init__(f"stopped at {result.animal:,} to {result.opponent:,}")
        self.result = result


class Referee:
    """For one game, on a machine that has it loaded."""

    def __init__(
        self,
        game: "Game",
        machine: Machine,
        outsiders: Mapping[int, OutsidePlayer],
        run: RunHook | None,
        record: bool,
        progress: Callable[[Score], None] | None,
    ) -> None:
        self._game = game
        self._symbols = game.assembly.symbols
        self._machine = machine
        self._outsiders = outsiders
        self._run_hook: RunHook = run or type(machine).run
        self._record = array("q") if record else None
        self._progress = progress

    def play(self, seed: int) -> Result:
        try:
            return self._result(seed, self._play_to_end())
        except LeaveGame:
            return self._result(seed, "left")
        except faults.Fault:
            if self._machine.tubes is None:
                raise
            return self._result(seed, "crashed")
        except KeyboardInterrupt:
            # Finishing the trial in hand makes the scores, the record and the numbers agree.
            deadline = self._machine.cycles + faults.TRIAL_CYCLES
            self._run(max_cycles=deadline, breakpoints=[self._symbols["tally.trial"]])
            raise GameInterrupted(self._result(seed, "interrupted")) from None

    def _play_to_end(self) -> Ending:
        machine = self._machine
        deadline, trial = faults.TRIAL_CYCLES, -1
        while True:
            stop = self._run(max_cycles=deadline)
            if stop == Stop.LIMIT:  # the HDL may have paused with a word half stored
                stop = self._run(max_orders=machine.orders + 1)
            if stop == Stop.INPUT and machine.next in self._outsiders:
                rival = to_int(machine.output[-1].word)
                machine.feed([from_int(self._outsiders[machine.next].move(rival))])
                continue
            trial, before = self._read("trials"), trial
            score = self._score()
            if stop == Stop.HALT and machine.next == self._symbols["printing.over"]:
                if trial != sum(score):
                    raise faults.broken_ring(self._game)
                lead = abs(score.animal - score.opponent)
                return "lead" if lead == self._game.settings.stopping_lead else "trials"
            if stop != Stop.LIMIT or trial == before:
                raise faults.explain_stop(self._game, machine, stop, trial)
            if abs(trial - sum(score)) > 1:
                raise faults.broken_ring(self._game)
            # The word printed for an outside player must wait there until its move is asked for.
            self._collect_printouts(leave=1)
            deadline = machine.cycles + faults.TRIAL_CYCLES

    def _run(self, **limits: object) -> Stop:
        self._report()
        return self._run_hook(self._machine, progress=self._report, **limits)

    def _report(self) -> None:
        check_cancelled()
        if self._progress is not None:
            self._progress(self._score())

    def _read(self, label: str) -> int:
        return to_int(self._machine.examine(self._symbols[f"tally.{label}"]))

    def _score(self) -> Score:
        return Score(self._read("animal_score"), self._read("opponent_score"))

    def _collect_printouts(self, leave: int = 0) -> None:
        printed = self._machine.output
        taken = slice(max(len(printed) - leave, 0))
        if self._record is not None:
            records = [
                word >> 1
                for unit, word in printed[taken]
                if word >> _FULL_RECORD_SHIFT == 1 and word & 1 and unit == Unit.WIRE
            ]
            self._record += array("q", records)  # no call follows, so Ctrl-C cannot part these two
        del printed[taken]

    def _result(self, seed: int, ending: Ending) -> Result:
        machine, score = self._machine, self._score()
        self._collect_printouts()
        record = None
        if self._record is not None:
            rest = sum(score) - RECORD_TRIALS * len(self._record)  # still in the machine
            if not 0 <= rest <= RECORD_TRIALS:
                raise faults.spoiled_record(self._game)
            last = [abs(self._read("record")) << 2 * (RECORD_TRIALS - rest)] if rest else []
            record = self._record + array("q", last)
        table = self._game.conditioning
        numbers = tuple(map(to_float, machine.memory()[table.start : table.stop]))
        last_lost = self._read("last_lost")
        return Result(
            seed, ending, *score, last_lost, machine.cycles, machine.orders, numbers, record
        )
