"""The machine's rules, word by word: the model that the HDL is checked against.

Times are in minor cycles. Arrays arrive as bare pointers; sim/fast_layout.py describes them.
"""

from numba import cfunc, int64, types

from seac.hdl import isa
from seac.hdl.isa import MEMORY_WORDS, WORD_BITS, Op
from seac.sim.engines.fast import layout as at
from seac.sim.engines.fast.layout import Exit
from seac.sim.engines.fast.orders import (
    ALPHA,
    BETA,
    DELTA,
    GAMMA,
    HALT,
    LONGEST_CALCULATION,
    OP,
    Pointer,
    after_access,
    calculate,
    field,
    inlined,
    is_calculation,
    is_compare,
)
from seac.sim.machine import BREAK, WATCH

UNIT_TIME = tuple(isa.UNIT_TIME[unit] for unit in isa.Unit)


@inlined
def transfer(
    order: int, time: int, state: Pointer, memory: Pointer, tape: Pointer, printer: Pointer
) -> tuple[int, bool]:
    """Carry out an input or output order. Gives the time, and whether all its words were moved."""
    unit = field(order, ALPHA)
    words = 1 if field(order, BETA) & 1 else isa.BLOCK_WORDS
    for index in range(state[at.WORDS_READ], words):
        address = field(order, GAMMA) + index & MEMORY_WORDS - 1
        if field(order, OP) == Op.OUT.value:
            time = after_access(time, address, isa.WILLIAMS_READ) + UNIT_TIME[unit]
            printer[state[at.PRINTED]] = unit << WORD_BITS | memory[address]
            state[at.PRINTED] += 1
        elif state[at.TAPE_READ] == state[at.TAPE_LENGTH]:
            state[at.READING_ORDER], state[at.WORDS_READ] = order, index
            return time, False
        else:
            time = after_access(time + UNIT_TIME[unit], address, isa.WILLIAMS_WRITE)
            memory[address] = tape[state[at.TAPE_READ]]
            state[at.TAPE_READ] += 1
    state[at.READING_ORDER], state[at.WORDS_READ] = at.NOT_READING, 0
    return time, True


@inlined
def observe(
    order: int, here: int, state: Pointer, memory: Pointer, marks: Pointer, log: Pointer
) -> int:
    """Log a finished order. Gives the marks that it ran into."""
    op = field(order, OP)
    stores = 1
    if is_compare(op) or op == Op.OUT.value:
        stores = 0
    elif op == Op.IN.value and not field(order, BETA) & 1:
        stores = isa.BLOCK_WORDS
    met: int = marks[state[at.NEXT]] & BREAK
    stored = 0
    for index in range(stores):
        address = field(order, GAMMA) + index & MEMORY_WORDS - 1
        met |= marks[address] & WATCH
        stored = memory[address]
    row = state[at.LOGGED] * at.LOG_COLUMNS
    log[row], log[row + 1], log[row + 2] = here, order, stored
    log[row + 3], log[row + 4] = state[at.OVERFLOW], state[at.MINOR_CYCLES] * isa.MINOR_CYCLE
    state[at.LOGGED] += 1
    return met


@inlined
def advance(state: Pointer, memory: Pointer, tape: Pointer, printer: Pointer) -> tuple[int, int]:
    """Carry out one input or output order, or a run of others. Gives the last, and any stop."""
    here, time = state[at.NEXT], max(state[at.MINOR_CYCLES], isa.FIRST_FETCH)
    order = state[at.READING_ORDER]
    if order == at.NOT_READING and is_calculation(field(memory[here], OP)):
        surely_in_time = (state[at.MINOR_CYCLE_LIMIT] - time) // LONGEST_CALCULATION
        count = min(state[at.ORDER_LIMIT] - state[at.ORDERS], surely_in_time)
        count = 1 if state[at.OBSERVING] else max(count, 1)
        state[at.ORDERS] += count
        here, time, left, order = calculate(here, time, count, state, memory)
        state[at.NEXT], state[at.MINOR_CYCLES] = here, time
        state[at.ORDERS] -= left
        halts = is_calculation(field(order, OP)) and field(order, HALT)
        return order, Exit.HALT.value if halts else Exit.PAUSE.value
    if order == at.NOT_READING:
        order, time = memory[here], after_access(time, here, isa.WILLIAMS_READ)
    op = field(order, OP)
    if not (op == Op.IN.value or op == Op.OUT.value) or field(order, ALPHA) >= len(UNIT_TIME):
        state[at.MINOR_CYCLES] = time
        return order, Exit.ILLEGAL.value
    state[at.MINOR_CYCLES], complete = transfer(order, time, state, memory, tape, printer)
    if not complete:
        return order, Exit.INPUT.value
    state[at.NEXT] = field(order, DELTA)
    state[at.ORDERS] += 1
    return order, Exit.HALT.value if field(order, HALT) else Exit.PAUSE.value


def _run(
    state: Pointer, memory: Pointer, tape: Pointer, printer: Pointer, marks: Pointer, log: Pointer
) -> int:
    """Carry out one order or more."""
    while True:
        here = state[at.NEXT]
        order, outcome = advance(state, memory, tape, printer)
        if state[at.OBSERVING] and outcome <= Exit.HALT.value:
            met = observe(order, here, state, memory, marks, log)
            if met and outcome == Exit.PAUSE.value:
                outcome = Exit.WATCHPOINT.value if met & WATCH else Exit.BREAKPOINT.value
        if (
            outcome != Exit.PAUSE.value
            or state[at.ORDERS] == state[at.ORDER_LIMIT]
            or state[at.MINOR_CYCLES] >= state[at.MINOR_CYCLE_LIMIT]
            or state[at.PRINTED] > at.BUFFER_WORDS - isa.BLOCK_WORDS
        ):
            return outcome


kernel = cfunc(int64(*[types.CPointer(int64)] * 6), error_model="numpy")(_run)
