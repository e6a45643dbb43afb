"""A machine under an operator's hand: it steps, runs, goes back, and stops where it is told."""

from collections import deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from enum import StrEnum
from typing import Self

from seac.hdl.isa import MINOR_CYCLE
from seac.hdl.tube_model import TubeModel
from seac.sim.engines import Engine, create_machine
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.errors import SeacError
from seac.sim.machine import NO_LIMIT, Machine, Printed, Stop
from seac.sim.snapshot import Snapshot
from seac.sim.words import to_int
from seac.tools.asm import Assembly
from seac.tools.asm.addresses import find_address
from seac.tools.common.ranges import check_whole
from seac.tools.debug.history import History
from seac.tools.debug.pace import Pace
from seac.tools.debug.view import ProgramView
from seac.tools.programs import AnyProgram, as_program
from seac.tools.waveform.trigger import Scout, trial_trigger

PAPER_WORDS = 100_000  # the latest that are kept
MAX_SPEED = 1e9
_LONGEST_COMPUTING_ORDER = 80 * MINOR_CYCLE


class Stride(StrEnum):
    ORDER = "order"
    MINOR_CYCLE = "minor cycle"
    PULSE = "pulse"


class _Paused(Exception):
    pass


class _NewSpeed(Exception):
    pass


class Debugger:
    """Change the machine only through this, or going back will not know of the change.

    A place is an address, a label, `label+offset` or `file:line`. A move gives its `Stop`.
    """

    def __init__(self, machine: Machine, assembly: Assembly | None = None) -> None:
        self.machine = machine
        self.assembly = assembly
        self.view = ProgramView(assembly)
        self.breakpoints: set[int] = set()
        self.watchpoints: set[int] = set()
        self.paper: deque[Printed] = deque(maxlen=PAPER_WORDS)
        self.words_printed = 0
        self.stop: Stop | None = None  # what ended the last move forward
        # Called many times a second during a move. If it gives True, the move ends as at a limit.
        self.pause_wanted: Callable[[], bool] = lambda: False
        self._paused = False  # whether that ended the last move
        self._speed: float | None = None
        self._history = History(machine)

    def __repr__(self) -> str:
        return f"<Debugger at address {self.machine.next}, after {self.machine.orders:,} orders>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.machine.close()

    @property
    def speed(self) -> float | None:
        """That of `go`, as a multiple of SEAC's. None is flat out."""
        return self._speed

    @speed.setter
    def speed(self, speed: float | None) -> None:
        if speed is not None and not 0 < speed <= MAX_SPEED:
            raise SeacError(f"a speed must be above 0 and at most {MAX_SPEED:,.0f}, not {speed}")
        self._speed = speed

    def address(self, place: str | int) -> int:
        return find_address(place, self.assembly)

    def examine(self, place: str | int) -> int:
        return self.machine.examine(self.address(place))

    def deposit(self, place: str | int, word: int) -> None:
        self.machine.deposit(self.address(place), word)
        self._history.mark_edited()

    def jump(self, place: str | int) -> None:
        self.machine.jump(self.address(place))
        self._history.mark_edited()
        self.stop = None

    def feed(self, words: Iterable[int]) -> None:
        """Add words to the end of the tape."""
        self._history.feed(list(words))

    def load(self, state: Snapshot) -> None:
        """Take up a saved state. The labels and breakpoints stay; the history begins again."""
        self.machine.load(state)
        self._history = History(self.machine)
        self.paper.clear()
        self.words_printed, self.stop = 0, None

    def step(self, count: int = 1, stride: Stride = Stride.ORDER) -> Stop:
        """Go to the end of the order, minor cycle or pulse in hand, `count` times."""
        size = self._pulses_in(stride, count)
        if size is None:
            return self._move(self.machine.orders + count, NO_LIMIT)
        return self._move(NO_LIMIT, (self.machine.cycles // size + count) * size)

    def go(self, until: str | int | None = None) -> Stop:
        """Run at `speed` until something stops the machine, or control comes to `until`."""
        also = [] if until is None else [self.address(until)]
        return self._move(NO_LIMIT, NO_LIMIT, also, paced=True)

    def back(self, count: int = 1, stride: Stride = Stride.ORDER) -> None:
        """Undo `step`, as far as the start. What was deposited after that moment is undone too."""
        machine, size = self.machine, self._pulses_in(stride, count)
        if size is None:
            orders = machine.orders - count + _inside_order(machine.snapshot())
            self._rewind(lambda state: state.orders + _inside_order(state) <= orders)
            self._replay(orders, NO_LIMIT)
        else:
            cycles = (machine.cycles - 1) // size * size - (count - 1) * size
            self._rewind(lambda state: state.cycles <= cycles)
            self._replay(NO_LIMIT, cycles)

    def go_to_trial(self, trial: int) -> Stop:
        """Go forward or back to the start of a game's trial, flat out and past any breakpoint."""
        machine, trigger = self.machine, trial_trigger(self.assembly, trial)
        counter = self.address("tally.trials")
        check_whole("the trial", trial, 1, NO_LIMIT - 1)

        def before_it(state: Snapshot) -> bool:
            counting = _inside_order(state) and state.next == trigger.address
            return to_int(state.memory[counter]) < trial and not counting

        if not before_it(machine.snapshot()):
            self._rewind(before_it)
        to_come = trial - to_int(machine.examine(counter))
        if to_come < 1:
            raise SeacError(f"the history begins after trial {trial:,}")
        scout, stop = Scout(replace(trigger, occurrence=to_come)), Stop.LIMIT
        while stop == Stop.LIMIT and (orders := scout.orders_before(machine)) > machine.orders:
            stop = self._move(orders, NO_LIMIT, marked=False)
            if self._paused:
                break
        return stop

    def _pulses_in(self, stride: Stride, count: int) -> int | None:
        check_whole("the count", count, 1, NO_LIMIT - 1)
        if Stride(stride) == Stride.ORDER:
            return None
        if not isinstance(self.machine, HdlMachine):
            raise SeacError(f"this engine stops only between orders: a {stride} needs --engine rtl")
        return MINOR_CYCLE if stride == Stride.MINOR_CYCLE else 1

    def _rewind(self, early_enough: Callable[[Snapshot], bool]) -> None:
        self._history.note(self.words_printed)
        printed = self._history.rewind(early_enough).words_printed
        for _ in range(min(self.words_printed - printed, len(self.paper))):
            self.paper.pop()
        self.words_printed, self.stop = printed, None

    def _replay(self, orders: int, cycles: int) -> None:
        """The machine has been this way before, and was started again after each stop."""
        stop = None
        while stop not in (Stop.LIMIT, Stop.INPUT):
            stop = self._move(max(orders, 0), max(cycles, 0), marked=False, pausable=False)
        self.stop = None

    def _move(
        self,
        orders: int,
        cycles: int,
        also_break: Collection[int] = (),
        *,
        paced: bool = False,
        marked: bool = True,
        pausable: bool = True,
    ) -> Stop:
        machine = self.machine

        def run(orders: int, cycles: int, progress: Callable[[], None] | None) -> Stop:
            return machine.run(
                max_orders=orders,
                max_cycles=cycles,
                breakpoints=self.breakpoints.union(also_break) if marked else (),
                watchpoints=self.watchpoints if marked else (),
                progress=progress,
            )

        def progress() -> None:
            self._collect()
            if pausable and self.pause_wanted():
                raise _Paused
            if paced and self._speed != speed:
                raise _NewSpeed

        self._history.note(self.words_printed)
        self.stop, self._paused, stop = None, False, Stop.LIMIT
        speed, pace = self._speed if paced else None, Pace(machine.cycles)
        try:
            while stop == Stop.LIMIT and machine.orders < orders and machine.cycles < cycles:
                try:
                    due = cycles if speed is None else pace.next_limit(machine.cycles, speed)
                    if (stop := run(orders, due, progress)) == Stop.LIMIT:
                        progress()
                except _NewSpeed:
                    speed, pace = self._speed, Pace(machine.cycles)
        except _Paused:
            self._paused = True
            if speed is None:  # nobody was watching the pulses, so a whole order is of more use
                last_cycle = min(cycles, machine.cycles + _LONGEST_COMPUTING_ORDER)
                stop = run(min(orders, machine.orders + 1), last_cycle, None)
        finally:
            self._collect()
        self.stop = stop
        return stop

    def _collect(self) -> None:
        printed = self.machine.take_output()
        self.paper += printed
        self.words_printed += len(printed)
        self._history.note(self.words_printed)


def _inside_order(state: Snapshot) -> bool:
    return state.registers is not None or state.reading is not None


def open_debugger(
    program: AnyProgram,
    engine: Engine | str = Engine.RTL,
    *,
    port: str | None = None,
    tubes: TubeModel | None = None,
) -> Debugger:
    """For a game, the program is `Program(game.image(seed), game.assembly)`."""
    loaded = as_program(program)
    return Debugger(create_machine(loaded.state, engine, port=port, tubes=tubes), loaded.assembly)
