"""The machine's rules, word by word, which the HDL is checked against.

Times are in minor cycles. Arrays arrive as bare pointers, which layout.py describes.
"""

from numba import cfunc, int64, types

from seac.hdl import isa
from seac.hdl.isa import MEMORY_WORDS, WORD_BITS, Op
from seac.sim.engines.fast import layout as at
from seac.sim.engines.fast.decoding import (
    ALPHA,
    DELTA,
    GAMMA,
    HALT,
    OP,
    READ_TIME,
    WRITE_TIME,
    Pointer,
    after_access,
    breaches_fence,
    decode,
    field,
    inlined,
    words_moved,
)
from seac.sim.engines.fast.layout import Exit
from seac.sim.engines.fast.orders import calculate
from seac.sim.observer import BREAK, WATCH

HALT_FLAG = isa.ORDER_FIELDS["halt"].mask


@inlined
def transfer(
    order: int, state: Pointer, memory: Pointer, decoded: Pointer, tape: Pointer, printer: Pointer
) -> bool:
    """Carry out an input or output order that is fetched. Returns whether it was finished."""
    unit, time = field(order, ALPHA), state[at.MINOR_CYCLES]
    for index in range(state[at.WORDS_READ], words_moved(order)):
        address = field(order, GAMMA) + index & MEMORY_WORDS - 1
        if field(order, OP) == Op.OUT.value:
            time = after_access(time, address, READ_TIME, state) + state[at.UNIT_TIME + unit]
            printer[state[at.PRINTED]] = unit << WORD_BITS | memory[address]
            state[at.PRINTED] += 1
        elif state[at.TAPE_READ] == state[at.TAPE_LENGTH]:
            state[at.READING_ORDER], state[at.WORDS_READ] = order, index
            return False
        else:
            time = after_access(time + state[at.UNIT_TIME + unit], address, WRITE_TIME, state)
            memory[address], decoded[at.KIND + address] = tape[state[at.TAPE_READ]], at.UNDECODED
            state[at.TAPE_READ] += 1
        state[at.MINOR_CYCLES] = time
    state[at.READING_ORDER], state[at.WORDS_READ] = at.NOT_READING, 0
    state[at.NEXT] = field(order, DELTA)
    state[at.ORDERS] += 1
    return True


@inlined
def observe(
    order: int, here: int, state: Pointer, memory: Pointer, marks: Pointer, log: Pointer
) -> int:
    """Log a finished order. Returns the marks that it ran into."""
    op = field(order, OP)
    met: int = marks[state[at.NEXT]] & BREAK
    stored = 0
    for index in range(words_moved(order) if op == Op.IN.value else state[at.STORES + op]):
        address = field(order, GAMMA) + index & MEMORY_WORDS - 1
        met |= marks[address] & WATCH
        stored = memory[address]
    row = state[at.LOGGED] * at.LOG_COLUMNS
    log[row], log[row + 1], log[row + 2] = here, order, stored
    log[row + 3], log[row + 4] = state[at.OVERFLOW], state[at.MINOR_CYCLES] * isa.MINOR_CYCLE
    state[at.LOGGED] += 1
    return met


@inlined
def calculate_from(
    order: int, time: int, state: Pointer, memory: Pointer, decoded: Pointer, marks: Pointer
) -> None:
    """Carry out this order, and as many more as surely keep within the limits."""
    here = state[at.NEXT]
    surely_in_time = (state[at.MINOR_CYCLE_LIMIT] - time) // state[at.LONGEST_CALCULATION]
    count = min(state[at.ORDER_LIMIT] - state[at.ORDERS], max(surely_in_time, 1))
    if field(order, HALT):  # let it into the inner loop, this once
        decode(order & ~HALT_FLAG, here, state, decoded, marks)
    if field(order, HALT) or state[at.OBSERVING]:
        count = 1
    state[at.ORDERS], state[at.MINOR_CYCLES] = state[at.ORDERS] + count, time
    while True:
        count = calculate(count, state, memory, decoded)
        stopped_at = state[at.NEXT]
        if not count or decoded[at.KIND + stopped_at] != at.UNDECODED:
            break
        decode(memory[stopped_at], stopped_at, state, decoded, marks)
    state[at.ORDERS] -= count
    if field(order, HALT):
        decoded[at.KIND + here] = at.UNDECODED


def _run(
    state: Pointer,
    memory: Pointer,
    decoded: Pointer,
    marks: Pointer,
    tape: Pointer,
    printer: Pointer,
    log: Pointer,
) -> int:
    """Carry out one order or more."""
    while True:
        here, time = state[at.NEXT], max(state[at.MINOR_CYCLES], isa.FIRST_FETCH)
        fetching = state[at.READING_ORDER] == at.NOT_READING
        order = memory[here] if fetching else state[at.READING_ORDER]
        if state[at.FENCED] and breaches_fence(order, here, state, marks):
            return Exit.FENCE.value
        if state[at.CALCULATES + field(order, OP)]:
            orders_before = state[at.ORDERS]
            calculate_from(order, time, state, memory, decoded, marks)
            if state[at.ORDERS] == orders_before:  # the order has a row, but no line in `calculate`
                return Exit.ILLEGAL.value
        else:
            if fetching:
                state[at.MINOR_CYCLES] = after_access(time, here, READ_TIME, state)
            if not words_moved(order):
                return Exit.ILLEGAL.value
            if not transfer(order, state, memory, decoded, tape, printer):
                return Exit.INPUT.value
        met = observe(order, here, state, memory, marks, log) if state[at.OBSERVING] else 0
        if field(order, HALT):
            return Exit.HALT.value
        if met:
            return Exit.WATCHPOINT.value if met & WATCH else Exit.BREAKPOINT.value
        if (
            state[at.ORDERS] == state[at.ORDER_LIMIT]
            or state[at.MINOR_CYCLES] >= state[at.MINOR_CYCLE_LIMIT]
            or state[at.PRINTED] > at.BUFFER_WORDS - isa.BLOCK_WORDS
        ):
            return Exit.PAUSE.value


kernel = cfunc(int64(*[types.CPointer(int64)] * 7), error_model="numpy")(_run)
