"""The control unit: holds the order, and chooses each minor cycle's work in the one before.

Four addresses and the order times are documented; the steps are our convention, fitted to them.
Their sequence comes from the order table in isa.py.

    pulse 44   choose the coming step
    pulse 45   choose its address, and check a new order
    pulse 46   see whether its word will be passing; the Williams tubes are read
    pulse 47   commit, if the console lets the machine go on
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.isa import (
    ADDRESS_BITS,
    BLOCK_WORDS,
    SEAC,
    STEPS,
    TRANSFER_OPS,
    WORD_BITS,
    Model,
    Op,
    Unit,
    Work,
    ops_with,
)
from seac.hdl.layouts import ORDER
from seac.hdl.registers import Register, Registers, Role
from seac.hdl.steps import MEMORY_STEPS, WRITE_STEPS, Step
from seac.hdl.timing import STROBES, phases

CODE_BITS = len(STROBES["code_time"])
_STEPS_OF_ORDERS = [step for step in Step if step not in (Step.START, Step.WAIT)]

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

    def __init__(self, start: int = 0, model: Model = SEAC) -> None:
        super().__init__(
            {
                "time": In(phases(model)),
                "console": Out(SUPERVISION),
                "bus": In(1),
                "less": In(1),
                "device_done": In(1),
                "order": Out(ORDER),
                "address": Out(ADDRESS_BITS),
                "needs_memory": Out(1),
                "next": Out(ADDRESS_BITS, init=start),  # the address of the current order
            }
        )
        self._model = model
        self.code = Signal(CODE_BITS)
        self.addresses = Signal(WORD_BITS - CODE_BITS)
        self.step = Signal(Step)  # where the program is, even while it waits
        self.coming = Signal(Step)
        self.word_ready = Signal()
        self.rounds = Signal(range(model.rounds(Work.DIVIDE)))
        self.words = Signal(range(BLOCK_WORDS))  # moved so far by an input or output order
        self.device_started = Signal()

    def registers(self) -> Registers:
        return {
            "order": Register(Cat(self.code, self.addresses)),
            "address": Register(self.address),
            "step": Register(self.step, names=Step),
            "action": Register(self.console.action, names=Step),
            "coming_step": Register(self.coming, names=Step),
            "needs_memory": Register(self.needs_memory),
            "word_at_hand": Register(self.word_ready),
            "ends_order": Register(self.console.ends_order),
            "illegal": Register(self.console.illegal, steady=0),
            "rounds": Register(self.rounds),
            "words_moved": Register(self.words),
            "device_started": Register(self.device_started),
            "next": Register(self.next, Role.LASTING),
        }

    def steering(self) -> list[list[tuple[Value, int]]]:
        """The registers that decide what a minor cycle does, with every set of values that they
        take as one begins: the step, its memory, and the operation where the units heed it."""
        heeding = (Step.COMPUTE, Step.DEVICE)
        cases = []
        for step in _STEPS_OF_ORDERS:
            doing = [(self.step, step.value), (self.console.action, step.value)]
            ops = (
                [[(self.code[1:], op.value)] for op in ops_with(step)] if step in heeding else [[]]
            )
            memories: list[list[tuple[Value, int]]] = [[]]
            if step in MEMORY_STEPS:
                memories = [[(self.address[-1], in_williams)] for in_williams in (0, 1)]
                cases.append([(self.step, step.value), (self.console.action, Step.WAIT.value)])
            cases += [doing + op + memory for op in ops for memory in memories]
        return cases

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
            m.d.sync += self.word_ready.eq(~self.needs_memory | console.in_williams | in_place)
        with m.If(time.idle_3):
            self._commit(m)
        with m.If(console.jump):
            m.d.sync += [self.next.eq(console.address), self.step.eq(Step.FETCH), self.words.eq(0)]
        return m

    def _after(self, step: Step) -> Value:
        """The step that the order table puts after this one. After the last, that is FETCH."""
        ops_by_follower: dict[Step, list[Op]] = {}
        for op in Op:
            steps = (Step.FETCH, *STEPS[op.work], Step.FETCH)
            if step in steps:
                ops_by_follower.setdefault(steps[steps.index(step) + 1], []).append(op)
        commonest, *others = sorted(ops_by_follower, key=lambda each: -len(ops_by_follower[each]))
        follower = Value.cast(commonest)
        for other in others:
            follower = Mux(self.order.op.matches(*ops_by_follower[other]), other, follower)
        return follower

    def _choose_step(self, m: Module) -> None:
        console, op = self.console, self.order.op
        following = Signal(Step)
        last_step = Signal()
        m.d.comb += following.eq(self.step)

        def move_on(step: Step) -> None:
            m.d.comb += [
                following.eq(self._after(step)),
                last_step.eq(self._after(step) == Step.FETCH),
            ]

        with m.If(console.live), m.Switch(console.action):
            with m.Case(Step.START):
                m.d.comb += following.eq(Step.FETCH)
            for step in (Step.FETCH, Step.READ_BETA, Step.READ_ALPHA, Step.DECIDE, Step.READ_OUT):
                with m.Case(step):
                    move_on(step)
            with m.Case(Step.COMPUTE):
                m.d.sync += self.rounds.eq(self.rounds + 1)
                with m.If(self.rounds == self._last_round()):
                    move_on(Step.COMPUTE)
            with m.Case(*WRITE_STEPS, Step.WRITE_TUBES):
                with m.If(console.in_williams & (console.action != Step.WRITE_TUBES)):
                    m.d.comb += following.eq(Step.WRITE_TUBES)
                with m.Else():
                    m.d.comb += last_step.eq(1)  # nothing follows a write
            with m.Case(Step.DEVICE):
                m.d.sync += self.device_started.eq(~self.device_done)
                with m.If(self.device_done):
                    move_on(Step.DEVICE)
        with m.If(console.action == Step.READ_ALPHA):
            m.d.sync += self.rounds.eq(0)

        block = op.matches(*TRANSFER_OPS) & ~self.order.beta[0]
        more_words = block & (self.words != BLOCK_WORDS - 1)
        m.d.sync += [self.coming.eq(following), console.ends_order.eq(last_step & ~more_words)]
        with m.If(last_step & more_words):
            m.d.sync += [self.coming.eq(self._after(Step.FETCH)), self.words.eq(self.words + 1)]
        with m.Elif(last_step):
            m.d.sync += [self.coming.eq(Step.FETCH), self.words.eq(0)]

    def _last_round(self) -> Value | int:
        multiply, divide = (self._model.rounds(work) - 1 for work in (Work.MULTIPLY, Work.DIVIDE))
        dividing = self.order.op.matches(*(op for op in Op if op.work == Work.DIVIDE))
        return divide if divide == multiply else Mux(dividing, divide, multiply)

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
        m.d.sync += console.action.eq(Mux(self.word_ready, wanted, Step.WAIT))
        with m.If(~console.illegal):
            m.d.sync += self.step.eq(self.coming)
        with m.If(console.ends_order):
            m.d.sync += self.next.eq(self.address)
