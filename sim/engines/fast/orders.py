"""The nine orders that calculate, as numba functions: the `fast` engine's inner loop.

Times are in minor cycles. `core` is the memory, followed by the columns of sim/fast_layout.py.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import int64, njit, uint64

from seac.hdl import isa
from seac.hdl.isa import (
    FRACTION_BITS,
    MAGNITUDE_BITS,
    WILLIAMS_BASE,
    WILLIAMS_READ,
    WORD_BITS,
    WORD_MASK,
    WORDS_PER_LINE,
    Op,
)
from seac.sim.engines.fast import layout as at

Pointer = Any
Function = TypeVar("Function", bound=Callable[..., Any])

ALPHA, BETA, GAMMA, DELTA, OP, HALT = (
    tuple(isa.ORDER_FIELDS[name]) for name in ("alpha", "beta", "gamma", "delta", "op", "halt")
)
LIMB = FRACTION_BITS // 2
LIMB_MASK = (1 << LIMB) - 1
HALF = 1 << FRACTION_BITS - 1
FRACTION_MASK = (1 << FRACTION_BITS) - 1
DIVIDE_STRIDE = FRACTION_BITS // 3  # quotient bits that a 64-bit division can give at a time
LONGEST_CALCULATION = 4 * WORDS_PER_LINE + isa.MULTIPLY_STEPS


def inlined(function: Function) -> Function:
    return cast(Function, njit(forceinline=True, error_model="numpy")(function))


@inlined
def field(order: int, place: tuple[int, ...]) -> int:
    return order >> place[0] & (1 << place[1]) - 1


@inlined
def is_compare(op: int) -> bool:
    return Op.CMP.value <= op <= Op.CMPM.value


@inlined
def is_calculation(op: int) -> bool:
    return Op.MASK.value <= op <= Op.ADD.value or Op.MUL.value <= op <= Op.CMPM.value


@inlined
def after_access(time: int, address: int, williams_time: int) -> int:
    if address >= WILLIAMS_BASE:
        return time + williams_time
    return time + (address - time & WORDS_PER_LINE - 1) + 1


@inlined
def decode(order: int, here: int, core: Pointer) -> None:
    """Take an order apart and time it, once for all the times that it is obeyed unchanged.

    Its first access to the mercury fixes the phase for the rest. So it ends a constant time after
    the next minor cycle of one phase, from which it could start without that first wait.
    """
    op, alpha, beta = field(order, OP), field(order, ALPHA), field(order, BETA)
    gamma, compares = field(order, GAMMA), is_compare(op)
    work = isa.COMPARE_STEPS if compares else isa.MULTIPLY_STEPS if op >= Op.MUL.value else 0
    waits = WORDS_PER_LINE - 1
    if here < WILLIAMS_BASE:
        start = here
    elif beta < WILLIAMS_BASE:
        start = beta - WILLIAMS_READ
    elif alpha < WILLIAMS_BASE:
        start = alpha - 2 * WILLIAMS_READ
    elif gamma < WILLIAMS_BASE and not compares:
        start = gamma - 3 * WILLIAMS_READ - work
    else:
        start = waits = 0
    end = after_access(start, here, WILLIAMS_READ)
    end = after_access(after_access(end, beta, WILLIAMS_READ), alpha, WILLIAMS_READ) + work
    if not compares:
        end = after_access(end, gamma, isa.WILLIAMS_WRITE)
    core[at.DECODED + here], core[at.OP + here] = order, op
    core[at.ALPHA + here], core[at.BETA + here] = alpha, beta
    core[at.GAMMA + here], core[at.DELTA + here] = gamma, field(order, DELTA)
    core[at.SKEW + here], core[at.WAITS + here] = waits - start, waits
    core[at.REST + here] = end - waits


@inlined
def doubled(word: int) -> int:
    """Twice the word's signed value, which saves shifting the sign out and in again."""
    return 1 - word if word & 1 else word


@inlined
def word_of(doubled_value: int) -> int:
    return 1 - doubled_value if doubled_value < 0 else doubled_value


@inlined
def high_product(a: int, b: int, addend: int) -> int:
    """The part of a·b + addend above the binary point, in limbs small enough for 64 bits."""
    a_high, a_low, b_high, b_low = a >> LIMB, a & LIMB_MASK, b >> LIMB, b & LIMB_MASK
    middle = a_high * b_low + a_low * b_high + (a_low * b_low + addend >> LIMB)
    return a_high * b_high + (middle >> LIMB)


@inlined
def quotient(a: int, b: int) -> int:
    if a >= b << MAGNITUDE_BITS - FRACTION_BITS:
        return -1  # all ones, with more above them
    result, remainder = 0, a
    for _ in range(FRACTION_BITS // DIVIDE_STRIDE):
        digit = int64(uint64(remainder << DIVIDE_STRIDE) // uint64(b))
        remainder = (remainder << DIVIDE_STRIDE) - digit * b
        result = (result << DIVIDE_STRIDE) + digit
    return result


@inlined
def store(word: int, here: int, state: Pointer, core: Pointer) -> None:
    if word >> WORD_BITS:
        state[at.OVERFLOW] = 1
        word &= WORD_MASK
    core[core[at.GAMMA + here]] = word


@inlined
def calculate(
    here: int, time: int, count: int, state: Pointer, core: Pointer
) -> tuple[int, int, int, int]:
    """Obey up to `count` orders. It stops after a halt, and before any other kind of order.

    Gives the next address, the time, the count left, and the last order met.
    """
    while True:
        order = core[here]
        if order != core[at.DECODED + here]:
            decode(order, here, core)
        op, following = core[at.OP + here], core[at.DELTA + here]
        x, y = core[core[at.ALPHA + here]], core[core[at.BETA + here]]
        if op == Op.ADD.value:
            store(word_of(doubled(x) + doubled(y)), here, state, core)
        elif op == Op.SUB.value:
            store(word_of(doubled(x) - doubled(y)), here, state, core)
        elif op == Op.CMP.value:
            if doubled(x) < doubled(y):
                following = core[at.GAMMA + here]
        elif op == Op.CMPM.value:
            if x >> 1 < y >> 1:
                following = core[at.GAMMA + here]
        elif op == Op.MASK.value:
            gamma = core[at.GAMMA + here]
            core[gamma] = x & y | core[gamma] & ~y
        elif op == Op.MULL.value:
            store(((x >> 1) * (y >> 1) & FRACTION_MASK) << 1 | (x ^ y) & 1, here, state, core)
        elif op == Op.MUL.value:
            store(high_product(x >> 1, y >> 1, 0) << 1 | (x ^ y) & 1, here, state, core)
        elif op == Op.MULR.value:
            store(high_product(x >> 1, y >> 1, HALF) << 1 | (x ^ y) & 1, here, state, core)
        elif op == Op.DIV.value:
            store(quotient(x >> 1, y >> 1) << 1 | (x ^ y) & 1, here, state, core)
        else:
            break
        time = (time + core[at.SKEW + here] | core[at.WAITS + here]) + core[at.REST + here]
        here = following
        count -= 1
        if count == 0 or field(order, HALT):
            break
    return here, time, count, order
