"""A board's console, devices and meter, as calls. The machine stands still between them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from seac.hdl.boards.protocol import (
    IDENTITY,
    METER,
    METER_BITS,
    POSITION,
    TURN_BITS,
    Command,
    Event,
    Mark,
    Mode,
)
from seac.hdl.isa import MEMORY_WORDS, WORD_BITS, Model, Unit
from seac.hdl.steps import Status
from seac.sim.board.frames import Query, ReplyFrame
from seac.sim.board.port import Port
from seac.sim.errors import SeacError

MAX_COUNT = 1 << METER_BITS - 1  # of orders or minor cycles, in one `go`
_UNITS = frozenset(Unit)


class Position(NamedTuple):
    order: int  # as it was fetched
    words_moved: int  # by that order, if it is not finished
    phase: int  # the number of the coming minor cycle, modulo a revolution


class LoggedOrder(NamedTuple):
    order: int
    stored: int  # the last word that this order or an earlier one stored
    next: int
    overflow: int
    minor_cycles: int  # since the run began


@dataclass
class Stretch:
    """What the machine did between one standstill and the next."""

    minor_cycles: int = 0
    orders: int = 0
    words_read: int = 0
    printed: list[int] = field(default_factory=list)  # each word with its unit in the bits above
    log: list[LoggedOrder] = field(default_factory=list)


class Remote:
    """`status`, `next`, `overflow` and `met` describe the latest standstill."""

    def __init__(self, port: Port) -> None:
        self._port = port

    def take_over(self) -> list[int]:
        """Stop whatever runs, at the end of its order. Returns what it printed meanwhile."""
        identity = IDENTITY.from_bits(self._port.greet().address)
        try:
            self.model = Model(1 << identity.log2_words_per_line, identity.multiplier_digits)
        except SeacError as error:
            raise self._port.fail(f"the board is of an unknown model: {error}") from None
        self.text_units = frozenset(unit for unit in Unit if identity.text_units >> unit & 1)
        self._marks: dict[int, int] | None = None
        return self._follow(Query(Command.LISTEN), ()).printed

    def read(self, addresses: Iterable[int]) -> list[int]:
        return [r.word for r in self._port.ask(Query(Command.EXAMINE, a) for a in addresses)]

    def write(self, words: Mapping[int, int]) -> None:
        self._port.ask(Query(Command.DEPOSIT, *item) for item in words.items())

    def reset(self, address: int) -> None:
        """Put out the lamp, give up any unfinished order, and stand at `address`."""
        self._port.ask([Query(Command.RESET), Query(Command.JUMP, address)])

    def position(self) -> Position:
        (reply,) = self._port.ask([Query(Command.ORDER)])
        position = POSITION.from_bits(reply.address)
        phase = (position.phase + 1) % self.model.words_per_line
        return Position(reply.word, position.words_moved, phase)

    def mark(self, breakpoints: Collection[int], watchpoints: Collection[int]) -> None:
        marks = {
            address: Mark.BREAK * (address in breakpoints) | Mark.WATCH * (address in watchpoints)
            for address in (*breakpoints, *watchpoints)
        }
        if self._marks is None:
            changed: Iterable[int] = range(MEMORY_WORDS)
        else:
            changed = {address for address, _ in marks.items() ^ self._marks.items()}
        self._marks = None  # until the board has them all
        self._port.ask(Query(Command.MARK, address, marks.get(address, 0)) for address in changed)
        self._marks = marks

    def go(
        self, orders: int, minor_cycles: int = MAX_COUNT, tape: Sequence[int] = (), mode: int = 0
    ) -> Stretch:
        """Run until a stop, or to the end of the order that reaches either count."""
        # The board counts a minor cycle as it begins, and an order only once it has ended.
        meter = METER.const({"minor_cycles": minor_cycles - 1, "orders": orders - 2})
        return self._follow(Query(Command.START, Mode(mode), meter.as_bits()), tape)

    def _follow(self, first: Query, tape: Sequence[int]) -> Stretch:
        """Feed the reader, and take what is printed and logged, until the machine stands still.
        No request waits for an earlier one's reply, so the line's delay is paid only once."""
        run, standing = Stretch(), False
        latest = dict.fromkeys((Event.LOG_ORDER, Event.LOG_STORED), 0)

        def queries() -> Iterator[Query]:
            yield first
            for sent in count():
                if standing:
                    return
                yield _offer(tape, run.words_read, sent)

        def take(reply: ReplyFrame) -> None:
            nonlocal standing
            if reply.event in _UNITS:
                run.printed.append(reply.event << WORD_BITS | reply.word)
            elif reply.event == Event.TOOK:
                run.words_read = min(run.words_read + 1, len(tape))
            elif reply.event in latest:
                latest[Event(reply.event)] = reply.word
            elif reply.event == Event.LOG_METER:
                order, stored = latest.values()
                spent, _ = _spent(first.word, reply.word)
                run.log.append(LoggedOrder(order, stored, reply.address, reply.overflow, spent))
            else:
                self.status, self.met = Status(reply.status), Mark(reply.marks)
                self.next, self.overflow = reply.address, bool(reply.overflow)
                run.minor_cycles, run.orders = _spent(first.word, reply.word)
                fed = self.status == Status.INPUT and run.words_read < len(tape)
                standing = not (fed or self.status in (Status.RUNNING, Status.OUTPUT))

        self._port.converse(queries(), take)
        return run


def _offer(tape: Sequence[int], words_read: int, sent: int) -> Query:
    """The board is some way ahead of the replies, so offer the coming words in rotation."""
    turn = words_read + (sent - words_read) % (1 << TURN_BITS - 1)
    if turn >= len(tape):
        return Query(Command.LISTEN)
    return Query(Command.FEED, turn % (1 << TURN_BITS), tape[turn])


def _spent(before: int, after: int) -> tuple[int, int]:
    """The minor cycles and the orders between two readings of the meter."""
    minor_cycles, orders = (
        ((before >> counter.offset) - (after >> counter.offset)) % (1 << counter.width)
        for _, counter in METER
    )
    return minor_cycles, orders
