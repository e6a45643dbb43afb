"""The serial arithmetic unit. That it was serial is documented; its circuit is our convention.

docs/changing.md has a timing diagram of an addition. This is the datapath:

              ┌──────────────────────────────────────────────┐
              ▼                                              │
    bus ──┬─▶ accumulator ──▶ halve, double ──▶ x ┌───────┐  │
          │                   or negate           │ adder ├──┴─ sum ──▶ result
          ├─▶ beta ─────────▶ gate, scale ────▶ y └─▲───┬─┘
          │                   or negate             └───┘ carry
          │                     ▲ digit
          └─▶ multiplier ───────┴─────────────────────────────────────▶ result

The three registers are loops, one minor cycle long, that never stop, like short delay lines. During
pulse n, a loop's tap 0 holds digit n of its number (digits are 1 to 44; signs are kept apart).
Reading one tap further on halves the number, and reading one tap back doubles it.
"""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.adder import SerialAdder
from seac.hdl.isa import (
    FRACTION_BITS,
    MAGNITUDE_BITS,
    MINOR_CYCLE,
    ORDER_FIELDS,
    SEAC,
    WORD_BITS,
    Model,
    Op,
)
from seac.hdl.registers import Register, Registers, Role
from seac.hdl.steps import Step
from seac.hdl.timing import during, phases

TIMES_FOUR = FRACTION_BITS - MAGNITUDE_BITS  # a tap, counted back from the loop's far end


class Arithmetic(wiring.Component):
    """Takes bit n of an operand from `bus` during pulse n of READ_BETA and READ_ALPHA. During pulse
    n of WRITE, `result` is bit n of the result, and `write` says whether to store it. After
    READ_ALPHA, `minus` is the result's sign or, for a comparison, whether α is the lesser."""

    def __init__(self, model: Model = SEAC) -> None:
        super().__init__(
            {
                "time": In(phases(model)),
                "action": In(Step),
                "op": In(ORDER_FIELDS["op"].width),
                "bus": In(1),
                "result": Out(1),
                "write": Out(1),
                "minus": Out(1),
                "overflow": Out(1),
            }
        )
        self._adders = [SerialAdder() for _ in range(model.multiplier_digits)]
        self.adder = self._adders[0]  # the others only multiply
        self.beta = Signal(MINOR_CYCLE)
        self.accumulator = Signal(MINOR_CYCLE)
        self.multiplier = Signal(MINOR_CYCLE)  # becomes the low product or the quotient
        self.accumulator_delayed = Signal()
        self.multiplier_delayed = Signal()
        self.multiplier_digit = Signal(model.multiplier_digits)
        self.alpha_sign = Signal()
        self.beta_sign = Signal()
        self.less = Signal()  # α's magnitude is below `compared`, in the digits so far
        self.differ = Signal()
        self.alpha_nonzero = Signal()
        self.negate_accumulator = Signal()
        self.negate_beta = Signal()  # in a division, also the latest digit of the quotient

        # Wires that an operation may drive.
        self.accumulator_in = Signal()
        self.multiplier_in = Signal()
        self.compared = Signal()  # with α as it arrives: β, unless the operation says otherwise
        self.result_digit = Signal()
        self.replaces = Signal(init=1)  # this bit of the result takes the place of γ's

        self._reading_alpha = self.action == Step.READ_ALPHA
        self._operands_in = self._reading_alpha & self.time.idle_3
        self._computing = self.action == Step.COMPUTE
        self._writing = self.action == Step.WRITE

    def registers(self) -> Registers:
        own = (
            *("beta", "accumulator", "multiplier", "accumulator_delayed", "multiplier_delayed"),
            *("multiplier_digit", "alpha_sign", "beta_sign", "minus", "less", "differ"),
            *("alpha_nonzero", "negate_accumulator", "negate_beta"),
        )
        return {
            **{name: Register(getattr(self, name)) for name in own},
            "carry": Register(Cat(adder.carry for adder in self._adders)),
            "overflow": Register(self.overflow, Role.LASTING),
        }

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for number, adder in enumerate(self._adders):
            m.submodules[f"adder_{number}" if number else "adder"] = adder
            m.d.comb += [
                adder.start.eq(self._operands_in | self._computing & self.time.idle_3),
                adder.enable.eq(self._computing),
                adder.carry_in.eq(0),
            ]
        self._take_operands(m)
        with m.Switch(self.op):
            with m.Case(Op.ADD, Op.SUB, Op.CMP):
                self._add(m)
            with m.Case(Op.CMPM):
                self._compare_magnitudes(m)
            with m.Case(Op.MUL, Op.MULR, Op.MULL):
                self._multiply(m)
            with m.Case(Op.DIV):
                self._divide(m)
            with m.Case(Op.MASK):
                self._mask(m)
        self._deliver(m)
        return m

    def _take_operands(self, m: Module) -> None:
        """β goes into its loop. α goes into the other two, and is compared with β on the way."""
        time = self.time
        digit = Signal()
        beta_in = Signal()
        m.d.comb += [
            digit.eq(self.bus & time.digit_time),
            beta_in.eq(Mux(self.action == Step.READ_BETA, digit, self.beta[0])),
            self.accumulator_in.eq(Mux(self._reading_alpha, digit, self.accumulator[0])),
            self.multiplier_in.eq(Mux(self._reading_alpha, digit, self.multiplier[0])),
            self.compared.eq(self.beta[0]),
        ]
        m.d.sync += [
            self.beta.eq(Cat(self.beta[1:], beta_in)),
            self.accumulator.eq(Cat(self.accumulator[1:], self.accumulator_in)),
            self.multiplier.eq(Cat(self.multiplier[1:], self.multiplier_in)),
            self.accumulator_delayed.eq(self.accumulator[0] & ~time.idle_3),
            self.multiplier_delayed.eq(Mux(time.sign_time, self.negate_beta, self.multiplier[0])),
        ]
        with m.If((self.action == Step.READ_BETA) & time.sign_time):
            m.d.sync += self.beta_sign.eq(self.bus)
        with m.If(self._reading_alpha & time.sign_time):
            m.d.sync += self.alpha_sign.eq(self.bus)
            m.d.sync += [self.less.eq(0), self.differ.eq(0), self.alpha_nonzero.eq(0)]
        with m.Elif(self._reading_alpha):
            unequal = digit ^ self.compared  # the last digit that differs decides
            m.d.sync += [
                self.less.eq(~digit & self.compared | ~unequal & self.less),
                self.differ.eq(self.differ | unequal),
                self.alpha_nonzero.eq(self.alpha_nonzero | digit),
            ]

    def _add(self, m: Module) -> None:
        """With like signs, add the magnitudes. Otherwise take the lesser from the greater, by
        adding its complement and a carry. A comparison needs only the sign of α − β."""
        unlike = self.alpha_sign ^ self.beta_sign ^ (self.op != Op.ADD)
        sign_of_difference = self.differ & (self.alpha_sign ^ self.less)
        sign_of_sum = self.alpha_sign & (self.differ | self.alpha_nonzero)  # zero is plus
        with m.If(self._operands_in):
            m.d.comb += self.adder.carry_in.eq(unlike)
            m.d.sync += [
                self.minus.eq(Mux(unlike, sign_of_difference, sign_of_sum)),
                self.negate_accumulator.eq(unlike & self.less),
                self.negate_beta.eq(unlike & ~self.less),
            ]
        m.d.comb += [
            self.adder.enable.eq(self._writing),  # the sum is formed on its way to the memory
            self.adder.x.eq(self.accumulator[0] ^ self.negate_accumulator),
            self.adder.y.eq(self.beta[0] ^ self.negate_beta),
            self.result_digit.eq(self.adder.sum),
        ]

    def _compare_magnitudes(self, m: Module) -> None:
        with m.If(self._operands_in):
            m.d.sync += self.minus.eq(self.less)

    def _multiply(self, m: Module) -> None:
        """Each round halves the accumulator, and adds β if α's next digit is 1. The product's low
        digits move into the top of the multiplier loop as α's leave it. With more adders a round
        takes as many digits, and each adder adds β one place higher than the one before."""
        time, digits = self.time, len(self._adders)
        # The pulse of the accumulator's lowest digit. A sum of four has no pulse to spare.
        lowest = min(1, MINOR_CYCLE - MAGNITUDE_BITS - digits)

        with m.If(self._reading_alpha):  # the rounds turn this 1 into half of the last place
            rounding = during(time, [FRACTION_BITS - 1 + digits + lowest])
            m.d.comb += self.accumulator_in.eq((self.op == Op.MULR) & rounding)
        with m.If(self._operands_in):
            m.d.sync += self.minus.eq(self.alpha_sign ^ self.beta_sign)

        coming = self.multiplier[1 : 1 + digits]
        adds = (
            self.multiplier_digit if lowest else Mux(time.sign_time, coming, self.multiplier_digit)
        )
        total = self.accumulator[digits] & ~during(time, range(MINOR_CYCLE - digits, MINOR_CYCLE))
        for place, adder in enumerate(self._adders):
            m.d.comb += [adder.x.eq(total), adder.y.eq(self.beta[1 - lowest - place] & adds[place])]
            total = adder.sum
        with m.If(self._computing):
            at_top = during(time, range(WORD_BITS - digits, WORD_BITS))
            finished_digit = self.accumulator[lowest + digits - WORD_BITS]
            shifted = Mux(at_top, finished_digit, self.multiplier[digits])
            m.d.comb += [
                self.accumulator_in.eq(total),
                self.multiplier_in.eq(shifted & time.digit_time),
            ]
            with m.If(time.sign_time):
                m.d.sync += self.multiplier_digit.eq(coming)

        with m.If(self.op == Op.MULL):
            fraction = ~(time.units_time | time.last_digit)
            m.d.comb += self.result_digit.eq(self.multiplier[0] & fraction)
        with m.Else():
            tap = TIMES_FOUR + digits + lowest - 1
            high = self.accumulator_delayed if tap < 0 else self.accumulator[tap] & ~time.idle_3
            m.d.comb += self.result_digit.eq(high)

    def _divide(self, m: Module) -> None:
        """Each round doubles the remainder, and subtracts 4β if the remainder was plus or adds it
        if not, so that nothing need be restored. Each subtraction is a 1 in the quotient."""
        time, adder = self.time, self.adder
        m.d.comb += [
            self.compared.eq(self.beta[TIMES_FOUR]),
            adder.x.eq(self.accumulator_delayed),
            adder.y.eq(self.beta[TIMES_FOUR] ^ self.negate_beta),
        ]
        with m.If(self._operands_in):
            m.d.comb += adder.carry_in.eq(1)
            m.d.sync += [self.minus.eq(self.alpha_sign ^ self.beta_sign), self.negate_beta.eq(1)]
        with m.If(self._computing):
            m.d.comb += [
                self.accumulator_in.eq(adder.sum),
                self.multiplier_in.eq(self.multiplier_delayed & time.digit_time),
            ]
            with m.If(time.idle_3):  # the sum's last bit is the remainder's sign
                m.d.comb += adder.carry_in.eq(~adder.sum)
                m.d.sync += self.negate_beta.eq(~adder.sum)
        too_big = ~self.less  # α is at least 4β: the result is all ones, and they overflow
        m.d.comb += self.result_digit.eq(self.multiplier_delayed & time.digit_time | too_big)

    def _mask(self, m: Module) -> None:
        """α goes to the memory as it is, but is written only where β has a 1."""
        with m.If(self._operands_in):
            m.d.sync += self.minus.eq(self.alpha_sign)
        m.d.comb += [
            self.result_digit.eq(self.accumulator[0]),
            self.replaces.eq(Mux(self.time.sign_time, self.beta_sign, self.beta[0])),
        ]

    def _deliver(self, m: Module) -> None:
        """The sign goes first. A 1 that comes out after the word has passed did not fit."""
        time = self.time
        m.d.comb += self.result.eq(Mux(time.sign_time, self.minus, self.result_digit))
        with m.If(self._writing):
            m.d.comb += self.write.eq(time.word_time & self.replaces)
            with m.If(~time.word_time & self.result_digit):
                m.d.sync += self.overflow.eq(1)
