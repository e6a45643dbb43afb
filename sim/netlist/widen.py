"""Turns a block's rows of one-bit gates into gates on words, and its chains into additions.

A serial unit does the same thing to one bit after another. Unrolled, that is a vector whose
neighbouring bits come from like gates, and one machine instruction can do the whole row.
"""

from itertools import groupby

from seac.sim.netlist.chains import Chain
from seac.sim.netlist.graph import GATES, POSITION_BITS, POSITION_MASK, Bit, Graph, Vector, resized
from seac.sim.netlist.unroll import Block, Store

SHORTEST_ROW = 4  # packing fewer bits than this costs more than it saves


def widen(block: Block) -> Block:
    """The same block in a new graph, which also leaves the dead nodes behind."""
    copier = _Copier(block)
    # The widest registers go first, so that single bits are then taken from their words.
    widest_first = sorted(block.updates.items(), key=lambda update: -len(update[1]))
    updates = {number: copier.vector(value) for number, value in widest_first}
    stores = [
        Store(memory, copier.vector(address), copier.vector(data), copier.bit(enable))
        for memory, address, data, enable in block.stores
    ]
    results = [copier.vector(value) for value in block.results]
    return Block(copier.graph, block.clocks, updates, stores, results)


class _Copier:
    def __init__(self, block: Block) -> None:
        self.graph = Graph()
        self._old = block.graph
        self._chains = block.chains
        self._copies: dict[Bit, Bit] = {0: 0, 1: 1}  # of single bits
        self._words: dict[int, Vector] = {}  # of whole nodes

    def bit(self, bit: Bit) -> Bit:
        if bit not in self._copies:
            number = bit >> POSITION_BITS
            chain = self._chains.get(number)
            if chain and len(chain.plain) < SHORTEST_ROW:
                self._copies[bit] = self.bit(chain.plain[bit & POSITION_MASK])
            else:
                self._copies[bit] = self._word(number)[bit & POSITION_MASK]
        return self._copies[bit]

    def _word(self, number: int) -> Vector:
        if number not in self._words:
            chain = self._chains.get(number)
            self._words[number] = self._add_up(chain) if chain else self._copy_node(number)
        return self._words[number]

    def vector(self, vector: Vector) -> Vector:
        if len(vector) < SHORTEST_ROW:
            return tuple([self.bit(bit) for bit in vector])
        if number := self._old.whole_node(vector):
            return self._word(number)
        for kind, lanes in groupby(vector, self._kind):
            row = tuple(dict.fromkeys(lanes))
            if kind and len(row) >= SHORTEST_ROW:
                self._copies.update(zip(row, self._copy_row(kind, row), strict=True))
        return tuple([self.bit(bit) for bit in vector])

    def _kind(self, bit: Bit) -> str | None:
        """What a bit must share with its neighbours to be made together with them."""
        if bit in self._copies:
            return None
        node = self._old.node_of(bit)
        if node.op in GATES and node.width == 1:
            return node.op
        return "picked" if node.op == "lshr" and bit & POSITION_MASK == 0 else None

    def _copy_row(self, kind: str, row: Vector) -> Vector:
        if kind == "picked":  # bits picked out of many words: gather them once
            return self.graph.node("gather", len(row), tuple([self.bit(bit) for bit in row]))
        lanes = (self._old.node_of(bit).args for bit in row)
        operands = [self.vector(sum(column, ())) for column in zip(*lanes, strict=True)]
        return self.graph.blend(*operands) if kind == "mux" else self.graph.apply(kind, *operands)

    def _copy_node(self, number: int) -> Vector:
        op, width, args, source = self._old.nodes[number]
        copied = [self.vector(arg) for arg in args]
        if op in ("register", "read"):
            return self.graph.node(op, width, *copied, source=source)
        return self.graph.apply(op, *copied)

    def _add_up(self, chain: Chain) -> Vector:
        graph, width = self.graph, len(chain.plain) + 1
        a, b = [(*self.vector(tuple(bits)), 0) for bits in (chain.if_clear, chain.if_set)]
        total = graph.apply(
            "add", graph.apply("add", b, a), resized((self.bit(chain.first),), width)
        )
        return graph.apply("xor", total, graph.apply("xor", a, b))[1:]
