"""What the machine can be doing in a minor cycle, and why it may stand still. Plain Python."""

from enum import Enum


class Step(Enum):
    """A step takes one minor cycle; COMPUTE and DEVICE repeat. Snapshots store these names."""

    START = 0  # minor cycle 0
    WAIT = 1  # for a word to come round, or for the console
    FETCH = 2
    READ_BETA = 3
    READ_ALPHA = 4
    COMPUTE = 5  # one round of a multiplication or division
    DECIDE = 6
    WRITE = 7  # a result
    WRITE_TUBES = 8  # follows a write to a Williams address
    READ_OUT = 9  # from memory to the input and output register
    WRITE_IN = 10  # and back
    DEVICE = 11


# The steps that use a word of memory, and so may have to wait for it.
READ_STEPS = (Step.FETCH, Step.READ_BETA, Step.READ_ALPHA, Step.READ_OUT)
WRITE_STEPS = (Step.WRITE, Step.WRITE_IN)
MEMORY_STEPS = READ_STEPS + WRITE_STEPS


class Status(Enum):
    RUNNING = 0
    HALT = 1  # after an order with its halt flag set
    ILLEGAL = 2
    STOPPED = 3  # from the console
    INPUT = 4  # until the host offers a word
    OUTPUT = 5  # until the host takes one
