"""What stands round the simulated machine: a tape, a printer, counters, breakpoints and a log.

It is HDL as well, so that the compiled loop needs Python only when a buffer runs out. It drives
the machine's streams and otherwise only watches.
"""

from amaranth import Cat, ClockDomain, Elaboratable, Module, Mux, Signal
from amaranth.lib.memory import Memory

from seac.hdl.computer import Computer
from seac.hdl.isa import ADDRESS_BITS, MEMORY_WORDS, WORD_BITS
from seac.hdl.layouts import PRINTED
from seac.hdl.steps import WRITE_STEPS, Step
from seac.sim.engines.hdl.simulator import BUFFER_WORDS
from seac.sim.observer import BREAK, WATCH

COUNTER_BITS = 64


class Harness(Elaboratable):
    """`attention` rises at the end of a minor cycle when the host is needed."""

    def __init__(self, computer: Computer) -> None:
        self._computer = computer
        self.domain = ClockDomain("sync", reset_less=True)
        self.attention = Signal()
        self.minor_cycles = Signal(COUNTER_BITS)
        self.orders = Signal(COUNTER_BITS)
        self.order_limit = Signal(COUNTER_BITS)

        self.tape = _buffer(WORD_BITS)
        self.tape_length = Signal(range(BUFFER_WORDS + 1))
        self.tape_read = Signal.like(self.tape_length)
        self.paper = _buffer(PRINTED.size)
        self.printed = Signal.like(self.tape_length)

        self.observing = Signal()
        self.marks = Memory(shape=2, depth=MEMORY_WORDS, init=())
        self.marks_met = Signal(2)  # by the current order, or the one just finished
        self.stored = Signal(WORD_BITS)
        self.logged = Signal.like(self.tape_length)
        self.address_log = _buffer(ADDRESS_BITS)
        self.order_log = _buffer(WORD_BITS)
        self.stored_log = _buffer(WORD_BITS)
        self.overflow_log = _buffer(1)
        self.cycles_log = _buffer(COUNTER_BITS)  # in minor cycles

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.domains.sync = self.domain
        m.submodules.seac = computer = self._computer
        panel = computer.panel  # left undriven, these would be taken for inputs
        m.d.comb += [panel.stop.eq(0), panel.command.valid.eq(0), panel.command.payload.eq(0)]
        self._connect_devices(m)
        met = self._observe(m)

        supervision = computer.control.console
        with m.If(computer.order_done):
            m.d.sync += self.orders.eq(self.orders + 1)
        with m.If(computer.timing.time.idle_3):
            at_limit = (self.orders + 1)[:COUNTER_BITS] == self.order_limit
            log_full = self.logged == BUFFER_WORDS - 1
            wanted = at_limit | self.observing & (met.any() | log_full)
            paper_full = (supervision.action == Step.DEVICE) & (self.printed == BUFFER_WORDS)
            m.d.sync += [
                self.minor_cycles.eq(self.minor_cycles + supervision.live),
                self.attention.eq(~supervision.go | computer.order_done & wanted | paper_full),
            ]
        return m

    def _connect_devices(self, m: Module) -> None:
        reader, printer = self._computer.reader, self._computer.printer
        m.submodules += [self.tape, self.paper]
        read_port, write_port = self.tape.read_port(domain="comb"), self.paper.write_port()
        m.d.comb += [
            read_port.addr.eq(self.tape_read),
            reader.payload.eq(read_port.data),
            reader.valid.eq(self.tape_read != self.tape_length),
            printer.ready.eq(1),
            write_port.addr.eq(self.printed),
            write_port.data.eq(printer.payload),
            write_port.en.eq(printer.valid),
        ]
        m.d.sync += [
            self.tape_read.eq(self.tape_read + (reader.valid & reader.ready)),
            self.printed.eq(self.printed + printer.valid),
        ]

    def _observe(self, m: Module) -> Signal:
        """Log each order, and return the marks that it has met by its last pulse."""
        computer = self._computer
        time, action = computer.timing.time, computer.control.console.action
        m.submodules.marks = self.marks
        mark = self.marks.read_port(domain="comb")
        met = Signal.like(self.marks_met)
        m.d.comb += [
            mark.addr.eq(computer.control.address),
            met.eq(self.marks_met | Mux(computer.order_done, mark.data & BREAK, 0)),
        ]
        with m.If(action == Step.FETCH):
            m.d.sync += [self.stored.eq(0), self.marks_met.eq(0)]
        with m.If(action.matches(*WRITE_STEPS) & time.word_time):
            bit = Mux(computer.writing, computer.write_bus, computer.read_bus)
            m.d.sync += self.stored.eq(Cat(self.stored[1:], bit))
            with m.If(time.sign_time & self.observing):
                m.d.sync += self.marks_met.eq(self.marks_met | mark.data & WATCH)
        with m.If(computer.order_done & self.observing):
            m.d.sync += [self.marks_met.eq(met), self.logged.eq(self.logged + 1)]

        for column, value in (
            (self.address_log, computer.next),
            (self.order_log, computer.control.order),
            (self.stored_log, self.stored),
            (self.overflow_log, computer.overflow),
            (self.cycles_log, self.minor_cycles + 1),
        ):
            m.submodules += column
            port = column.write_port()
            m.d.comb += [
                port.addr.eq(self.logged),
                port.data.eq(value),
                port.en.eq(self.observing & computer.order_done),
            ]
        return met


def _buffer(width: int) -> Memory:
    return Memory(shape=width, depth=BUFFER_WORDS, init=())
