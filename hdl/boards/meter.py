"""Counts what the machine does for a host, and stops it at a limit or at a marked address."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.boards.protocol import METER, METER_BITS, Mark
from seac.hdl.computer import Computer
from seac.hdl.isa import ADDRESS_BITS, MEMORY_WORDS
from seac.hdl.steps import WRITE_STEPS, Step

MARK_BITS = len(Mark)


class Meter(wiring.Component):
    """Only watches `computer`. `load` sets the counters to `word`, and `expire` below zero. `mark`
    gives `address` the marks in `word`. While `marked`, `met` gathers those that an order meets.
    `stored_at` is the last address that the program stored to, and `phase` the number of the last
    minor cycle that counted."""

    def __init__(self, computer: Computer) -> None:
        super().__init__(
            {
                "word": In(METER.size),
                "address": In(ADDRESS_BITS),
                "load": In(1),
                "expire": In(1),
                "mark": In(1),
                "marked": In(1),
                "counters": Out(METER.size),
                "met": Out(MARK_BITS),
                "stop": Out(1),
                "stored_at": Out(ADDRESS_BITS),
                "phase": Out(len(computer.timing.time.minor)),
            }
        )
        self._computer = computer

    def elaborate(self, platform: object) -> Module:
        m = Module()
        computer = self._computer
        minor_cycles = Signal(METER_BITS, reset_less=True)
        orders = Signal(METER_BITS, reset_less=True)
        minor_cycle_begun = Signal()
        order_done = Signal()
        m.d.sync += [
            minor_cycle_begun.eq(computer.timing.time.sign_time & ~computer.panel.halted),
            order_done.eq(computer.order_done),
            self.stop.eq(minor_cycles[-1] | orders[-1] | self.met.any()),
        ]
        m.d.comb += self.counters.eq(Cat(minor_cycles, orders))
        with m.If(minor_cycle_begun):
            m.d.sync += [
                minor_cycles.eq(minor_cycles - 1),
                self.phase.eq(computer.timing.time.minor),
            ]
        with m.If(order_done):
            m.d.sync += orders.eq(orders - 1)
        with m.If(self.load):
            m.d.sync += Cat(minor_cycles, orders).eq(self.word)
        with m.If(self.expire):
            m.d.sync += orders[-2:].eq(-1)
        self._meet_marks(m)
        return m

    def _meet_marks(self, m: Module) -> None:
        computer = self._computer
        time, control, action = (
            computer.timing.time,
            computer.control,
            computer.control.console.action,
        )
        m.submodules.marks = marks = memory.Memory(
            shape=MARK_BITS, depth=MEMORY_WORDS, init=(), attrs={"no_rw_check": 1}
        )
        write_port, read_port = marks.write_port(), marks.read_port()
        m.d.comb += [
            write_port.addr.eq(self.address),
            write_port.data.eq(self.word),
            write_port.en.eq(self.mark),
        ]

        # The control unit names the next order too late to stop before it, so look ahead. Early
        # in a minor cycle the marks of the address in use are read, and then those of δ.
        taken = Signal()
        storing = Signal()
        found = Signal(MARK_BITS)
        was_early = Signal()
        looked_up = Mux(time.code_time | taken, control.address, control.order.delta)
        m.d.comb += read_port.addr.eq(looked_up)
        m.d.sync += [
            taken.eq((action == Step.DECIDE) & control.less),
            storing.eq(action.matches(*WRITE_STEPS)),
            found.eq(Mux(self.marked, read_port.data, 0)),
            was_early.eq(time.code_time),
        ]
        with m.If(~computer.panel.halted & time.digit_time):
            stores = was_early & ~time.code_time & storing
            with m.If(stores):
                m.d.sync += self.stored_at.eq(control.address)
            watched = self.met & Mark.WATCH | Mux(stores, found, 0)
            m.d.sync += self.met.eq(found & Mark.BREAK | watched & Mark.WATCH)
            with m.If(action == Step.FETCH):
                m.d.sync += self.met.eq(0)
