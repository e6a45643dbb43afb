"""The arrays through which the `fast` engine and its kernel talk."""

from enum import IntEnum

from seac.hdl.isa import MEMORY_WORDS

# Indices into the array of registers.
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
    TAPE_READ,
    TAPE_LENGTH,
    PRINTED,
    LOGGED,
    REGISTER_COUNT,
) = range(14)

# The memory is followed by columns that hold each address's order taken apart. DECODED is the
# word that they were made from, and an order begun at t ends at (t + SKEW | WAITS) + REST.
# The odd spacing keeps an address's entries from competing for one place in the processor's cache.
DECODED, OP, ALPHA, BETA, GAMMA, DELTA, SKEW, WAITS, REST, CORE_SIZE = (
    column * (MEMORY_WORDS + 56) for column in range(1, 11)
)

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
