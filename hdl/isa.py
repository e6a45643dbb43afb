"""The machine in one place: its words, its orders and its models. docs/machine.md grades each fact.

The control unit is built from these tables, and everything else takes its timing from them. This
is plain Python, so that the assembler can start without importing Amaranth.
"""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cache
from itertools import product
from typing import NamedTuple, Self

from seac.hdl.errors import SeacError
from seac.hdl.steps import MEMORY_STEPS, WRITE_STEPS, Step

PULSES_PER_SECOND = 1_000_000
MINOR_CYCLE = 48  # pulses: a word, then three idle ones

WORD_BITS = 45  # bit 0 is the sign
MAGNITUDE_BITS = WORD_BITS - 1
FRACTION_BITS = 42
WORD_MASK = (1 << WORD_BITS) - 1
MAGNITUDE_MASK = (1 << MAGNITUDE_BITS) - 1

ADDRESS_BITS = 10
MEMORY_WORDS = 1 << ADDRESS_BITS
WILLIAMS_BASE = WILLIAMS_SPOTS = MEMORY_WORDS // 2  # an address's top bit chooses the memory
WILLIAMS_TUBES = MINOR_CYCLE  # the shift register goes round once in a minor cycle
WILLIAMS_SLOT = 12  # pulses

BLOCK_WORDS = 8  # moved by an input or output order whose β is even


class Work(Enum):
    """The kinds of order. Those of one kind go through the same steps."""

    COMBINE = auto()  # the result is formed on its way to the memory
    MULTIPLY = auto()
    DIVIDE = auto()
    COMPARE = auto()
    READ_IN = auto()
    PRINT_OUT = auto()


# What follows the fetch. An input or output order goes through its steps once for each word.
STEPS = {
    Work.COMBINE: (Step.READ_BETA, Step.READ_ALPHA, Step.WRITE),
    Work.MULTIPLY: (Step.READ_BETA, Step.READ_ALPHA, Step.COMPUTE, Step.WRITE),
    Work.DIVIDE: (Step.READ_BETA, Step.READ_ALPHA, Step.COMPUTE, Step.WRITE),
    Work.COMPARE: (Step.READ_BETA, Step.READ_ALPHA, Step.DECIDE),
    Work.READ_IN: (Step.DEVICE, Step.WRITE_IN),
    Work.PRINT_OUT: (Step.READ_OUT, Step.DEVICE),
}
FIRST_FETCH = len([Step.START])  # the minor cycles before it, a step each


class Op(IntEnum):
    """The order table: each order's mnemonic, its code and its kind."""

    ADD = 0x5, Work.COMBINE
    SUB = 0x4, Work.COMBINE
    MUL = 0x8, Work.MULTIPLY
    MULR = 0x9, Work.MULTIPLY
    MULL = 0xA, Work.MULTIPLY
    DIV = 0xB, Work.DIVIDE
    MASK = 0x3, Work.COMBINE
    CMP = 0xC, Work.COMPARE
    CMPM = 0xD, Work.COMPARE
    IN = 0x0, Work.READ_IN
    OUT = 0xF, Work.PRINT_OUT

    work: Work

    def __new__(cls, code: int, work: Work = Work.COMBINE) -> Self:
        op = int.__new__(cls, code)
        op._value_, op.work = code, work
        return op


def ops_with(*steps: Step) -> tuple[Op, ...]:
    """The orders that go through any of these steps."""
    return tuple(op for op in Op if set(steps) & set(STEPS[op.work]))


LONG_OPS = ops_with(Step.COMPUTE)
COMPARE_OPS = ops_with(Step.DECIDE)
TRANSFER_OPS = ops_with(Step.DEVICE)
STORING_OPS = ops_with(*WRITE_STEPS)


class Unit(IntEnum):
    """The input and output units."""

    TELETYPE = 0
    FLEXOWRITER = 1
    WIRE = 2


# Minor cycles a word.
UNIT_TIME = {Unit.TELETYPE: 41_667, Unit.FLEXOWRITER: 25_000, Unit.WIRE: 72}

MODEL_SETTINGS = {"words-per-line": (2, 4, 8, 16, 32), "multiplier-digits": (1, 2, 4)}


@dataclass(frozen=True)
class Model:
    """A machine that SEAC might have been. The defaults are SEAC. Only the timing differs."""

    words_per_line: int = 8
    multiplier_digits: int = 1  # taken in one round, each with a serial adder of its own

    def __post_init__(self) -> None:
        for name, choices in MODEL_SETTINGS.items():
            value = getattr(self, _attribute(name))
            if value not in choices:
                raise SeacError(f"{name} must be {_either(choices)}, not {value!r:.40}")
            object.__setattr__(self, _attribute(name), int(value))

    @classmethod
    def cast(cls, model: "Model | str | None") -> "Model":
        """The model that a text such as 'words-per-line=4,multiplier-digits=2' names."""
        if isinstance(model, Model):
            return model
        given: dict[str, int] = {}
        for part in filter(str.strip, ("" if model is None else str(model)).lower().split(",")):
            name, _, value = (piece.strip() for piece in part.replace("_", "-").partition("="))
            if name not in MODEL_SETTINGS or not value.isdecimal() or len(value) > 9:
                forms = " and ".join(f"{each}=N" for each in MODEL_SETTINGS)
                raise SeacError(f"a model has {forms}, joined by a comma; not {part[:40]!r}")
            if given.setdefault(_attribute(name), int(value)) != int(value):
                raise SeacError(f"the model gives {name} twice")
        return cls(**given)

    def __str__(self) -> str:
        return ",".join(f"{name}={getattr(self, _attribute(name))}" for name in MODEL_SETTINGS)

    @property
    def lines(self) -> int:
        """How many delay lines the mercury memory has."""
        return WILLIAMS_BASE // self.words_per_line

    def rounds(self, work: Work) -> int:
        """How many minor cycles a multiplication or a division computes for."""
        return MAGNITUDE_BITS // (self.multiplier_digits if work == Work.MULTIPLY else 1)

    @property
    def longest_calculation(self) -> int:
        """The most minor cycles that any order but input and output can take."""
        accesses = 1 + sum(step in MEMORY_STEPS for step in STEPS[Work.DIVIDE])
        return accesses * self.words_per_line + self.rounds(Work.DIVIDE)


def _attribute(setting: str) -> str:
    return setting.replace("-", "_")


def _either(choices: tuple[int, ...]) -> str:
    return f"{', '.join(map(str, choices[:-1]))} or {choices[-1]}"


SEAC = Model()
MODELS = tuple(Model(*values) for values in product(*MODEL_SETTINGS.values()))


class Field(NamedTuple):
    """A run of bits in an order."""

    shift: int
    width: int

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.shift


ORDER_FIELDS = {
    "halt": Field(0, 1),
    "op": Field(1, 4),
    "delta": Field(5, ADDRESS_BITS),
    "gamma": Field(15, ADDRESS_BITS),
    "beta": Field(25, ADDRESS_BITS),
    "alpha": Field(35, ADDRESS_BITS),
}
ALPHA, BETA, GAMMA, DELTA = range(4)  # places in `Order.addresses`


class Access(NamedTuple):
    """A step that uses the word `offset` places after the address in a field."""

    field: int
    writes: bool = False
    offset: int = 0

    @property
    def williams_time(self) -> int:
        """Minor cycles at a Williams address: the step itself, and WRITE_TUBES after a write."""
        return 1 + self.writes


class Order(NamedTuple):
    """A word read as an order. `op` is a plain number, since a word may hold an illegal code."""

    op: int
    alpha: int
    beta: int
    gamma: int
    delta: int
    halt: int = 0

    @classmethod
    def decode(cls, word: int) -> "Order":
        return cls(**{name: (word & f.mask) >> f.shift for name, f in ORDER_FIELDS.items()})

    def encode(self) -> int:
        word = 0
        for name, field in ORDER_FIELDS.items():
            if not 0 <= (value := int(getattr(self, name))) < 1 << field.width:
                raise SeacError(f"an order's {name} is 0 to {(1 << field.width) - 1}, not {value}")
            word |= value << field.shift
        return word

    @property
    def addresses(self) -> tuple[int, int, int, int]:
        return self.alpha, self.beta, self.gamma, self.delta

    @property
    def legal(self) -> bool:
        return self.op in tuple(Op) and (self.op not in TRANSFER_OPS or self.alpha < len(Unit))

    @property
    def words(self) -> int:
        """How many words the order moves, if it is an input or output order."""
        return 1 if self.beta % 2 else BLOCK_WORDS

    def steps(self, model: Model = SEAC) -> tuple[Access | int, ...]:
        """What a legal order does after its fetch. A number is minor cycles of other work."""
        if self.op in TRANSFER_OPS:
            return _steps(Op(self.op).work, UNIT_TIME[Unit(self.alpha)], self.words)
        work = Op(self.op).work
        return _steps(work, model.rounds(work), 1)

    @property
    def reads(self) -> list[int]:
        """The addresses that it reads; none if it is illegal."""
        return self._reached(writes=False)

    @property
    def stores(self) -> list[int]:
        return self._reached(writes=True)

    @property
    def exits(self) -> list[int]:
        """The addresses that the next order may come from."""
        return [self.addresses[field] for field in exit_fields(self.op) if self.legal]

    def _reached(self, writes: bool) -> list[int]:
        return [
            (self.addresses[step.field] + step.offset) % MEMORY_WORDS
            for step in (self.steps() if self.legal else ())
            if isinstance(step, Access) and step.writes == writes
        ]


def exit_fields(op: int) -> tuple[int, ...]:
    """The fields that the next order may come from."""
    return (DELTA, GAMMA) if op in COMPARE_OPS else (DELTA,)


@cache
def _steps(work: Work, repeats: int, words: int) -> tuple[Access | int, ...]:
    def timed(step: Step, word: int) -> Access | int:
        if step not in MEMORY_STEPS:
            return repeats if step in (Step.COMPUTE, Step.DEVICE) else 1
        field = {Step.READ_ALPHA: ALPHA, Step.READ_BETA: BETA}.get(step, GAMMA)
        return Access(field, step in WRITE_STEPS, word)

    return tuple(timed(step, word) for word in range(words) for step in STEPS[work])
