"""A machine under an operator's hand: it steps, runs, goes back, and stops where it is told."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from enum import StrEnum
from functools import partial
from typing import Self

from seac.hdl.isa import MINOR_CYCLE, Model
from seac.hdl.tube_model import TubeModel
from seac.sim.engines import Engine, create_machine
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.errors import SeacError
from seac.sim.machine import NO_LIMIT, Machine, Printed, Stop
from seac.sim.observer import Observer
from seac.sim.progress import listening
from seac.sim.snapshot import Snapshot
from seac.sim.words import to_int
from seac.tools.asm import Assembly
from seac.tools.asm.addresses import find_address, find_addresses
from seac.tools.common.ranges import check_whole
from seac.tools.debug.condition import Condition
from seac.tools.debug.history import History
from seac.tools.debug.known_code import KnownCode
from seac.tools.debug.lookahead import Lookahead, OrderEvent, Trigger, trial_trigger
from seac.tools.debug.pace import Pace
from seac.tools.debug.scope import PulseSampler
from seac.tools.debug.stops import StopAtMatch
from seac.tools.debug.view import ProgramView
from seac.tools.programs import AnyProgram, as_program

PAPER_WORDS = 100_000  # the latest that are kept
MAX_SPEED = 1e9


class Stride(StrEnum):
    ORDER = "order"
    MINOR_CYCLE = "minor cycle"
    PULSE = "pulse"


class Debugger:
    """Change the machine only through this, or going back will not know of the change.

    A place is an address, a label, `label+offset` or `file:line`. A move returns its `Stop`. It is
    cancelled as any run is, and can then go on. `engine` is the machine's: with it, `load` can
    replace the machine by one of a snapshot's own model and tubes.
    """

    def __init__(
        self, machine: Machine, assembly: Assembly | None = None, engine: Engine | None = None
    ) -> None:
        self.machine = machine
        self.view = ProgramView(assembly)
        self.breakpoints: set[int] = set()
        self.watchpoints: set[int] = set()
        self.break_conditions: dict[int, Condition] = {}  # of the breakpoints that have one
        self.watch_conditions: dict[int, Condition] = {}
        self.stop_on_overflow = False
        self.paper: deque[Printed] = deque(maxlen=PAPER_WORDS)
        self.words_printed = 0
        self.stop: Stop | None = None  # what ended the last move forward
        self.overflowed_at: int | None = None  # the order's address, if an overflow did
        self.scope: PulseSampler | None = None  # a view that shows the latest pulses sets one
        self._engine = engine or (Engine.RTL if isinstance(machine, HdlMachine) else None)
        self._own_view = self.view
        self._code = assembly and KnownCode(assembly)
        self._speed: float | None = None
        self._history = History(machine)
        self._search: StopAtMatch | None = None  # the last move's, while it still holds

    def __repr__(self) -> str:
        return f"<Debugger at address {self.machine.next}, after {self.machine.orders:,} orders>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.machine.close()

    @property
    def assembly(self) -> Assembly | None:
        """None if there is no source, or while another program's snapshot is loaded."""
        return self.view.assembly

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

    def addresses(self, place: str | int) -> list[int]:
        """A line of source has several if it is repeated, or is part of a macro."""
        return find_addresses(place, self.assembly)

    def break_at(self, place: str | int, condition: str | None = None) -> None:
        self._mark(self.breakpoints, self.break_conditions, self.addresses(place), condition)

    def watch(self, addresses: Iterable[int], condition: str | None = None) -> None:
        self._mark(self.watchpoints, self.watch_conditions, list(addresses), condition)

    def clear(self, addresses: Iterable[int]) -> None:
        """Remove the breakpoints and watchpoints there."""
        for address in list(addresses):
            self.breakpoints.discard(address)
            self.watchpoints.discard(address)
            self.break_conditions.pop(address, None)
            self.watch_conditions.pop(address, None)

    def examine(self, place: str | int) -> int:
        return self.machine.examine(self.address(place))

    def deposit(self, place: str | int, word: int) -> None:
        self.machine.deposit(self.address(place), word)
        self._history.mark_edited()
        self._search = None

    def jump(self, place: str | int) -> None:
        self.machine.jump(self.address(place))
        self._history.mark_edited()
        self._search = None
        self.stop = None

    def feed(self, words: Iterable[int]) -> None:
        """Add words to the end of the tape."""
        self._history.feed(list(words))

    def snapshot(self) -> Snapshot:
        """The machine's state. `load` will know it for this program's, however it was changed."""
        state = self.machine.snapshot()
        if self._code and self.assembly:
            self._code.learn(state.memory)
        return state

    def load(self, state: Snapshot) -> None:
        """Take up a saved state, with its own model and tubes, and begin a new history.

        The labels are set aside while the memory holds another program, and its marks are cleared.
        """
        self.snapshot()
        machine, rebuildable = self.machine, self._engine not in (None, Engine.BOARD)
        if rebuildable and (state.model, state.tubes) != (machine.model, machine.tubes):
            self.machine = create_machine(state, str(self._engine))
        else:
            machine.load(state)
        if self._code:
            view = self._own_view if self._code.fits(state.memory) else ProgramView(None)
            if view.assembly is not self.assembly:
                self.view = view
                self.clear(self.breakpoints | self.watchpoints)
        self._history = History(self.machine)
        if self.scope:
            self.scope.attach(self.machine)
        self.paper.clear()
        self.words_printed, self.stop, self._search = 0, None, None

    def step(self, count: int = 1, stride: Stride = Stride.ORDER) -> Stop:
        """Go to the end of the present order, minor cycle or pulse, `count` times."""
        size = self._pulses_in(stride, count)
        if size is None:
            return self._move_to_marks(self.machine.orders + count, NO_LIMIT)
        return self._move_to_marks(NO_LIMIT, (self.machine.cycles // size + count) * size)

    def go(self, until: str | int | None = None) -> Stop:
        """Run at `speed` until something stops the machine, or control comes to `until`."""
        goals = [] if until is None else self.addresses(until)
        return self._move_to_marks(NO_LIMIT, NO_LIMIT, goals, paced=True)

    def back(self, count: int = 1, stride: Stride = Stride.ORDER) -> None:
        """Undo `step`, as far as the start. What was deposited after that moment is undone too."""
        machine, size = self.machine, self._pulses_in(stride, count)
        if size is None:
            orders = machine.orders - count + _inside_order(machine.snapshot(tape=False))
            self._rewind(lambda state: state.orders + _inside_order(state) <= orders)
            self._replay(orders, NO_LIMIT)
        else:
            cycles = (machine.cycles - 1) // size * size - (count - 1) * size
            self._rewind(lambda state: state.cycles <= cycles)
            self._replay(NO_LIMIT, cycles)

    def go_to_trial(self, trial: int) -> Stop:
        """Go forward or back to the start of a game's trial, flat out and past any breakpoint."""
        machine, trigger = self.machine, trial_trigger(self.assembly)
        counter = self.address("tally.trials")
        check_whole("the trial", trial, 1, NO_LIMIT - 1)

        def before_it(state: Snapshot) -> bool:
            counting = _inside_order(state) and state.next in trigger.addresses
            return to_int(state.memory[counter]) < trial and not counting

        if not before_it(machine.snapshot(tape=False)):
            self._rewind(before_it)
        to_come = trial - to_int(machine.examine(counter))
        if to_come < 1:
            raise SeacError(f"the history begins after trial {trial:,}")
        self.stop, self._search = Stop.LIMIT, None
        if to_come > 1 or machine.next not in trigger.addresses:
            arrival = StopAtMatch(Lookahead([trigger], to_come))
            if self._move(NO_LIMIT, NO_LIMIT, [arrival]) == Stop.BREAKPOINT:
                self.stop = Stop.LIMIT
        return self.stop

    def _mark(
        self,
        marks: set[int],
        conditions: dict[int, Condition],
        addresses: list[int],
        text: str | None,
    ) -> None:
        condition = None if text is None else Condition.parse(text, self.address)
        for address in addresses:
            marks.add(address)
            conditions.pop(address, None)
            if condition:
                conditions[address] = condition

    def _pulses_in(self, stride: Stride, count: int) -> int | None:
        check_whole("the count", count, 1, NO_LIMIT - 1)
        if Stride(stride) == Stride.ORDER:
            return None
        if not isinstance(self.machine, HdlMachine):
            raise SeacError(f"this engine stops only between orders: a {stride} needs the rtl one")
        return MINOR_CYCLE if stride == Stride.MINOR_CYCLE else 1

    def _rewind(self, early_enough: Callable[[Snapshot], bool]) -> None:
        self._history.note(self.words_printed)
        printed = self._history.rewind(early_enough).words_printed
        for _ in range(min(self.words_printed - printed, len(self.paper))):
            self.paper.pop()
        self.words_printed, self.stop, self._search = printed, None, None

    def _replay(self, orders: int, cycles: int) -> None:
        """The machine has been this way before, and was started again after each stop.

        Cancelling waits for the end, since the place half way is one that nobody asked for.
        """
        stop, cancelled = None, False
        while stop not in (Stop.LIMIT, Stop.INPUT):
            try:
                stop = self._move(max(orders, 0), max(cycles, 0))
            except KeyboardInterrupt:
                cancelled = True
        self.stop = None
        if cancelled:
            raise KeyboardInterrupt

    def _move_to_marks(
        self, orders: int, cycles: int, goals: Collection[int] = (), *, paced: bool = False
    ) -> Stop:
        triggers = [
            *_triggers(OrderEvent.ARRIVAL, self.breakpoints, self.break_conditions),
            *_triggers(OrderEvent.STORE, self.watchpoints, self.watch_conditions),
            *[Trigger(OrderEvent.OVERFLOW)] * self.stop_on_overflow,
        ]
        # A new search would miss an overflow that has lit the lamp in an unfinished order.
        search, self._search, self.overflowed_at = self._search, None, None
        if not search or search.lookahead.triggers != triggers or search.is_spent(self.machine):
            search = StopAtMatch(Lookahead(triggers, leaving=True))
        stop = self._move(
            orders,
            cycles,
            [search] if triggers else [],
            breakpoints=self.breakpoints.difference(self.break_conditions).union(goals),
            watchpoints=self.watchpoints.difference(self.watch_conditions),
            paced=paced,
        )
        self._search = search
        if stop == Stop.OVERFLOW and search.lookahead.match:
            self.overflowed_at = search.lookahead.match.address
        return stop

    def _move(
        self,
        orders: int,
        cycles: int,
        observers: Collection[Observer] = (),
        *,
        breakpoints: Collection[int] = (),
        watchpoints: Collection[int] = (),
        paced: bool = False,
    ) -> Stop:
        machine = self.machine
        run = partial(machine.run, breakpoints=breakpoints, watchpoints=watchpoints)
        also: list[Observer] = [Pace(lambda: self._speed if paced else None)]
        if self.scope:
            self.scope.aim(orders, cycles)
            also.append(self.scope)
        self._history.note(self.words_printed)
        self.stop = None
        try:
            with machine.observed_by(*observers, *also), listening(self._collect):
                self.stop = run(max_orders=orders, max_cycles=cycles)
            return self.stop
        except KeyboardInterrupt:
            self.stop = Stop.LIMIT
            watching_pulses = paced and self._speed is not None
            if not watching_pulses and machine.snapshot(tape=False).registers:
                last_cycle = machine.cycles + machine.model.longest_calculation * MINOR_CYCLE
                with machine.observed_by(*observers), suppress(KeyboardInterrupt):
                    self.stop = run(
                        max_orders=min(orders, machine.orders + 1),
                        max_cycles=min(cycles, last_cycle),
                    )
            raise
        finally:
            self._collect()

    def _collect(self) -> None:
        printed = self.machine.take_output()
        self.paper += printed
        self.words_printed += len(printed)
        self._history.note(self.words_printed)


def _triggers(
    event: OrderEvent, marks: set[int], conditions: dict[int, Condition]
) -> list[Trigger]:
    by_condition = defaultdict(list)
    for address in marks.intersection(conditions):
        by_condition[conditions[address]].append(address)
    return [Trigger(event, addresses, each) for each, addresses in by_condition.items()]


def _inside_order(state: Snapshot) -> bool:
    return state.registers is not None or state.reading is not None


def open_debugger(
    program: "AnyProgram | None",
    engine: Engine | str = Engine.RTL,
    *,
    port: str | None = None,
    tubes: TubeModel | None = None,
    model: Model | str | None = None,
) -> Debugger:
    """For a game, the program is `Program(game.image(seed), game.assembly)`. With no program, a
    board is taken as it stands, and any other machine is cleared."""
    if program is not None:
        loaded = as_program(program, model)
        state, model = loaded.state, model or loaded.model
        machine = create_machine(state, engine, port=port, tubes=tubes, model=model)
        return Debugger(machine, loaded.assembly, Engine(engine))
    if engine == Engine.BOARD and port is not None and tubes is None:
        from seac.sim.board.machine import BoardMachine

        machine = BoardMachine(port, model=model)
    else:
        machine = create_machine(None, engine, port=port, tubes=tubes, model=model)
    return Debugger(machine, None, Engine(engine))
