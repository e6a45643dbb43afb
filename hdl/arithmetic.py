"""The serial arithmetic unit. That it was serial is documented; its circuit is our convention.

Its three registers are loops one minor cycle long that never stop, like short delay lines. During
pulse n, a loop's tap 0 gives digit n of its number (digits are 1 to 44; signs are kept apart).
Reading one tap further on halves the number, and reading through a one-pulse delay doubles it.
One adder does all the work:

- add, subtract: compare the magnitudes as α arrives, then add or subtract on the way to memory;
- multiply: 44 rounds of  accumulator ← accumulator / 2 + (β if the next digit of α is 1);
- divide: 44 rounds of  accumulator ← 2·accumulator ∓ 4β, without restoring.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.adder import SerialAdder
from seac.hdl.isa import (
    FRACTION_BITS,
    MAGNITUDE_BITS,
    MINOR_CYCLE,
    ORDER_FIELDS,
    Op,
)
from seac.hdl.steps import Step
from seac.hdl.timing import PHASES

# The tap that gives a number times 4, and the one that holds digit 1 while digit 44 is formed.
TIMES_FOUR = MINOR_CYCLE - (MAGNITUDE_BITS - FRACTION_BITS)
LOWEST_DIGIT = MINOR_CYCLE - (MAGNITUDE_BITS - 1)


class Arithmetic(wiring.Component):
    """Takes bit n of an operand from `bus` during pulse n of READ_BETA and READ_ALPHA. During pulse
    n of WRITE, `result` is bit n of the result, and `write` says whether to store it. After
    READ_ALPHA, `minus` is the result's sign or, for a comparison, whether α is the lesser."""

    def __init__(self) -> None:
        super().__init__(
            {
                "time": In(PHASES),
                "action": In(Step),
                "op": In(ORDER_FIELDS["op"].width),
                "bus": In(1),
                "result": Out(1),
                "write": Out(1),
                "minus": Out(1),
                "overflow": Out(1),
            }
        )
        self.adder = SerialAdder()
        self.beta = Signal(MINOR_CYCLE)
        self.accumulator = Signal(MINOR_CYCLE)
        self.multiplier = Signal(MINOR_CYCLE)  # gives way to the low product or the quotient
        self.accumulator_delayed = Signal()
        self.multiplier_delayed = Signal()
        self.multiplier_digit = Signal()
        self.alpha_sign = Signal()
        self.beta_sign = Signal()
        self.less = Signal()  # |α| < |β| so far; for a division, |α| < 4|β|
        self.differ = Signal()
        self.alpha_nonzero = Signal()
        self.negate_accumulator = Signal()
        self.negate_beta = Signal()  # in a division, also the latest digit of the quotient

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.adder = self.adder
        digit = Signal()
        m.d.comb += digit.eq(self.bus & self.time.digit_time)
        self._circulate(m, digit)
        self._compare(m, digit)
        self._add(m)
        self._deliver(m)
        return m

    @property
    def _multiplying(self) -> Value:
        return self.op.matches(Op.MUL, Op.MULR, Op.MULL)

    def _circulate(self, m: Module, digit: Signal) -> None:
        time = self.time
        beta_in = Signal()
        accumulator_in = Signal()
        multiplier_in = Signal()
        for loop, entering in (
            (self.beta, beta_in),
            (self.accumulator, accumulator_in),
            (self.multiplier, multiplier_in),
        ):
            m.d.comb += entering.eq(loop[0])
            m.d.sync += loop.eq(Cat(loop[1:], entering))
        m.d.sync += [
            self.accumulator_delayed.eq(self.accumulator[0] & ~time.idle_3),
            self.multiplier_delayed.eq(Mux(time.sign_time, self.negate_beta, self.multiplier[0])),
        ]

        with m.Switch(self.action):
            with m.Case(Step.READ_BETA):
                m.d.comb += beta_in.eq(digit)
                with m.If(time.sign_time):
                    m.d.sync += self.beta_sign.eq(self.bus)
            with m.Case(Step.READ_ALPHA):
                # The rounds turn a 1 in the units digit into half the product's last place.
                rounding = (self.op == Op.MULR) & time.units_time
                m.d.comb += [
                    multiplier_in.eq(digit),
                    accumulator_in.eq(Mux(self._multiplying, rounding, digit)),
                ]
                with m.If(time.sign_time):
                    m.d.sync += self.alpha_sign.eq(self.bus)
            with m.Case(Step.COMPUTE):
                halved = Mux(time.last_digit, self.accumulator[LOWEST_DIGIT], self.multiplier[1])
                shifted = Mux(self.op == Op.DIV, self.multiplier_delayed, halved)
                m.d.comb += [
                    multiplier_in.eq(shifted & time.digit_time),
                    accumulator_in.eq(self.adder.sum),
                ]
                with m.If(time.sign_time):
                    m.d.sync += self.multiplier_digit.eq(self.multiplier[1])

    def _compare(self, m: Module, digit: Signal) -> None:
        """While α arrives, find the result's sign and which magnitude to take from which."""
        other = Mux(self.op == Op.DIV, self.beta[TIMES_FOUR], self.beta[0])
        addend_sign = self.beta_sign ^ self.op.matches(Op.SUB, Op.CMP)
        unlike = self.alpha_sign ^ addend_sign
        exact_sum_minus = Mux(
            unlike,
            self.differ & (self.alpha_sign ^ self.less),
            self.alpha_sign & (self.differ | self.alpha_nonzero),
        )
        with m.If(self.action == Step.READ_ALPHA):
            with m.If(self.time.sign_time):
                m.d.sync += [self.less.eq(0), self.differ.eq(0), self.alpha_nonzero.eq(0)]
            with m.Else():
                unequal = digit ^ other
                m.d.sync += [
                    self.less.eq(~digit & other | ~unequal & self.less),
                    self.differ.eq(self.differ | unequal),
                    self.alpha_nonzero.eq(self.alpha_nonzero | digit),
                ]
            with m.If(self.time.idle_3):
                m.d.sync += [self.negate_accumulator.eq(0), self.negate_beta.eq(0)]
                with m.Switch(self.op):
                    with m.Case(Op.ADD, Op.SUB, Op.CMP):
                        m.d.comb += self.adder.carry_in.eq(unlike)
                        m.d.sync += [
                            self.minus.eq(exact_sum_minus),
                            self.negate_accumulator.eq(unlike & self.less),
                            self.negate_beta.eq(unlike & ~self.less),
                        ]
                    with m.Case(Op.CMPM):
                        m.d.sync += self.minus.eq(self.less)
                    with m.Case(Op.MASK):
                        m.d.sync += self.minus.eq(self.alpha_sign)
                    with m.Default():
                        m.d.comb += self.adder.carry_in.eq(self.op == Op.DIV)
                        m.d.sync += [
                            self.minus.eq(self.alpha_sign ^ self.beta_sign),
                            self.negate_beta.eq(self.op == Op.DIV),
                        ]

    def _add(self, m: Module) -> None:
        adder, time = self.adder, self.time
        computing = self.action == Step.COMPUTE
        m.d.comb += [
            adder.start.eq(time.idle_3 & self.action.matches(Step.READ_ALPHA, Step.COMPUTE)),
            adder.enable.eq(
                computing | (self.action == Step.WRITE) & self.op.matches(Op.ADD, Op.SUB)
            ),
        ]
        with m.If(self._multiplying):
            m.d.comb += [
                adder.x.eq(self.accumulator[1] & ~time.idle_3),
                adder.y.eq(self.beta[0] & self.multiplier_digit),
            ]
        with m.Elif(self.op == Op.DIV):
            m.d.comb += [
                adder.x.eq(self.accumulator_delayed),
                adder.y.eq(self.beta[TIMES_FOUR] ^ self.negate_beta),
            ]
            # The sum's last bit is the remainder's sign: subtract again if it is plus.
            with m.If(computing & time.idle_3):
                m.d.comb += adder.carry_in.eq(~adder.sum)
                m.d.sync += self.negate_beta.eq(~adder.sum)
        with m.Else():
            m.d.comb += [
                adder.x.eq(self.accumulator[0] ^ self.negate_accumulator),
                adder.y.eq(self.beta[0] ^ self.negate_beta),
            ]

    def _deliver(self, m: Module) -> None:
        """Digits that come out after the word has passed did not fit."""
        time = self.time
        digit = Signal(name="result_digit")
        wanted = Signal(init=1)
        with m.Switch(self.op):
            with m.Case(Op.ADD, Op.SUB):
                m.d.comb += digit.eq(self.adder.sum)
            with m.Case(Op.MUL, Op.MULR):
                m.d.comb += digit.eq(self.accumulator_delayed)
            with m.Case(Op.MULL):
                m.d.comb += digit.eq(self.multiplier[0] & ~(time.units_time | time.last_digit))
            with m.Case(Op.DIV):
                m.d.comb += digit.eq(self.multiplier_delayed & time.digit_time | ~self.less)
            with m.Default():
                m.d.comb += [
                    digit.eq(self.accumulator[0]),
                    wanted.eq(Mux(time.sign_time, self.beta_sign, self.beta[0])),
                ]
        m.d.comb += self.result.eq(Mux(time.sign_time, self.minus, digit))
        with m.If(self.action == Step.WRITE):
            m.d.comb += self.write.eq(time.word_time & wanted)
            with m.If(~time.word_time & digit):
                m.d.sync += self.overflow.eq(1)
