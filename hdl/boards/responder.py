"""Carries out the host's requests at the machine's console, reader and printer."""

from collections.abc import Collection

from amaranth import Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from seac.hdl.boards.meter import Meter
from seac.hdl.boards.protocol import (
    IDENTITY,
    LISTEN_TIMEOUT,
    LOG_EVENTS,
    POSITION,
    REPLY,
    REQUEST,
    TURN_BITS,
    VERSION,
    Command,
    Event,
    Mode,
)
from seac.hdl.computer import Computer
from seac.hdl.console import COMMAND, Key
from seac.hdl.isa import Model, Unit
from seac.hdl.steps import Status

KEYS = {
    Command.JUMP: Key.JUMP,
    Command.EXAMINE: Key.EXAMINE,
    Command.DEPOSIT: Key.DEPOSIT,
    Command.START: Key.START,
}


class Responder(wiring.Component):
    """Until a host says HELLO, the machine runs by itself. After that it stands still whenever
    the host has not taken its word, or not given it one."""

    def __init__(
        self,
        computer: Computer,
        meter: Meter,
        model: Model,
        text_units: Collection[Unit],
        paced: bool,
    ) -> None:
        super().__init__(
            {
                "request": In(stream.Signature(REQUEST)),
                "reply": Out(REPLY),
                "command": Out(stream.Signature(COMMAND)),
                "feeding": Out(1),  # the request's word is on offer to the reader
                "taking": Out(1),  # the printer's word
                "hosted": Out(1),
                "paced": Out(1, init=paced),
                "stop": Out(1),
                "reset": Out(1),
            }
        )
        self._computer = computer
        self._meter = meter
        self._model = model
        self._text_units = Signal(len(Unit), init=sum(1 << unit for unit in text_units))
        self._event = Signal(REPLY["event"].shape)
        self._show_register = Signal()
        self._show_order = Signal()
        self._show_stored = Signal()
        self._show_identity = Signal()
        self._took = Signal()
        self._turn = Signal(TURN_BITS)
        self._waited = Signal(range(LISTEN_TIMEOUT + 1))
        self._logging = Signal()
        self._unsent = Signal(len(LOG_EVENTS))  # the next of them that the host is owed, one-hot
        self._resuming = Signal()  # the machine has stopped only for the log

    def elaborate(self, platform: object) -> Module:
        m = Module()
        asked, meter, computer = self.request.payload, self._meter, self._computer
        m.d.comb += [
            self.command.payload.address.eq(Mux(self._show_stored, meter.stored_at, asked.address)),
            self.command.payload.word.eq(asked.word),
            self.stop.eq(self.hosted & meter.stop | self._logging),
            meter.address.eq(asked.address),
            meter.word.eq(asked.word),
            meter.expire.eq(self.reset | ~self.hosted),
        ]
        pulses = self.taking, self.reset, meter.load, meter.mark, self.request.ready
        m.d.sync += [self._took.eq(self.feeding & computer.reader.ready)]
        m.d.sync += [pulse.eq(0) for pulse in pulses]
        with m.If(computer.order_done & self._logging):
            m.d.sync += [self._unsent.eq(1), self._resuming.eq(~meter.stop)]
        with m.FSM():
            with m.State("IDLE"):
                m.d.sync += [
                    self._event.eq(Event.DONE),
                    self._show_register.eq(asked.command == Command.EXAMINE),
                    self._show_order.eq(asked.command == Command.ORDER),
                    self._show_identity.eq(asked.command == Command.HELLO),
                    self._show_stored.eq(0),
                    self._waited.eq(0),
                ]
                with m.If(self.request.valid & ~self.request.ready):
                    m.next = "BEGIN"
            with m.State("BEGIN"):
                self._begin(m)
            for state, following in (("PRESS", "ANSWER"), ("RESUME", "LISTEN")):
                with m.State(state), m.If(self.command.ready):
                    m.d.sync += self.command.valid.eq(0)
                    m.next = following
            with m.State("LISTEN"):
                self._listen(m)
            with m.State("ANSWER"):
                m.d.sync += [self.request.ready.eq(1), self.feeding.eq(0)]
                m.next = "IDLE"
        self._answer(m)
        return m

    def _press(self, m: Module, key: Key | int) -> None:
        m.d.sync += [self.command.payload.key.eq(key), self.command.valid.eq(1)]
        m.next = "PRESS"

    def _begin(self, m: Module) -> None:
        asked, meter = self.request.payload, self._meter
        m.next = "ANSWER"
        with m.If((asked.command == Command.HELLO) & (asked.address == VERSION)):
            m.d.sync += [self.hosted.eq(1), self._event.eq(Event.GREETED)]
            m.d.sync += [
                flag.eq(0) for flag in (self.paced, self._logging, self._unsent, self._resuming)
            ]
        with m.If(self.hosted), m.Switch(asked.command):
            for command, key in KEYS.items():
                with m.Case(command):
                    self._press(m, key)
            with m.Case(Command.LISTEN, Command.FEED):
                its_turn = asked.address[:TURN_BITS] == self._turn
                m.d.sync += self.feeding.eq((asked.command == Command.FEED) & its_turn)
                m.next = "LISTEN"
            with m.Case(Command.RESET):
                m.d.sync += [self.reset.eq(1), self._text_units.eq(0)]
            with m.Case(Command.MARK):
                m.d.sync += meter.mark.eq(1)
        with m.If(self.hosted & (asked.command == Command.START)):
            m.d.sync += [
                meter.load.eq(1),
                meter.marked.eq((asked.address & Mode.MARKED).any()),
                self.paced.eq((asked.address & Mode.PACED).any()),
                self._logging.eq((asked.address & Mode.LOGGED).any()),
                self._turn.eq(0),
            ]

    def _listen(self, m: Module) -> None:
        """Look once a minor cycle, when nothing is about to change."""
        computer = self._computer
        printer, status = computer.printer, computer.panel.status
        stopped = status.matches(Status.HALT, Status.ILLEGAL, Status.STOPPED)
        starved = (status == Status.INPUT) & ~self.feeding
        with m.If(self._took):
            m.d.sync += [self._event.eq(Event.TOOK), self._turn.eq(self._turn + 1)]
            m.next = "ANSWER"
        with m.Elif(computer.timing.time.units_time):
            m.d.sync += self._waited.eq(self._waited + 1)
            with m.If(printer.valid):
                m.d.sync += [
                    self._event.eq(printer.payload.unit),
                    self._show_register.eq(1),
                    self.taking.eq(1),
                ]
                m.next = "ANSWER"
            with m.Elif(self._unsent.any()):
                self._log(m)
            with m.Elif(self._resuming & (status == Status.STOPPED)):
                m.d.sync += self._resuming.eq(0)
                self._press(m, Key.START)
                m.next = "RESUME"
            with m.Elif(stopped | starved | self._waited[-1]):
                m.next = "ANSWER"

    def _log(self, m: Module) -> None:
        """Answer with the next part of the finished order's record."""
        due = dict(zip(LOG_EVENTS, self._unsent, strict=True))
        m.d.sync += [self._unsent.eq(self._unsent << 1), self._show_order.eq(due[Event.LOG_ORDER])]
        m.next = "ANSWER"
        for event, is_due in due.items():
            with m.If(is_due):
                m.d.sync += self._event.eq(event)
        with m.If(due[Event.LOG_STORED]):
            m.d.sync += [self._show_stored.eq(1), self._show_register.eq(1)]
            self._press(m, Key.EXAMINE)

    def _answer(self, m: Module) -> None:
        computer, reply = self._computer, self.reply
        control, meter = computer.control, self._meter
        identity, position = Signal(IDENTITY), Signal(POSITION)
        word = Mux(self._show_order, control.order, meter.counters)
        address = Mux(self._show_order, position, computer.next)
        m.d.comb += [
            identity.log2_words_per_line.eq(exact_log2(self._model.words_per_line)),
            identity.multiplier_digits.eq(self._model.multiplier_digits),
            identity.text_units.eq(self._text_units),
            position.words_moved.eq(control.words),
            position.phase.eq(meter.phase),
            reply.tag.eq(self.request.payload.tag),
            reply.word.eq(Mux(self._show_register, computer.panel.word, word)),
            reply.address.eq(Mux(self._show_identity, identity, address)),
            reply.event.eq(Mux(self.hosted, self._event, Event.UNHOSTED)),
            reply.status.eq(computer.panel.status),
            reply.marks.eq(meter.met),
            reply.overflow.eq(computer.overflow),
        ]
