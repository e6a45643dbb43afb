"""The interface that every engine offers."""

import signal
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seac.hdl.isa import SEAC, WORD_BITS, WORD_MASK, Model, Unit
from seac.hdl.tube_model import TubeModel
from seac.sim.errors import SeacError
from seac.sim.fence import Fence, FenceGuard
from seac.sim.image import Image
from seac.sim.observer import (
    EMPTY_LOG,
    NO_LIMIT,
    ORDER_RECORD,
    Observer,
    OrderLog,
    OrderLogger,
    Request,
    Slice,
    Stop,
)
from seac.sim.progress import listening, tick
from seac.sim.snapshot import Snapshot
from seac.sim.words import check_address, check_word

__all__ = ["NO_LIMIT", "ORDER_RECORD", "Machine", "OrderLog", "Printed", "Request", "Stop"]

_UNITS = tuple(Unit)


class Printed(NamedTuple):
    unit: Unit
    word: int


# Calling Printed itself, for each word, would take a third of a game's time on `fast`.
_new_printed = partial(tuple.__new__, Printed)


class Machine(ABC):
    """A SEAC that can be loaded, run, examined and saved. `create_machine` makes one."""

    def __init__(self, model: Model = SEAC, tubes: TubeModel | None = None) -> None:
        self.model = model
        self.tubes = tubes  # how its Williams tubes fail, if they can
        self._output: list[Printed] = []
        self._newly_printed: list[NDArray[np.int64]] = []  # each word with its unit above it
        self.text_units: frozenset[Unit] = frozenset()  # the loaded program's
        self.fence: Fence | None = None
        self.compile_seconds = 0.0  # of the time spent in `run`
        self._tape: deque[int] = deque()
        self._observers: list[Observer] = []

    def load(self, program: Image | Snapshot) -> None:
        """Replace the whole state of the machine, tape and output included."""
        if isinstance(program, Image):
            start = check_address(program.start)
            program = Snapshot(program.memory(), start, text_units=program.text_units)
        if not isinstance(program, Snapshot):
            raise TypeError(
                f"a machine loads an Image or a Snapshot, not {type(program).__name__}: "
                "give an assembly's .image, or load_program(path).state"
            )
        if program.tubes and not self.tubes:
            raise SeacError("this state has fallible tubes, and this machine has not")
        if program.cycles and program.model != self.model:
            raise SeacError(f"this state is of the model {program.model}, not {self.model}")
        self._restore(
            program if program.tubes == self.tubes else replace(program, tubes=self.tubes)
        )
        self._tape, self.text_units = deque(program.tape), program.text_units
        self.output = []

    def run(
        self,
        *,
        max_orders: int | None = None,
        max_cycles: int | None = None,
        breakpoints: Collection[int] = (),
        watchpoints: Collection[int] = (),
        progress: Callable[[], None] | None = None,
        log: Callable[[OrderLog], None] | None = None,
    ) -> Stop:
        """Go on until the machine stops or reaches a limit. Limits are totals since cycle 0.

        The run also ends after an order that leads to an address in `breakpoints`, or that stores
        to one in `watchpoints`. `progress` is called many times a second, and may raise to end the
        run. `log` gets a record of every order, in batches. After Ctrl-C the machine can go on.
        """
        asked = Request(
            _limit("max_orders", max_orders),
            _limit("max_cycles", max_cycles),
            frozenset(map(check_address, breakpoints)),
            frozenset(map(check_address, watchpoints)),
        )
        observers = [*self._observers, *self._guards(), *([OrderLogger(log)] if log else [])]
        with listening(progress):
            while self.orders < asked.max_orders and self.cycles < asked.max_cycles:
                if (stop := self._observed_slice(asked, observers)) is not None:
                    return stop
                tick()
        return Stop.LIMIT

    def _observed_slice(self, request: Request, observers: Sequence[Observer]) -> Stop | None:
        for observer in observers:
            needs = observer.before_slice(self)
            request = request._replace(
                max_orders=min(request.max_orders, needs.max_orders),
                max_cycles=min(request.max_cycles, needs.max_cycles),
                log=request.log or needs.log,
                signals=(*request.signals, *needs.signals),
            )
        started = time.perf_counter()
        self._warm_up(request)
        self.compile_seconds += time.perf_counter() - started
        with interrupt_deferred():
            done = self._run_slice(request)
            stops = [observer.after_slice(self, done) for observer in observers]
        return next(filter(None, stops), done.stop)

    @contextmanager
    def observed_by(self, *observers: Observer) -> Iterator[None]:
        """Meanwhile these watch every run, besides any that do already."""
        before, self._observers = self._observers, [*self._observers, *observers]
        try:
            yield
        finally:
            self._observers = before

    def run_unobserved(self, request: Request) -> Slice:
        """For an observer's own runs: nothing ticks, and the fence is not heeded."""
        stop, logs = None, [EMPTY_LOG]
        while not stop and self.orders < request.max_orders and self.cycles < request.max_cycles:
            self._warm_up(request)
            stop, log, _ = self._run_slice(request)
            logs.append(log)
        return Slice(stop, np.concatenate(logs))

    def feed(self, words: Iterable[int]) -> None:
        """Add words to the end of the tape, which all three units read."""
        self._tape.extend([check_word(word) for word in words])

    @property
    def output(self) -> list[Printed]:
        """What has been printed. Making the list can take longer than the run, so it waits."""
        if self._newly_printed:
            items = np.concatenate(self._newly_printed)
            units = map(_UNITS.__getitem__, (items >> WORD_BITS).tolist())
            pairs = zip(units, (items & WORD_MASK).tolist(), strict=True)
            self._output += list(map(_new_printed, pairs))
            self._newly_printed = []
        return self._output

    @output.setter
    def output(self, printed: list[Printed]) -> None:
        self._output, self._newly_printed = printed, []

    def drop_output(self) -> None:
        self.output = []

    def take_output(self) -> list[Printed]:
        """Hand over what has been printed and forget it, so that a long run does not pile it up."""
        printed, self.output = self.output, []
        return printed

    def examine(self, address: int) -> int:
        return self._examine(check_address(address))

    def deposit(self, address: int, word: int) -> None:
        self._deposit(check_address(address), check_word(word))

    def jump(self, address: int) -> None:
        """Take the next order from `address`, giving up an input order that waits."""
        state = self.snapshot()
        if state.registers is not None:
            raise SeacError("the machine is in the middle of an order: finish it before a jump")
        self._restore(replace(state, next=check_address(address), reading=None))

    def unfinished_order(self) -> int | None:
        """The order that has been fetched and not finished, if there is one."""
        reading = self._capture().reading
        return reading and reading.order

    @property
    def words_unread(self) -> int:
        return len(self._tape)

    def snapshot(self, *, tape: bool = True) -> Snapshot:
        """The whole state, or all but the unread tape, which may be long."""
        unread = tuple(self._tape) if tape else ()
        return replace(self._capture(), tape=unread, model=self.model, text_units=self.text_units)

    def _capture(self) -> Snapshot:
        """The state, but for the tape. Each engine adds what only it knows."""
        return Snapshot(self.memory(), self.next, self.cycles, self.orders, self.overflow)

    def _guards(self) -> list[Observer]:
        """What holds the machine to its fence."""
        return [FenceGuard(self.fence)] if self.fence else []

    def _warm_up(self, request: Request) -> None:  # noqa: B027 (only for a compiling engine)
        """Do what may take seconds before a slice, where Ctrl-C is not held back."""

    def _exchange(self, words_read: int, printed: ArrayLike) -> None:
        """Book a slice's input, and its output, each word with its unit in the bits above it."""
        for _ in range(words_read):
            self._tape.popleft()
        if len(items := np.array(printed, np.int64)):
            self._newly_printed.append(items)

    def close(self) -> None:  # noqa: B027 (only a board has anything to release)
        """Let go of whatever the engine holds outside this process."""

    def __repr__(self) -> str:
        place = f"at address {self.next} after {self.orders:,} orders and {self.cycles:,} pulses"
        return f"<{type(self).__name__} {place}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    @abstractmethod
    def cycles(self) -> int:
        """Pulses since the start of minor cycle 0."""

    @property
    @abstractmethod
    def orders(self) -> int:
        """Orders finished."""

    @property
    @abstractmethod
    def next(self) -> int:
        """The address of the current order, or of the next one if between orders."""

    @property
    @abstractmethod
    def overflow(self) -> bool:
        """The overflow lamp."""

    @abstractmethod
    def memory(self) -> list[int]:
        """All 1,024 words."""

    @abstractmethod
    def _examine(self, address: int) -> int: ...

    @abstractmethod
    def _deposit(self, address: int, word: int) -> None: ...

    @abstractmethod
    def _restore(self, state: Snapshot) -> None:
        """Take up a state, but for the tape."""

    @abstractmethod
    def _run_slice(self, request: Request) -> Slice:
        """Run for a fraction of a second at most."""


def _limit(name: str, value: int | None) -> int:
    if value is not None and value < 0:
        raise SeacError(f"{name} must be 0 or more, not {value}")
    return NO_LIMIT if value is None else int(min(value, NO_LIMIT))


@contextmanager
def interrupt_deferred() -> Iterator[None]:
    """Hold Ctrl-C back, so that it cannot fall between a slice and its bookkeeping."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    caught: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        if caught:
            signal.raise_signal(signal.SIGINT)
