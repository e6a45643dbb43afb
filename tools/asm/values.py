"""The values of expressions: exact numbers, and addresses that are not chosen yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from seac.sim.errors import SeacError
from seac.sim.words import from_int
from seac.tools.asm.limits import MAX_ADDRESS_TERMS, MAX_NUMBER_BITS


class _MinusZero(int):
    """Zero in any arithmetic, but stored with its sign bit set."""


MINUS_ZERO = _MinusZero()


class WithPoint(Fraction):
    """A number that was written with a point. Even if whole, it may be meant as a fraction."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Address:
    """`offset`, plus the sum of factor × the address of block number `block`, over `terms`."""

    terms: tuple[tuple[int, int], ...]  # (block, factor), sorted
    offset: int = 0

    @classmethod
    def of(cls, block: int, offset: int = 0) -> "Address":
        return cls(((block, 1),), offset)

    @property
    def block(self) -> int | None:
        """The block, if this is just a distance from the start of one."""
        return self.terms[0][0] if len(self.terms) == 1 and self.terms[0][1] == 1 else None


Value = int | Fraction | Address
Whole = int | Address


def simplest(number: int | Fraction) -> int | Fraction:
    if max(number.numerator.bit_length(), number.denominator.bit_length()) > MAX_NUMBER_BITS:
        raise too_large()
    return number.numerator if number.denominator == 1 else number


def too_large() -> SeacError:
    return SeacError(f"this number needs more than the limit of {MAX_NUMBER_BITS} bits")


def describe(number: int | Fraction) -> str:
    if not -(10**30) < number < 10**30:
        return "a number of over 30 digits"
    return str(number) if isinstance(number, int) else repr(float(number))


def number(value: Value) -> int | Fraction:
    if isinstance(value, Address):
        raise SeacError(
            "this needs a number, but the assembler has not chosen addresses yet: "
            "they can only be added, subtracted and multiplied by a number"
        )
    return value


def whole(value: Value) -> Whole:
    if not isinstance(value, Fraction):
        return value
    if value.denominator != 1:
        raise SeacError(
            f"{describe(value)} is not a whole number: "
            "write .fixed or fixed(...) for a fraction, or round it"
        )
    return value.numerator


def integer(value: Value) -> int:
    return int(number(whole(value)))


def add(left: Value, right: Value) -> Value:
    if not isinstance(left, Address) and not isinstance(right, Address):
        return left + right
    factors: dict[int, int] = {}
    offset = 0
    for side in (whole(left), whole(right)):
        offset += side.offset if isinstance(side, Address) else side
        for block, factor in side.terms if isinstance(side, Address) else ():
            factors[block] = factors.get(block, 0) + factor
    return _linear(sorted(factors.items()), offset)


def multiply(left: Value, right: Value) -> Value:
    if isinstance(right, Address):
        left, right = right, left
    if not isinstance(left, Address):
        return left * number(right)
    scale = integer(right)
    return _linear([(block, factor * scale) for block, factor in left.terms], left.offset * scale)


def _linear(terms: list[tuple[int, int]], offset: int) -> Whole:
    for part in (offset, *(factor for _, factor in terms)):
        simplest(part)
    kept = tuple(term for term in terms if term[1])
    if len(kept) > MAX_ADDRESS_TERMS:
        raise SeacError(f"this sums more than the limit of {MAX_ADDRESS_TERMS} addresses")
    return Address(kept, offset) if kept else offset


def settle(value: Whole, bases: Sequence[int]) -> int:
    """The value, once block number n starts at `bases[n]`."""
    if isinstance(value, int):
        return value
    return value.offset + sum(bases[block] * factor for block, factor in value.terms)


def to_word(value: int) -> int:
    return 1 if value is MINUS_ZERO else from_int(value)
