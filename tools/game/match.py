"""One game in progress: runs the machine, answers for outside players and reads the result."""

from array import array
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from seac.hdl.isa import Unit
from seac.sim.errors import SeacError
from seac.sim.machine import NO_LIMIT, Machine, Stop
from seac.sim.progress import Progress, describing, tick
from seac.sim.snapshot import Snapshot
from seac.sim.words import from_int, to_float, to_int
from seac.tools.common.ranges import check_whole
from seac.tools.game import faults
from seac.tools.game.firmware import GameFirmware
from seac.tools.game.outside import LeaveGame
from seac.tools.game.python_entry import PythonEntry
from seac.tools.game.referee import Referee
from seac.tools.game.result import RECORD_TRIALS, Ending, Result, Score
from seac.tools.game.seats import ANIMAL, OPPONENT, deal_seats, seat_outsider
from seac.tools.game.settings import MAX_TRIALS, is_python_file
from seac.tools.game.trial import Trial, odds_of_one

RunHook = Callable[..., Stop]

_FULL_RECORD_SHIFT = 2 * RECORD_TRIALS + 1  # leaves only the leading 1 of a full record
_FEWEST_ORDERS = 8  # in a trial: the tally's own


class Match:
    """A game that goes on only when asked to. `Game.start` makes one."""

    def __init__(
        self,
        game: GameFirmware,
        seed: int,
        machine: Machine,
        *,
        record: bool = False,
        conditioning_every: int | None = None,
        run: RunHook | None = None,
    ) -> None:
        self.game, self.seed, self.machine = game, seed, machine
        self.ending: Ending | None = None
        self._symbols = game.assembly.symbols
        self._run_hook: RunHook = run or type(machine).run
        self._record = array("q") if record else None
        self._every = conditioning_every
        self._history: dict[int, array[float]] = {}
        self._deadline, self._trial_at_deadline = faults.TRIAL_CYCLES, -1
        self._asking = False
        self._seats = deal_seats(seed)
        self._pairs = self._seats[ANIMAL].pairs_past  # the histories that the animal sees
        self._persons_moves = self._seats[ANIMAL].rival_past
        self._outsiders = {  # by the order that asks for their move
            self._symbols[f"{scope}.ask"]: seat_outsider(
                player if callable(player) else PythonEntry(str(player)), self._seats, scope
            )
            for scope, player in game.settings.players.items()
            if callable(player) or is_python_file(player)
        }
        self._fed = bytearray()  # outsiders' moves, if a routine's fault may need a replay
        machine.load(self._start())
        self._referee = Referee(game, machine, self._start)

    @property
    def over(self) -> bool:
        return self.ending is not None

    @property
    def waiting(self) -> bool:
        """Whether the animal has chosen, and the machine waits for a person's move."""
        return self._asking and not self.over

    @property
    def score(self) -> Score:
        return Score(self._read("animal_score"), self._read("opponent_score"))

    @property
    def conditioning(self) -> tuple[float, ...]:
        """The learner's numbers as they stand."""
        table = self.game.conditioning
        return tuple(map(to_float, self.machine.memory()[table.start : table.stop]))

    def advance(self, *, trials: int | None = None, cycles: int | None = None) -> None:
        """Play on until the game is over, or waits for a person, or has gone this much further.

        `trials` stops between two trials, and `cycles` at the end of an order.
        """
        last_trial = last_cycle = NO_LIMIT
        if trials is not None:
            last_trial = sum(self.score) + check_whole("trials", trials, 1, MAX_TRIALS)
        if cycles is not None:
            last_cycle = self.machine.cycles + check_whole("cycles", cycles, 1, NO_LIMIT)
        try:
            with describing(self._progress):
                while self._advance(last_trial, last_cycle) == Stop.FENCE:
                    self._referee.judge(Stop.FENCE)
        except LeaveGame:
            self.ending = "left"
        except faults.Fault:
            self.ending = "crashed"
            if self.machine.tubes is None:
                raise

    def move(self, move: int) -> Trial:
        """Play a person's move, and go on until the next is wanted."""
        if not self.game.settings.human:
            raise SeacError("only a game against the opponent human takes moves")
        move = check_whole("a move", move, 0, 1)
        self.advance()
        if self.over:
            raise SeacError("the game is over")
        animal = to_int(self.machine.examine(self._symbols["animal.move"]))
        view, before = self.game.settings.view, self.conditioning
        stimulus = (self._pairs if view.pairs else self._persons_moves) % view.count
        self._pairs = (self._pairs << 2 | move << 1 | animal) % view.count
        self._persons_moves = (self._persons_moves << 1 | move) % view.count
        self._feed(move)
        self._asking = False
        self.advance()
        trial = Trial(sum(self.score), move, animal, self.score)
        if not self.game.by_stimulus:
            return trial
        return trial._replace(
            stimulus=stimulus,
            odds=odds_of_one(self.game.settings.learner, before[stimulus]),
            before=before[stimulus],
            after=self.conditioning[stimulus],
        )

    def leave(self) -> Result:
        """End the game here."""
        return self._stop("left")

    def interrupt(self) -> Result:
        """End the game after Ctrl-C."""
        return self._stop("interrupted")

    def result(self) -> Result:
        """How the game went, once it is over."""
        if self.ending is None:
            raise SeacError("the game is not over: advance it to its end, or leave it")
        machine, score = self.machine, self.score
        result = Result(
            self.seed,
            self.ending,
            *score,
            self._read("last_lost"),
            machine.cycles,
            machine.orders,
            self.conditioning,
        )
        if self._every:
            history = self._history | {result.trials: array("d", result.conditioning)}
            result = replace(result, history=history)
        if self._record is None:
            return result
        self._collect_printouts()
        rest = sum(score) - RECORD_TRIALS * len(self._record)  # still in the machine
        if not 0 <= rest <= RECORD_TRIALS:
            raise faults.spoiled_record(self.game)
        last = [abs(self._read("record")) << 2 * (RECORD_TRIALS - rest)] if rest else []
        return replace(result, record=self._record + array("q", last))

    def _start(self) -> Snapshot:
        memory, start = self.game.memory(self._seats), self.game.assembly.image.start
        return Snapshot(memory, start, tape=[*map(from_int, self._fed)], model=self.machine.model)

    def _feed(self, move: int) -> None:
        self.machine.feed([from_int(move)])
        if self.game.confinements:
            self._fed.append(move)

    def _stop(self, ending: Ending) -> Result:
        if not self.over:
            self.ending = ending
            # Finishing the present trial makes the scores, the record and the numbers agree.
            if self.machine.next != (between_trials := self._symbols["tally.trial"]):
                deadline = self.machine.cycles + faults.TRIAL_CYCLES
                with self._referee.guarding():
                    self._run(max_cycles=deadline, breakpoints=[between_trials])
        return self.result()

    def _advance(self, last_trial: int, last_cycle: int) -> Stop | None:
        """Returns `Stop.FENCE` if the referee must look before the game goes on."""
        machine = self.machine
        with self._referee.guarding():
            while not (self.over or self._asking or machine.cycles >= last_cycle):
                tick()
                pause = (
                    min(last_trial, self._every * (len(self._history) + 1))
                    if self._every
                    else last_trial
                )
                limits = {} if pause == NO_LIMIT else self._limits_before(pause)
                cycles = min(self._deadline, last_cycle)
                stop = self._run(max_cycles=cycles, **limits)
                if stop == Stop.LIMIT and machine.cycles >= cycles:
                    # The HDL may have paused with a word half stored.
                    stop = self._run(**limits | {"max_orders": machine.orders + 1})
                if stop == Stop.FENCE:
                    return stop
                self._deal_with(stop)
                if stop == Stop.BREAKPOINT and (played := sum(self.score)):
                    if self._every and played % self._every == 0:
                        self._history[played] = array("d", self.conditioning)
                    if played >= last_trial:
                        break
        return None

    def _limits_before(self, last_trial: int) -> dict[str, Any]:
        """Run freely while that trial surely cannot be reached, and then a trial at a time."""
        played, orders = sum(self.score), self.machine.orders
        safe = (last_trial - played - 1) * _FEWEST_ORDERS
        if safe > orders // (played + 1):
            return {"max_orders": orders + safe}
        return {"breakpoints": [self._symbols["tally.trial"]]}

    def _deal_with(self, stop: Stop) -> None:
        machine, settings = self.machine, self.game.settings
        if stop == Stop.INPUT and machine.next in self._outsiders:
            rival = to_int(machine.output[-1].word)
            self._feed(self._outsiders[machine.next].move(rival))
        elif stop == Stop.INPUT and settings.human and machine.next == self._ask:
            self._asking = True
        elif stop == Stop.HALT and machine.next == self._symbols["printing.over"]:
            animal, opponent = self.score
            if self._read("trials") != animal + opponent:
                raise faults.broken_ring(self.game)
            self.ending = "lead" if abs(animal - opponent) == settings.stopping_lead else "trials"
        elif stop not in (Stop.LIMIT, Stop.BREAKPOINT):
            self._referee.judge(stop)
        elif machine.cycles >= self._deadline:
            self._renew_deadline()

    @property
    def _ask(self) -> int:
        return self._symbols[f"{OPPONENT}.ask"]

    def _renew_deadline(self) -> None:
        trial = self._read("trials")
        if trial == self._trial_at_deadline:
            self._referee.judge(Stop.LIMIT)
        if abs(trial - sum(self.score)) > 1:
            raise faults.broken_ring(self.game)
        # The word printed for an outside player must wait there until its move is asked for.
        self._collect_printouts(leave=1)
        self._deadline, self._trial_at_deadline = self.machine.cycles + faults.TRIAL_CYCLES, trial

    def _run(self, **limits: object) -> Stop:
        return self._run_hook(self.machine, **limits)

    def _progress(self) -> Progress:
        animal, opponent = self.score
        lead, trials = self.game.settings.stopping_lead, self.game.settings.trials
        shares = (
            abs(animal - opponent) / (lead or NO_LIMIT),
            (animal + opponent) / (trials or NO_LIMIT),
        )
        return Progress(f"{animal:,} to {opponent:,}", max(shares), 1)

    def _read(self, label: str) -> int:
        return to_int(self.machine.examine(self._symbols[f"tally.{label}"]))

    def _collect_printouts(self, leave: int = 0) -> None:
        if self._record is None and not self._outsiders:
            self.machine.drop_output()
            return
        printed = self.machine.output
        taken = slice(max(len(printed) - leave, 0))
        if self._record is not None:
            records = [
                word >> 1
                for unit, word in printed[taken]
                if word >> _FULL_RECORD_SHIFT == 1 and word & 1 and unit == Unit.WIRE
            ]
            self._record += array("q", records)  # no call follows, so Ctrl-C cannot part these two
        del printed[taken]
