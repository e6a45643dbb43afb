"""The orders that calculate, as numba functions: the `fast` engine's inner loop."""

from numba import int64, uint64

from seac.hdl.isa import FRACTION_BITS, MAGNITUDE_BITS, WORD_BITS, WORD_MASK, Op
from seac.sim.engines.fast import layout as at
from seac.sim.engines.fast.decoding import Pointer, decode, inlined

LIMB = FRACTION_BITS // 2
LIMB_MASK = (1 << LIMB) - 1
HALF = 1 << FRACTION_BITS - 1
FRACTION_MASK = (1 << FRACTION_BITS) - 1
DIVIDE_STRIDE = FRACTION_BITS // 3  # quotient bits that a 64-bit division can give at a time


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
def store(word: int, address: int, machine: tuple[Pointer, Pointer, Pointer]) -> None:
    state, memory, decoded = machine
    if word >> WORD_BITS:
        state[at.OVERFLOW] = 1
        word &= WORD_MASK
    memory[address], decoded[at.KIND + address] = word, at.UNDECODED


@inlined
def calculate(
    time: int, count: int, state: Pointer, memory: Pointer, decoded: Pointer, marks: Pointer
) -> int:
    """Obey up to `count` orders, and stop before an exceptional one. Returns the count left."""
    here = state[at.NEXT]
    machine = state, memory, decoded
    while count:
        op, gamma, following = (
            decoded[at.KIND + here],
            decoded[at.GAMMA + here],
            decoded[at.DELTA + here],
        )
        x, y = memory[decoded[at.ALPHA + here]], memory[decoded[at.BETA + here]]
        if op == Op.ADD.value:
            store(word_of(doubled(x) + doubled(y)), gamma, machine)
        elif op == Op.SUB.value:
            store(word_of(doubled(x) - doubled(y)), gamma, machine)
        elif op == Op.CMP.value:
            following = gamma if doubled(x) < doubled(y) else following
        elif op == Op.CMPM.value:
            following = gamma if x >> 1 < y >> 1 else following
        elif op == Op.MASK.value:
            store(x & y | memory[gamma] & ~y, gamma, machine)
        elif op == Op.MULL.value:
            store(((x >> 1) * (y >> 1) & FRACTION_MASK) << 1 | (x ^ y) & 1, gamma, machine)
        elif op == Op.MUL.value:
            store(high_product(x >> 1, y >> 1, 0) << 1 | (x ^ y) & 1, gamma, machine)
        elif op == Op.MULR.value:
            store(high_product(x >> 1, y >> 1, HALF) << 1 | (x ^ y) & 1, gamma, machine)
        elif op == Op.DIV.value:
            store(quotient(x >> 1, y >> 1) << 1 | (x ^ y) & 1, gamma, machine)
        elif op == at.UNDECODED:
            decode(memory[here], here, state, decoded, marks)
            continue
        else:
            break
        time = (time + decoded[at.SKEW + here] | decoded[at.WAITS + here]) + decoded[at.REST + here]
        here = following
        count -= 1
    state[at.NEXT], state[at.MINOR_CYCLES] = here, time
    return count
