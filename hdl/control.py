"""The control unit: holds the order, and chooses each minor cycle's work in the one before.

Four addresses and the order times are documented; the steps are our convention, fitted to them.

    pulse 44   choose the coming step
    pulse 45   choose its address, and check a new order
    pulse 46   see whether its word will be at hand; the Williams tubes are read
    pulse 47   commit, if the console lets the machine go on
"""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.isa import (
    ADDRESS_BITS,
    BLOCK_WORDS,
    COMPARE_OPS,
    LONG_OPS,
    MULTIPLY_STEPS,
    TRANSFER_OPS,
    WORD_BITS,
    Op,
    Unit,
)
from seac.hdl.layouts import ORDER
from seac.hdl.steps import MEMORY_STEPS, Step
from seac.hdl.timing import PHASES, STROBES

CODE_BITS = len(STROBES["code_time"])

# Between the control unit (Out) and the console (In).
SUPERVISION = wiring.Signature(
    {
        "action": Out(Step),  # what this minor cycle does
        "in_williams": Out(1),  # whether its address is there; from pulse 46, the coming one's
        "ends_order": Out(1),  # from pulse 45
        "halt_flag": Out(1),
        "illegal": Out(1),  # from pulse 46
        "wants_word": Out(1),  # from pulse 46: the coming step needs a word of input first
        "live": In(1, init=1),  # this minor cycle belongs to the program, and counts
        "go": In(1),  # at pulse 47: so will the next
        "access": In(Step, init=Step.WAIT),  # from pulse 45: a step that the console asks for
        "address": In(ADDRESS_BITS),  # of that step, or of a jump
        "jump": In(1),
    }
)


class Control(wiring.Component):
    """Takes bit n of an order from `bus` during pulse n of FETCH. `address` and `needs_memory`
    change after pulse 45, when the word has passed; `console.action` changes after pulse 47."""

    def __init__(self, start: int = 0) -> None:
        super().__init__(
            {
                "time": In(PHASES),
                "console": Out(SUPERVISION),
                "bus": In(1),
                "less": In(1),
                "device_done": In(1),
                "order": Out(ORDER),
                "address": Out(ADDRESS_BITS),
                "needs_memory": Out(1),
                "next": Out(ADDRESS_BITS, init=start),  # the address of the order in hand
            }
        )
        self.code = Signal(CODE_BITS)
        self.addresses = Signal(WORD_BITS - CODE_BITS)
        self.step = Signal(Step)  # where the program is, even while it waits
        self.coming = Signal(Step)
        self.at_hand = Signal()
        self.rounds = Signal(range(MULTIPLY_STEPS))
        self.words = Signal(range(BLOCK_WORDS))  # moved so far by an input or output order
        self.device_started = Signal()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        time, console, order = self.time, self.console, self.order
        m.d.comb += [
            order.eq(Cat(self.code, self.addresses)),
            console.halt_flag.eq(order.halt),
            console.in_williams.eq(self.address[-1]),
            console.wants_word.eq(
                (self.coming == Step.DEVICE)
                & (order.op == Op.IN)
                & ~self.device_started
                & ~console.illegal
            ),
        ]
        # The code stops shifting as soon as it is in, so that pulse 44 can already use it.
        with m.If(console.action == Step.FETCH):
            with m.If(time.code_time):
                m.d.sync += self.code.eq(Cat(self.code[1:], self.bus))
            with m.If(time.word_time):
                m.d.sync += self.addresses.eq(Cat(self.addresses[1:], self.bus))

        with m.If(time.last_digit):
            self._choose_step(m)
        with m.If(time.idle_1):
            self._choose_address(m)
        with m.If(time.idle_2):
            passing_next = (time.minor + 1)[: len(time.minor)]
            in_place = self.address[: len(time.minor)] == passing_next
            m.d.sync += self.at_hand.eq(~self.needs_memory | console.in_williams | in_place)
        with m.If(time.idle_3):
            self._commit(m)
        with m.If(console.jump):
            m.d.sync += [self.next.eq(console.address), self.step.eq(Step.FETCH), self.words.eq(0)]
        return m

    def _choose_step(self, m: Module) -> None:
        console, op = self.console, self.order.op
        written = Signal()
        word_moved = Signal()
        finished = Signal()
        transfer_step = Mux(op == Op.IN, Step.DEVICE, Step.READ_OUT)

        m.d.sync += [self.coming.eq(self.step), console.ends_order.eq(finished)]
        with m.If(console.live), m.Switch(console.action):
            with m.Case(Step.START):
                m.d.sync += self.coming.eq(Step.FETCH)
            with m.Case(Step.FETCH):
                first = Mux(op.matches(*TRANSFER_OPS), transfer_step, Step.READ_BETA)
                m.d.sync += self.coming.eq(first)
            with m.Case(Step.READ_BETA):
                m.d.sync += self.coming.eq(Step.READ_ALPHA)
            with m.Case(Step.READ_ALPHA):
                m.d.sync += self.rounds.eq(0)
                with m.If(op.matches(*LONG_OPS)):
                    m.d.sync += self.coming.eq(Step.COMPUTE)
                with m.Elif(op.matches(*COMPARE_OPS)):
                    m.d.sync += self.coming.eq(Step.DECIDE)
                with m.Else():
                    m.d.sync += self.coming.eq(Step.WRITE)
            with m.Case(Step.COMPUTE):
                m.d.sync += self.rounds.eq(self.rounds + 1)
                with m.If(self.rounds == MULTIPLY_STEPS - 1):
                    m.d.sync += self.coming.eq(Step.WRITE)
            with m.Case(Step.DECIDE):
                m.d.comb += finished.eq(1)
            with m.Case(Step.WRITE, Step.WRITE_IN):
                m.d.comb += written.eq(~console.in_williams)
                m.d.sync += self.coming.eq(Step.WRITE_TUBES)
            with m.Case(Step.WRITE_TUBES):
                m.d.comb += written.eq(1)
            with m.Case(Step.READ_OUT):
                m.d.sync += self.coming.eq(Step.DEVICE)
            with m.Case(Step.DEVICE):
                m.d.sync += self.device_started.eq(~self.device_done)
                with m.If(self.device_done):
                    m.d.comb += word_moved.eq(op == Op.OUT)
                    m.d.sync += self.coming.eq(Step.WRITE_IN)

        # Each of these overrides the choice above it.
        with m.If(written & (op == Op.IN)):
            m.d.comb += word_moved.eq(1)
        with m.Elif(written):
            m.d.comb += finished.eq(1)
        with m.If(word_moved):
            m.d.sync += [self.coming.eq(transfer_step), self.words.eq(self.words + 1)]
            with m.If(self.order.beta[0] | (self.words == BLOCK_WORDS - 1)):
                m.d.comb += finished.eq(1)
        with m.If(finished):
            m.d.sync += [self.coming.eq(Step.FETCH), self.words.eq(0)]

    def _choose_address(self, m: Module) -> None:
        console, order = self.console, self.order
        taken = (console.action == Step.DECIDE) & self.less
        m.d.sync += self.needs_memory.eq(self.coming.matches(*MEMORY_STEPS))
        with m.If(console.access != Step.WAIT):
            m.d.sync += [
                self.address.eq(console.address),
                self.needs_memory.eq(console.access != Step.WRITE_TUBES),
            ]
        with m.Elif(self.coming == Step.READ_BETA):
            m.d.sync += self.address.eq(order.beta)
        with m.Elif(self.coming == Step.READ_ALPHA):
            m.d.sync += self.address.eq(order.alpha)
        with m.Elif((self.coming != Step.FETCH) | taken):
            m.d.sync += self.address.eq(order.gamma + self.words)
        with m.Else():
            m.d.sync += self.address.eq(Mux(console.ends_order, order.delta, self.next))

        no_such_unit = order.op.matches(*TRANSFER_OPS) & ~order.alpha.matches(*Unit)
        unknown = ~order.op.matches(*Op) | no_such_unit
        m.d.sync += console.illegal.eq((console.action == Step.FETCH) & unknown)

    def _commit(self, m: Module) -> None:
        console = self.console
        wanted = Mux(console.go, self.coming, console.access)
        m.d.sync += console.action.eq(Mux(self.at_hand, wanted, Step.WAIT))
        with m.If(~console.illegal):
            m.d.sync += self.step.eq(self.coming)
        with m.If(console.ends_order):
            m.d.sync += self.next.eq(self.address)
