"""Takes an order apart and times it, once for all the times that it is obeyed unchanged.

Times are in minor cycles. Arrays arrive as bare pointers, which layout.py describes.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

from seac.hdl import isa
from seac.hdl.isa import MEMORY_WORDS, WILLIAMS_BASE, Access, Op
from seac.sim.engines.fast import layout as at

Pointer = Any
Function = TypeVar("Function", bound=Callable[..., Any])

ALPHA, BETA, GAMMA, DELTA, OP, HALT = (
    tuple(isa.ORDER_FIELDS[name]) for name in ("alpha", "beta", "gamma", "delta", "op", "halt")
)
READ_TIME, WRITE_TIME = (Access(isa.GAMMA, writes).williams_time for writes in (False, True))
UNITS = len(isa.Unit)


def compiled(function: Function, *, inline: bool = False) -> Function:
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(forceinline=inline, **options)(function))


def inlined(function: Function) -> Function:
    return compiled(function, inline=True)


@inlined
def field(order: int, place: tuple[int, ...]) -> int:
    return order >> place[0] & (1 << place[1]) - 1


@inlined
def after_access(time: int, address: int, williams_time: int, state: Pointer) -> int:
    in_mercury: int = 1 + (address - time & state[at.WORDS_PER_LINE] - 1)
    return time + (williams_time if address & WILLIAMS_BASE else in_mercury)


@inlined
def words_moved(order: int) -> int:
    """By a legal input or output order. Any other moves none."""
    op = field(order, OP)
    if (op != Op.IN.value and op != Op.OUT.value) or field(order, ALPHA) >= UNITS:
        return 0
    return 1 if field(order, BETA) & 1 else isa.BLOCK_WORDS


@inlined
def breaches_fence(order: int, here: int, state: Pointer, marks: Pointer) -> bool:
    op, gamma = field(order, OP), field(order, GAMMA)
    allowed = marks[at.MAY_JUMP + field(order, DELTA)]
    if state[at.CALCULATES + op]:
        allowed &= (
            marks[at.MAY_READ + field(order, ALPHA)] & marks[at.MAY_READ + field(order, BETA)]
        )
        allowed &= marks[(at.MAY_STORE if state[at.STORES + op] else at.MAY_JUMP) + gamma]
    elif words_moved(order):
        column = at.MAY_STORE if op == Op.IN.value else at.MAY_READ
        for index in range(words_moved(order)):
            allowed &= marks[column + (gamma + index & MEMORY_WORDS - 1)]
    else:
        return False
    forbidden: int = marks[at.ZONES + here] & ~allowed
    return forbidden != 0


@inlined
def decode(order: int, here: int, state: Pointer, decoded: Pointer, marks: Pointer) -> None:
    """An order's first access to the mercury fixes the phase for the rest. So it ends a constant
    time after the next minor cycle of one phase, from which it could start without that wait."""
    op, alpha, beta = field(order, OP), field(order, ALPHA), field(order, BETA)
    gamma, stores, work = field(order, GAMMA), state[at.STORES + op], state[at.WORK + op]
    waits = state[at.WORDS_PER_LINE] - 1
    if here < WILLIAMS_BASE:
        start = here
    elif beta < WILLIAMS_BASE:
        start = beta - READ_TIME
    elif alpha < WILLIAMS_BASE:
        start = alpha - 2 * READ_TIME
    elif gamma < WILLIAMS_BASE and stores:
        start = gamma - 3 * READ_TIME - work
    else:
        start = waits = 0
    start &= waits
    end = after_access(after_access(start, here, READ_TIME, state), beta, READ_TIME, state)
    end = after_access(end, alpha, READ_TIME, state) + work
    if stores:
        end = after_access(end, gamma, WRITE_TIME, state)
    plain = state[at.CALCULATES + op] != 0 and field(order, HALT) == 0
    if state[at.FENCED] and breaches_fence(order, here, state, marks):
        plain = False
    decoded[at.KIND + here] = op if plain else at.EXCEPTIONAL
    decoded[at.ALPHA + here], decoded[at.BETA + here] = alpha, beta
    decoded[at.GAMMA + here], decoded[at.DELTA + here] = gamma, field(order, DELTA)
    decoded[at.SKEW + here], decoded[at.WAITS + here] = waits - start, waits
    decoded[at.REST + here] = end - waits
