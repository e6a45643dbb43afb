"""The operators and functions of expressions. A bad operand raises `SeacError`."""

import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from seac.hdl.isa import MEMORY_WORDS, ORDER_FIELDS
from seac.sim.errors import SeacError
from seac.tools.asm.limits import MAX_NUMBER_BITS
from seac.tools.asm.values import (
    MINUS_ZERO,
    Value,
    add,
    describe,
    integer,
    multiply,
    number,
    too_large,
    whole,
)
from seac.tools.formats import in_last_places

ADDRESS_FIELDS = ("alpha", "beta", "gamma", "delta")
# What these make of a number with a point may still be meant as a fraction.
KEEP_THE_POINT = ("+", "-", "*", "/", "%", "**", "unary -", "unary +", "abs", "min", "max", "sqrt")
_DIGITS = 40  # of exp, log and sqrt. Decimal rounds them alike on every machine; floats may not.


class Function(NamedTuple):
    call: Callable[..., Value]
    operands: int | None  # None: any number


def fixed(value: Value) -> int:
    amount = number(value)
    if not -4 < amount < 4:
        raise SeacError(f"{describe(amount)} does not fit in a word: it must lie between -4 and 4")
    if value is MINUS_ZERO:
        return MINUS_ZERO
    return in_last_places(amount)


def in_field(name: str, value: Value) -> Value:
    """`value` in a field of an order, counted in units of the last place."""
    value = whole(value)
    if isinstance(value, int) and abs(value) >= MEMORY_WORDS:
        raise SeacError(f"{describe(value)} does not fit in a field of an order")
    return multiply(value, field_unit(name))


def field_unit(name: str) -> int:
    """What steps that field of an order by one."""
    return 1 << ORDER_FIELDS[name].shift - 1


def _power(base: Value, exponent: Value) -> Value:
    exact, times = Fraction(number(base)), integer(exponent)
    bits = max(exact.numerator.bit_length(), exact.denominator.bit_length()) - 1
    if max(bits, 1) * abs(times) > MAX_NUMBER_BITS:
        raise too_large()
    return exact**times


def _shift_left(value: Value, places: Value) -> Value:
    return multiply(whole(value), _power(2, _places(places)))


def _places(value: Value) -> int:
    if (places := integer(value)) < 0:
        raise SeacError("a shift cannot be by less than 0 places")
    return places


def _by_decimal(name: str, value: Value) -> Value:
    exact = Fraction(number(value))
    if name == "exp" and exact < -MAX_NUMBER_BITS // 2:
        return 0
    if name == "exp" and exact > MAX_NUMBER_BITS:
        raise too_large()
    if (name == "ln" and exact <= 0) or (name == "sqrt" and exact < 0):
        raise SeacError(f"this function has no value at {describe(exact)}")
    context = Context(prec=_DIGITS)
    operand = context.divide(Decimal(exact.numerator), Decimal(exact.denominator))
    return Fraction(getattr(context, name)(operand))


def _on(kind: Callable[[Value], Any], call: Callable[..., Any], count: int | None = 2) -> Function:
    return Function(lambda *operands: call(*map(kind, operands)), count)


FUNCTIONS: dict[str, Function] = {
    "+": Function(add, 2),
    "-": Function(lambda left, right: add(left, multiply(right, -1)), 2),
    "*": Function(multiply, 2),
    "/": _on(number, Fraction),
    "//": _on(number, operator.floordiv),
    "%": _on(number, operator.mod),
    "**": Function(_power, 2),
    "<<": Function(_shift_left, 2),
    ">>": Function(lambda value, places: integer(value) >> _places(places), 2),
    "&": _on(integer, operator.and_),
    "|": _on(integer, operator.or_),
    "^": _on(integer, operator.xor),
    "==": _on(number, operator.eq),
    "!=": _on(number, operator.ne),
    "<": _on(number, operator.lt),
    "<=": _on(number, operator.le),
    ">": _on(number, operator.gt),
    ">=": _on(number, operator.ge),
    "unary -": Function(lambda value: multiply(value, -1), 1),
    "unary +": Function(lambda value: value, 1),
    "unary ~": _on(integer, operator.invert, 1),
    "unary !": _on(number, operator.not_, 1),
    "abs": _on(number, abs, 1),
    "min": _on(number, lambda *numbers: min(numbers), None),
    "max": _on(number, lambda *numbers: max(numbers), None),
    "floor": _on(number, math.floor, 1),
    "round": _on(number, round, 1),
    "exp": Function(partial(_by_decimal, "exp"), 1),
    "log": Function(partial(_by_decimal, "ln"), 1),
    "sqrt": Function(partial(_by_decimal, "sqrt"), 1),
    "fixed": Function(fixed, 1),
    **{name: Function(partial(in_field, name), 1) for name in ADDRESS_FIELDS},
}
