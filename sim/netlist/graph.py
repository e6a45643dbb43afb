"""A graph of operations on bits that folds constants and shares equal nodes as it is built.

A bit is 0, 1, or `node << 16 | position`. A vector is a tuple of bits, least significant first, so
slicing, joining and shifting by a constant make no nodes: a shift register costs nothing.
"""

import operator
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

Bit = int
Vector = tuple[Bit, ...]

POSITION_BITS = 16
POSITION_MASK = (1 << POSITION_BITS) - 1
GATES = ("not", "and", "or", "xor", "mux")


class Node(NamedTuple):
    op: str
    width: int
    args: tuple[Vector, ...]
    source: int = 0  # which register or memory, for "register" and "read"


@lru_cache(maxsize=1 << 14)
def constant(value: int, width: int) -> Vector:
    return tuple(value >> position & 1 for position in range(width))


def is_constant(vector: Vector) -> bool:
    return not vector or max(vector) <= 1


@lru_cache(maxsize=1 << 14)
def least(vector: Vector) -> int:
    """The smallest value that the vector can have: its value, if it is constant."""
    return sum(1 << position for position, bit in enumerate(vector) if bit == 1)


@lru_cache(maxsize=1 << 14)
def greatest(vector: Vector) -> int:
    return sum(1 << position for position, bit in enumerate(vector) if bit != 0)


def never_equal(a: Vector, b: Vector) -> bool:
    return bool(least(a) & ~greatest(b) or least(b) & ~greatest(a))


def resized(vector: Vector, width: int, fill: Bit = 0) -> Vector:
    return vector[:width] + (fill,) * (width - len(vector))


_BITWISE = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "udiv": lambda a, b: a // b if b else 0,
}


class Graph:
    """Nodes come after the nodes that they use. Node 0 stands for the constants."""

    def __init__(self) -> None:
        self.nodes = [Node("constant", 2, ())]
        self._outputs: dict[tuple[object, ...], Vector] = {}
        self.operations: dict[str, Callable[..., Vector]] = {
            "not": self.invert,
            "mux": lambda select, chosen, otherwise: self.mux(select[0], chosen, otherwise),
            "eq": lambda a, b: (self.equal(a, b),),
            "ult": lambda a, b: (self.below(a, b),),
            **{op: partial(self._bitwise, op) for op in _BITWISE},
            **{op: partial(self._shift, op) for op in ("shl", "lshr")},
            **{op: partial(self._arithmetic, op) for op in _ARITHMETIC},
        }

    def __getstate__(self) -> list[Node]:
        return self.nodes

    def __setstate__(self, nodes: list[Node]) -> None:
        Graph.__init__(self)
        for op, width, args, source in nodes[1:]:
            self.node(op, width, *args, source=source)

    def node_of(self, bit: Bit) -> Node:
        return self.nodes[bit >> POSITION_BITS]

    def whole_node(self, vector: Vector) -> int | None:
        """The number of the node, if these are just its outputs."""
        number = vector[0] >> POSITION_BITS if vector else 0
        return number if number and self._outputs[self.nodes[number]] == vector else None

    def node(self, op: str, width: int, *args: Vector, source: int = 0) -> Vector:
        """The outputs of this node, with no attempt at folding."""
        outputs = self._outputs.get((op, width, args, source))
        if outputs is None:
            node, first = Node(op, width, args, source), len(self.nodes) << POSITION_BITS
            outputs = self._outputs[node] = tuple(range(first, first + width))
            self.nodes.append(node)
        return outputs

    def apply(self, op: str, *args: Vector) -> Vector:
        """Any operation but "register" and "read". Operands keep their order: `widen` needs it."""
        return self.operations[op](*args)

    def invert(self, a: Vector) -> Vector:
        if is_constant(a):
            return constant(~least(a), len(a))
        if len(a) == 1 and (inner := self.node_of(a[0])).op == "not" and inner.width == 1:
            return inner.args[0]
        return self.node("not", len(a), a)

    def gate(self, op: str, a: Bit, b: Bit) -> Bit:
        known, other = (a, b) if a <= 1 else (b, a)
        if known <= 1:
            if op == "xor":
                return self.invert((other,))[0] if known else other
            return other if known == (op == "and") else known
        if a == b:
            return 0 if op == "xor" else a
        return self.node(op, 1, (a,), (b,))[0]

    def mux(self, select: Bit, chosen: Vector, otherwise: Vector) -> Vector:
        if select <= 1 or chosen == otherwise:
            return chosen if select else otherwise
        if len(chosen) == 1 or (is_constant(chosen) and is_constant(otherwise)):
            return tuple(
                self._mux_bit(select, *pair) for pair in zip(chosen, otherwise, strict=True)
            )
        if read := self._one_read(select, chosen, otherwise):
            return read
        outputs = self.node("mux", len(chosen), (select,), chosen, otherwise)
        if min(chosen) > 1 or min(otherwise) > 1:
            return outputs
        lanes = zip(chosen, otherwise, outputs, strict=True)
        return tuple(a if a == b and a <= 1 else output for a, b, output in lanes)

    def blend(self, mask: Vector, chosen: Vector, otherwise: Vector) -> Vector:
        """A multiplexer with a select bit for each lane."""
        if len(set(mask)) == 1:
            return self.mux(mask[0], chosen, otherwise)
        kept = self._bitwise("and", otherwise, self.invert(mask))
        return self._bitwise("or", self._bitwise("and", chosen, mask), kept)

    def equal(self, a: Vector, b: Vector) -> Bit:
        if is_constant(a) and is_constant(b):
            return int(a == b)
        if never_equal(a, b):
            return 0
        open_pairs = {(x, y) for x, y in zip(a, b, strict=True) if x != y}
        if len(open_pairs) > 1:
            return self.node("eq", 1, a, b)[0]
        return self.invert((self.gate("xor", *open_pairs.pop()),))[0] if open_pairs else 1

    def below(self, a: Vector, b: Vector) -> Bit:
        if greatest(a) < least(b):
            return 1
        return 0 if least(a) >= greatest(b) else self.node("ult", 1, a, b)[0]

    def _one_read(self, select: Bit, chosen: Vector, otherwise: Vector) -> Vector:
        """A choice between two rows whose addresses differ in constants is one read."""
        a, b = self.node_of(chosen[0]), self.node_of(otherwise[0])
        if not (a.op == b.op == "read" and a.source == b.source):
            return ()
        pairs = list(zip(a.args[0], b.args[0], strict=True))
        whole = self.whole_node(chosen) and self.whole_node(otherwise)
        if not whole or any(x != y and max(x, y) > 1 for x, y in pairs):
            return ()
        address = tuple(self._mux_bit(select, x, y) for x, y in pairs)
        return self.node("read", a.width, address, source=a.source)

    def _mux_bit(self, select: Bit, chosen: Bit, otherwise: Bit) -> Bit:
        if chosen == otherwise:
            return chosen
        if otherwise == 0 or chosen == 1:
            return self.gate("or", self.gate("and", select, chosen), otherwise)
        if chosen == 0 or otherwise == 1:
            unselected = self.gate("and", self.invert((select,))[0], otherwise)
            return self.gate("or", unselected, chosen)
        return self.node("mux", 1, (select,), (chosen,), (otherwise,))[0]

    def _bitwise(self, op: str, a: Vector, b: Vector) -> Vector:
        if len(a) == 1:
            return (self.gate(op, a[0], b[0]),)
        known_a, known_b = is_constant(a), is_constant(b)
        only_wiring = (known_a or known_b) and (op != "xor" or not any(a) or not any(b))
        if known_a and known_b:
            return constant(_BITWISE[op](least(a), least(b)), len(a))
        if only_wiring:
            known, other = (a, b) if known_a else (b, a)
            if not any(known) or all(known):
                return other if known[0] == (op == "and") else known
            return tuple(self.gate(op, *pair) for pair in zip(a, b, strict=True))
        return self.node(op, len(a), a, b)

    def _shift(self, op: str, a: Vector, amount: Vector) -> Vector:
        if not any(a):
            return a
        if not is_constant(amount):
            return self.node(op, len(a), a, amount)
        places = min(least(amount), len(a))
        return resized((0,) * places + a if op == "shl" else a[places:], len(a))

    def _arithmetic(self, op: str, a: Vector, b: Vector) -> Vector:
        if is_constant(a) and is_constant(b):
            return constant(_ARITHMETIC[op](least(a), least(b)) % (1 << len(a)), len(a))
        if not any(b):
            return a if op in ("add", "sub") else b
        return self.node(op, len(a), a, b)
