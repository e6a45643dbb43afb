"""The arrays through which the `fast` engine and its kernel talk."""

from enum import IntEnum

from seac.hdl import isa
from seac.hdl.isa import MEMORY_WORDS, ORDER_FIELDS, TRANSFER_OPS, Model, Op, Order

CODES = 1 << ORDER_FIELDS["op"].width

# Indices into the array of registers. The last four begin columns, by code or by unit.
(
    NEXT,
    MINOR_CYCLES,
    ORDERS,
    OVERFLOW,
    READING_ORDER,  # the input order that waits for a word, or NOT_READING
    WORDS_READ,
    ORDER_LIMIT,
    MINOR_CYCLE_LIMIT,
    OBSERVING,  # whether to log orders and look at the marks
    FENCED,
    TAPE_READ,
    TAPE_LENGTH,
    PRINTED,
    LOGGED,
    WORDS_PER_LINE,
    LONGEST_CALCULATION,
    CALCULATES,  # whether the code is that of an order that reads α and β
) = range(17)
STORES, WORK, UNIT_TIME, REGISTER_COUNT = (CALCULATES + CODES * column for column in range(1, 5))

# The columns that hold each address's order taken apart and timed. An order
# begun at t ends at (t + SKEW | WAITS) + REST. The odd spacing keeps an address's entries from
# competing for one place in the processor's cache.
KIND, ALPHA, BETA, GAMMA, DELTA, SKEW, WAITS, REST, DECODED_SIZE = (
    column * (MEMORY_WORDS + 56) for column in range(9)
)
# A KIND is the code of a calculation that neither halts nor breaches the fence, or one of these.
UNDECODED, EXCEPTIONAL = CODES, CODES + 1

# The columns that follow the marks: a `Fence`'s zones, and what it allows.
ZONES, MAY_READ, MAY_STORE, MAY_JUMP, MARKS_SIZE = (MEMORY_WORDS * n for n in range(1, 6))

NOT_READING = -1
BUFFER_WORDS = 4096  # of tape, and of output
LOG_RECORDS = 1 << 16
LOG_COLUMNS = 5


class Exit(IntEnum):
    PAUSE = 0  # a limit, or a full buffer
    HALT = 1
    INPUT = 2
    ILLEGAL = 3
    BREAKPOINT = 4
    WATCHPOINT = 5
    FENCE = 6


def model_registers(model: Model) -> dict[int, int]:
    """What the kernel needs of the model and of the order table."""
    values = {WORDS_PER_LINE: model.words_per_line, LONGEST_CALCULATION: model.longest_calculation}
    values |= {UNIT_TIME + unit: time for unit, time in isa.UNIT_TIME.items()}
    for op in set(Op).difference(TRANSFER_OPS):
        order = Order(op, 0, 0, 0, 0)
        values[CALCULATES + op], values[STORES + op] = True, len(order.stores)
        values[WORK + op] = sum(step for step in order.steps(model) if isinstance(step, int))
    return values
