"""Amaranth's operators in terms of the graph's few primitives."""

from functools import reduce

from seac.sim.netlist.circuit import SLOT_BITS
from seac.sim.netlist.graph import Bit, Graph, Vector

BITWISE = ("~", "&", "|", "^", "m")
_LOW, _HIGH = slice(SLOT_BITS), slice(SLOT_BITS, None)
_PRIMITIVES = {
    "~": "not",
    "&": "and",
    "|": "or",
    "^": "xor",
    "m": "mux",
    "+": "add",
    "*": "mul",
    "<<": "shl",
    "u>>": "lshr",
    "==": "eq",
    "u<": "ult",
}


def lower_operator(graph: Graph, symbol: str, *inputs: Vector) -> Vector:
    def lower(symbol: str, *inputs: Vector) -> Vector:
        return lower_operator(graph, symbol, *inputs)

    if symbol in BITWISE and len(inputs[-1]) > SLOT_BITS:  # a slot at a time, as rows are kept
        select = inputs[:1] if symbol == "m" else ()
        low, high = ([each[part] for each in inputs[len(select) :]] for part in (_LOW, _HIGH))
        return lower(symbol, *select, *low) + lower(symbol, *select, *high)
    if symbol in _PRIMITIVES:
        return graph.apply(_PRIMITIVES[symbol], *inputs)
    a, b = inputs[0], inputs[-1]
    zero = (0,) * len(a)
    match symbol:
        case "-":
            return graph.apply("sub", a if len(inputs) == 2 else zero, b)
        case "b" | "r|":
            return lower("!=", a, zero)
        case "r&":
            return lower("==", a, (1,) * len(a))
        case "r^":
            return (reduce(lambda x, y: graph.gate("xor", x, y), a, 0),)
        case "!=":
            return lower("~", lower("==", a, b))
        case "s<":
            return lower("u<", *(each[:-1] + lower("~", each[-1:]) for each in inputs))
        case "u>" | "s>":
            return lower(symbol[0] + "<", b, a)
        case "u>=" | "s>=":
            return lower("~", lower(symbol[0] + "<", a, b))
        case "u<=" | "s<=":
            return lower(symbol[0] + ">=", b, a)
        case "s>>":
            sign = a[-1:] * len(a)
            return lower("^", lower("u>>", lower("^", a, sign), b), sign)
        case "u//":
            return _divide(graph, a, b)
        case "s//":
            return _floor_divide(graph, a, b)
        case "u%" | "s%":
            remainder = lower("-", a, lower("*", lower(symbol[0] + "//", a, b), b))
            return graph.mux(graph.equal(b, zero), zero, remainder)
    raise AssertionError(f"Amaranth has a new operator, {symbol}")


def _divide(graph: Graph, a: Vector, b: Vector) -> Vector:
    """Wide numbers go by long division, since LLVM would call a C library for them."""
    if len(a) <= SLOT_BITS:
        return graph.apply("udiv", a, b)
    zero = (0,) * len(a)
    quotient: Vector = ()
    remainder, divisor = zero, (*b, 0)
    for bit in reversed(a):
        remainder = (bit, *remainder[: len(a)])
        (fits,) = graph.invert((graph.below(remainder, divisor),))
        remainder = graph.mux(fits, graph.apply("sub", remainder, divisor), remainder)
        quotient = (fits, *quotient)
    return graph.mux(graph.equal(b, zero), zero, quotient)


def _floor_divide(graph: Graph, a: Vector, b: Vector) -> Vector:
    """Rounds toward minus infinity, as Python does; dividing by zero gives zero."""
    zero = (0,) * len(a)

    def negated_if(condition: Bit, value: Vector) -> Vector:
        return graph.mux(condition, graph.apply("sub", zero, value), value)

    dividend, divisor = negated_if(a[-1], a), negated_if(b[-1], b)
    quotient = _divide(graph, dividend, divisor)
    exact = graph.gate(
        "or", graph.equal(graph.apply("mul", quotient, divisor), dividend), graph.equal(b, zero)
    )
    minus = graph.gate("xor", a[-1], b[-1])
    inexact = graph.mux(minus, graph.invert(quotient), quotient)
    return graph.mux(exact, negated_if(minus, quotient), inexact)
