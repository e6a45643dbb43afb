"""Carries out the host's requests at the machine's console, reader and printer."""

from amaranth import Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.boards.link import REPLY, REQUEST
from seac.hdl.boards.meter import Meter
from seac.hdl.boards.protocol import PATIENCE, TURN_BITS, VERSION, Command, Event, Mode
from seac.hdl.computer import Computer
from seac.hdl.console import COMMAND, Key
from seac.hdl.steps import Status

KEYS = {
    Command.JUMP: Key.JUMP,
    Command.EXAMINE: Key.EXAMINE,
    Command.DEPOSIT: Key.DEPOSIT,
    Command.START: Key.START,
}


class Operator(wiring.Component):
    """Until a host says HELLO, the machine runs by itself and what it prints is dropped. After
    that it stands still whenever the host has not taken its word, or not given it one."""

    def __init__(self, computer: Computer, meter: Meter, paced: bool) -> None:
        super().__init__(
            {
                "request": In(stream.Signature(REQUEST)),
                "reply": Out(REPLY),
                "command": Out(stream.Signature(COMMAND)),
                "hosted": Out(1),
                "paced": Out(1, init=paced),
                "reset": Out(1),
            }
        )
        self._computer = computer
        self._meter = meter
        self._event = Signal(REPLY["event"].shape)
        self._show_register = Signal()
        self._show_order = Signal()
        self._took = Signal()
        self._turn = Signal(TURN_BITS)
        self._waited = Signal(range(PATIENCE + 1))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        asked, meter, computer = self.request.payload, self._meter, self._computer
        m.d.comb += [
            self.command.payload.address.eq(asked.address),
            self.command.payload.word.eq(asked.word),
            meter.address.eq(asked.address),
            meter.word.eq(asked.word),
            meter.expire.eq(self.reset | ~self.hosted),
        ]
        m.d.sync += [
            computer.printer.ready.eq(~self.hosted),
            self._took.eq(computer.reader.valid & computer.reader.ready),
            *(pulse.eq(0) for pulse in (self.reset, meter.load, meter.mark, self.request.ready)),
        ]
        with m.FSM():
            with m.State("IDLE"):
                m.d.sync += [
                    self._event.eq(Event.DONE),
                    self._show_register.eq(asked.command == Command.EXAMINE),
                    self._show_order.eq(asked.command == Command.ORDER),
                    self._waited.eq(0),
                ]
                with m.If(self.request.valid & ~self.request.ready):
                    m.next = "BEGIN"
            with m.State("BEGIN"):
                self._begin(m)
            with m.State("PRESS"), m.If(self.command.ready):
                m.d.sync += self.command.valid.eq(0)
                m.next = "ANSWER"
            with m.State("LISTEN"):
                self._listen(m)
            with m.State("ANSWER"):
                m.d.sync += self.request.ready.eq(1)
                m.next = "IDLE"
        self._answer(m)
        return m

    def _begin(self, m: Module) -> None:
        asked, meter = self.request.payload, self._meter
        m.next = "ANSWER"
        with m.If((asked.command == Command.HELLO) & (asked.address == VERSION)):
            m.d.sync += [self.hosted.eq(1), self.paced.eq(0), self._event.eq(Event.GREETED)]
        with m.If(self.hosted), m.Switch(asked.command):
            for command, key in KEYS.items():
                with m.Case(command):
                    m.d.sync += [self.command.payload.key.eq(key), self.command.valid.eq(1)]
                    m.next = "PRESS"
            with m.Case(Command.LISTEN, Command.FEED):
                its_turn = asked.address[:TURN_BITS] == self._turn
                m.d.sync += self._computer.reader.valid.eq(
                    (asked.command == Command.FEED) & its_turn
                )
                m.next = "LISTEN"
            with m.Case(Command.RESET):
                m.d.sync += self.reset.eq(1)
            with m.Case(Command.MARK):
                m.d.sync += meter.mark.eq(1)
        with m.If(self.hosted & (asked.command == Command.START)):
            m.d.sync += [
                meter.load.eq(1),
                meter.marked.eq((asked.address & Mode.MARKED).any()),
                self.paced.eq((asked.address & Mode.PACED).any()),
                self._turn.eq(0),
            ]

    def _listen(self, m: Module) -> None:
        """Look once a minor cycle, when nothing is about to change."""
        computer = self._computer
        reader, printer, status = computer.reader, computer.printer, computer.panel.status
        stopped = status.matches(Status.HALT, Status.ILLEGAL, Status.STOPPED)
        starved = (status == Status.INPUT) & ~reader.valid
        with m.If(self._took):
            m.d.sync += [
                self._event.eq(Event.TOOK),
                self._turn.eq(self._turn + 1),
                reader.valid.eq(0),
            ]
            m.next = "ANSWER"
        with m.Elif(computer.timing.time.units_time):
            m.d.sync += self._waited.eq(self._waited + 1)
            with m.If(printer.valid):
                m.d.sync += [
                    self._event.eq(printer.payload.unit),
                    self._show_register.eq(1),
                    printer.ready.eq(1),
                ]
            with m.If(printer.valid | stopped | starved | self._waited[-1]):
                m.d.sync += reader.valid.eq(0)
                m.next = "ANSWER"

    def _answer(self, m: Module) -> None:
        computer, reply = self._computer, self.reply
        control, meter = computer.control, self._meter
        word = Mux(self._show_order, control.order, meter.counters)
        m.d.comb += [
            reply.tag.eq(self.request.payload.tag),
            reply.word.eq(Mux(self._show_register, computer.panel.word, word)),
            reply.address.eq(Mux(self._show_order, control.words, computer.next)),
            reply.event.eq(Mux(self.hosted, self._event, Event.UNHOSTED)),
            reply.status.eq(computer.panel.status),
            reply.marks.eq(meter.met),
            reply.overflow.eq(computer.overflow),
        ]
