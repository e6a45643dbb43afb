"""The console: stop, step, start, examine and deposit. All of it is our convention.

Mercury cannot stand still. A machine that stops, for the console or for its host, lets the lines
go round, and goes on only after a whole number of revolutions. Those minor cycles are not `live`
and do not count, so a resumed run is exactly an unbroken one.
"""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.control import SUPERVISION
from seac.hdl.isa import ADDRESS_BITS, SEAC, WORD_BITS, Model
from seac.hdl.registers import Register, Registers, Role
from seac.hdl.steps import Status, Step
from seac.hdl.timing import phases


class Key(enum.Enum, shape=3):  # type: ignore[call-arg]
    START = 0
    STEP = 1  # carry out one order
    JUMP = 2  # take the next order from `address`
    EXAMINE = 3
    DEPOSIT = 4


COMMAND = data.StructLayout({"word": WORD_BITS, "address": ADDRESS_BITS, "key": Key})

# The operator's side.
PANEL = wiring.Signature(
    {
        "stop": In(1),  # a switch: while it is on, the machine stops after each order
        "command": In(stream.Signature(COMMAND)),
        "word": Out(WORD_BITS),  # the answer to EXAMINE, from `ready` until the next command
        "halted": Out(1),  # the machine stands still
        "status": Out(Status),  # why; RUNNING while it waits for the lines to come round
    }
)


class Console(wiring.Component):
    """A command waits until the machine stands still, and `ready` comes when it has been carried
    out: within a revolution and three minor cycles. `reader` is taken at pulse 47, before the
    device's time begins."""

    def __init__(self, model: Model = SEAC) -> None:
        super().__init__(
            {
                "time": In(phases(model)),
                "control": In(SUPERVISION),
                "panel": Out(PANEL),
                "reader": In(stream.Signature(WORD_BITS)),
                "printer_busy": In(1),
                "register": In(WORD_BITS),  # these three reach the input and output register
                "load": Out(1),
                "word_in": Out(WORD_BITS),
            }
        )
        self.cause = Signal(Status)  # of a stop that lasts until START or STEP
        self.stepping = Signal()
        self.lag = Signal(range(model.words_per_line))  # minor cycles lost, modulo a revolution
        self.done = Signal()

    def registers(self) -> Registers:
        """A state is saved as if the machine ran, so all but the cause of a stop are known."""
        running = {
            "stepping": (self.stepping, 0),
            "lag": (self.lag, 0),
            "command_done": (self.done, 0),
            "live": (self.control.live, 1),
            "jump": (self.control.jump, 0),
            "console_access": (self.control.access, Step.WAIT.value),
            "status": (self.panel.status, Status.RUNNING.value),
        }
        return {
            "stop_cause": Register(self.cause, steady=Status.RUNNING.value, names=Status),
            **{name: Register(at, Role.DERIVED, steady) for name, (at, steady) in running.items()},
        }

    def elaborate(self, platform: object) -> Module:
        m = Module()
        control, panel = self.control, self.panel
        m.d.comb += [
            panel.word.eq(self.register),
            panel.halted.eq(~control.live),
            control.address.eq(panel.command.payload.address),
        ]
        self._obey(m)
        self._let_run(m)
        return m

    def _obey(self, m: Module) -> None:
        control, command = self.control, self.panel.command
        with m.If(self.time.idle_3):
            m.d.comb += command.ready.eq(self.done)
            m.d.sync += [self.done.eq(0), control.jump.eq(0)]

        m.d.comb += self.word_in.eq(
            Mux(self.time.idle_3, self.reader.payload, command.payload.word)
        )
        with m.If(self.time.last_digit & ~control.live):
            with m.If(control.access != Step.WAIT):
                with m.If((control.action == Step.WRITE_IN) & control.in_williams):
                    m.d.sync += control.access.eq(Step.WRITE_TUBES)
                with m.Elif(control.action != Step.WAIT):
                    m.d.sync += [control.access.eq(Step.WAIT), self.done.eq(1)]
            with m.Elif(command.valid & ~self.printer_busy & (self.panel.status != Status.RUNNING)):
                self._begin_command(m)

    def _begin_command(self, m: Module) -> None:
        control, key = self.control, self.panel.command.payload.key
        with m.Switch(key):
            with m.Case(Key.EXAMINE):
                m.d.sync += control.access.eq(Step.READ_OUT)
            with m.Case(Key.DEPOSIT):
                m.d.comb += self.load.eq(1)
                m.d.sync += control.access.eq(Step.WRITE_IN)
            with m.Case(Key.JUMP):
                m.d.sync += [control.jump.eq(1), self.cause.eq(Status.STOPPED), self.done.eq(1)]
            with m.Default():
                m.d.sync += [
                    self.cause.eq(Status.RUNNING),
                    self.stepping.eq(key == Key.STEP),
                    self.done.eq(1),
                ]

    def _let_run(self, m: Module) -> None:
        control, panel = self.control, self.panel
        with m.If(self.time.idle_2):
            between_orders = control.ends_order | (control.action == Step.START)
            with m.If(control.illegal):
                m.d.sync += self.cause.eq(Status.ILLEGAL)
            with m.Elif(control.ends_order & control.halt_flag):
                m.d.sync += self.cause.eq(Status.HALT)
            with m.Elif(between_orders & (panel.stop | self.stepping)):
                m.d.sync += self.cause.eq(Status.STOPPED)

        starved = control.wants_word & ~self.reader.valid
        free = (self.cause == Status.RUNNING) & ~self.printer_busy
        may_go = free & (control.access == Step.WAIT) & (self.lag == 0)
        m.d.comb += control.go.eq(may_go & ~starved)
        with m.If(self.time.idle_3):
            with m.If(may_go & control.wants_word):
                m.d.comb += [self.reader.ready.eq(1), self.load.eq(self.reader.valid)]
            m.d.sync += control.live.eq(control.go)
            with m.If(~control.go):
                m.d.sync += self.lag.eq(self.lag + 1)

            m.d.sync += panel.status.eq(self.cause)
            with m.If(self.cause == Status.RUNNING):
                with m.If(self.printer_busy):
                    m.d.sync += panel.status.eq(Status.OUTPUT)
                with m.Elif(starved):
                    m.d.sync += panel.status.eq(Status.INPUT)
