"""The orders that calculate, as numba functions: the `fast` engine's inner loop."""

from typing import Any

from llvmlite import ir
from numba import int64, types, uint64
from numba.extending import intrinsic

from seac.hdl.isa import FRACTION_BITS, MAGNITUDE_BITS, WORD_BITS, WORD_MASK, Op
from seac.sim.engines.fast import layout as at
from seac.sim.engines.fast.decoding import Pointer, compiled, inlined

ONE = 1 << FRACTION_BITS


@inlined
def doubled(word: int) -> int:
    """Twice the word's signed value, which saves shifting the sign out and in again."""
    return 1 - word if word & 1 else word


@inlined
def word_of(doubled_value: int) -> int:
    return 1 - doubled_value if doubled_value < 0 else doubled_value


@intrinsic  # type: ignore[untyped-decorator]
def high_product(typing: Any, a: Any, b: Any, addend: Any) -> Any:
    """The part of a·b + addend above the binary point. Numba has no integers wide enough."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        a, b, addend = (builder.zext(each, wide) for each in arguments)
        total = builder.add(builder.mul(a, b), addend)
        return builder.trunc(builder.lshr(total, wide(FRACTION_BITS)), ir.IntType(64))

    return int64(int64, int64, int64), emit


@inlined
def wrapping_product(a: int, b: int) -> Any:
    """Unsigned, because the compiler assumes that signed arithmetic never overflows."""
    return uint64(a) * uint64(b)


@inlined
def quotient(a: int, b: int) -> int:
    if a >= b << MAGNITUDE_BITS - FRACTION_BITS:
        return -1  # all ones, with more above them
    # Floating point is right or one too high. The remainder is small, so 64 bits give its sign.
    guess = int(a / b * ONE)
    remainder: int = int64(wrapping_product(a, ONE) - wrapping_product(guess, b))
    return guess - (remainder < 0)


@intrinsic  # type: ignore[untyped-decorator]
def forbid_inlining(typing: Any) -> Any:
    """Inlined, the inner loop would share the processor's registers with the decoder."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.function.attributes.add("noinline")
        return context.get_dummy_value()

    return types.void(), emit


@compiled
def calculate(count: int, state: Pointer, memory: Pointer, decoded: Pointer) -> int:
    """Obey up to `count` orders, as long as they are decoded and plain. Returns the count left."""
    forbid_inlining()
    here, time = state[at.NEXT], state[at.MINOR_CYCLES]
    while count:
        op, gamma = decoded[at.KIND + here], decoded[at.GAMMA + here]
        x, y = memory[decoded[at.ALPHA + here]], memory[decoded[at.BETA + here]]
        ends = (time + decoded[at.SKEW + here] | decoded[at.WAITS + here]) + decoded[at.REST + here]
        if op == Op.ADD.value:
            word = word_of(doubled(x) + doubled(y))
        elif op == Op.SUB.value:
            word = word_of(doubled(x) - doubled(y))
        elif op == Op.MASK.value:
            word = x & y | memory[gamma] & ~y
        elif op == Op.MULL.value:
            word = (int64(wrapping_product(x >> 1, y >> 1)) & ONE - 1) << 1 | (x ^ y) & 1
        elif op == Op.MUL.value:
            word = high_product(x >> 1, y >> 1, 0) << 1 | (x ^ y) & 1
        elif op == Op.MULR.value:
            word = high_product(x >> 1, y >> 1, ONE // 2) << 1 | (x ^ y) & 1
        elif op == Op.DIV.value:
            word = quotient(x >> 1, y >> 1) << 1 | (x ^ y) & 1
        else:
            if op == Op.CMP.value:
                less = doubled(x) < doubled(y)
            elif op == Op.CMPM.value:
                less = x >> 1 < y >> 1
            else:
                break
            here, time, count = gamma if less else decoded[at.DELTA + here], ends, count - 1
            continue
        if word >> WORD_BITS:
            state[at.OVERFLOW] = 1
            word &= WORD_MASK
        here, time, count = decoded[at.DELTA + here], ends, count - 1
        memory[gamma], decoded[at.KIND + gamma] = word, at.UNDECODED
    state[at.NEXT], state[at.MINOR_CYCLES] = here, time
    return count
