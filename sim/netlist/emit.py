"""Writes a block as LLVM instructions. `%state` points at the array of slots."""

from collections import Counter, defaultdict

from seac.sim.netlist.circuit import SLOT_BITS, Circuit, slots_for
from seac.sim.netlist.graph import (
    POSITION_BITS,
    POSITION_MASK,
    Bit,
    Node,
    Vector,
    greatest,
    least,
    never_equal,
    resized,
)
from seac.sim.netlist.unroll import Block, Store


class Emitter:
    def __init__(self, circuit: Circuit, block: Block) -> None:
        self.lines: list[str] = []
        self._circuit = circuit
        self._block = block
        self._nodes = block.graph.nodes
        self._reads = [each for each in enumerate(self._nodes) if each[1].op == "read"]
        self._slot_pointers: dict[tuple[int | str, str], str] = {}
        self._node_values: dict[int, str] = {}
        self._packed: dict[Vector, str] = {}

    def body(self) -> list[str]:
        """Emit the block's effect. Returns the LLVM values of its results."""
        block = self._block
        results = [self.pack(vector) for vector in block.results]
        # Registers are loaded before anything is stored, but only those that are used.
        updates = [(number, self._slots(value)) for number, value in block.updates.items()]
        for store in block.stores:
            self._store(store)
        for number, value in updates:
            self._put(self._slot(self._circuit.registers[number].slot), *value)
        return results

    def count(self, slot: int) -> None:
        pointer = self._slot(slot)
        self._put(
            pointer, SLOT_BITS, self.instruction(f"add i64 {self._get(pointer, SLOT_BITS)}, 1")
        )

    def instruction(self, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"  {name} = {text}")
        return name

    def pack(self, vector: Vector) -> str:
        """An integer that holds the vector. Bits of one node that move together move as one."""
        if vector in self._packed:
            return self._packed[vector]
        if number := self._block.graph.whole_node(vector):
            return self._node(number)
        width = len(vector)
        uses = Counter(vector)
        moves: dict[tuple[int, int], int] = defaultdict(int)
        repeats: dict[Bit, int] = defaultdict(int)
        for lane, bit in enumerate(vector):
            if bit > 1 and uses[bit] > 1:
                repeats[bit] |= 1 << lane
            elif bit > 1:
                moves[bit >> POSITION_BITS, lane - (bit & POSITION_MASK)] |= 1 << lane
        terms = [self._move(*move, mask, width) for move, mask in moves.items()]
        for bit, mask in repeats.items():
            terms.append(self._select(self.pack((bit,)), width, str(mask), "0"))
        if least(vector) or not terms:
            terms.append(str(least(vector)))
        while len(terms) > 1:  # a tree, so that the processor can overlap them
            terms = [*terms[2:], self.instruction(f"or disjoint i{width} {terms[0]}, {terms[1]}")]
        self._packed[vector] = terms[0]
        return terms[0]

    def _move(self, number: int, places: int, mask: int, width: int) -> str:
        value, source_width = self._node(number), self._nodes[number].width
        if places < 0:
            value = self.instruction(f"lshr i{source_width} {value}, {-places}")
        value = self._resize(value, source_width, width)
        if places > 0:
            value = self.instruction(f"shl i{width} {value}, {places}")
        filled = (1 << source_width + places) - (1 << max(places, 0))
        if filled & ~mask & (1 << width) - 1:
            value = self.instruction(f"and i{width} {value}, {mask}")
        return value

    def _resize(self, value: str, width: int, wanted: int) -> str:
        if width == wanted:
            return value
        how = "zext" if wanted > width else "trunc"
        return self.instruction(f"{how} i{width} {value} to i{wanted}")

    def _select(self, condition: str, width: int, chosen: str, otherwise: str) -> str:
        return self.instruction(f"select i1 {condition}, i{width} {chosen}, i{width} {otherwise}")

    def _node(self, number: int) -> str:
        if number not in self._node_values:
            self._node_values[number] = self._compute(self._nodes[number])
        return self._node_values[number]

    def _compute(self, node: Node) -> str:
        op, width, args, source = node
        if op == "register":
            return self._get(self._slot(self._circuit.registers[source].slot), width)
        if op == "read":
            return self._get(self._row(source, args[0]), width)
        if op in ("shl", "lshr"):
            return self._shift(op, *args)
        if op == "udiv":
            return self._divide(*args)
        values = [self.pack(arg) for arg in args]
        match op:
            case "gather":
                return values[0]
            case "not":
                return self.instruction(f"xor i{width} {values[0]}, -1")
            case "mux":
                return self._select(values[0], width, values[1], values[2])
            case "eq" | "ult":
                op = f"icmp {op}"
        return self.instruction(f"{op} i{len(args[0])} {values[0]}, {values[1]}")

    def _shift(self, op: str, value: Vector, amount: Vector) -> str:
        width, places = len(value), self.pack(resized(amount, len(value)))
        shifted = self.instruction(f"{op} i{width} {self.pack(value)}, {places}")
        if greatest(amount) < width:
            return shifted
        fits = self.instruction(f"icmp ult i{len(amount)} {self.pack(amount)}, {width}")
        return self._select(fits, width, shifted, "0")

    def _divide(self, a: Vector, b: Vector) -> str:
        width, dividend, divisor = len(a), self.pack(a), self.pack(b)
        by_zero = self.instruction(f"icmp eq i{width} {divisor}, 0")
        safe = self._select(by_zero, width, "1", divisor)
        quotient = self.instruction(f"udiv i{width} {dividend}, {safe}")
        return self._select(by_zero, width, "0", quotient)

    def _slot(self, slot: int | str, base: str = "%state") -> str:
        if (slot, base) not in self._slot_pointers:
            pointer = self.instruction(f"getelementptr inbounds i64, ptr {base}, i64 {slot}")
            self._slot_pointers[slot, base] = pointer
        return self._slot_pointers[slot, base]

    def _row(self, number: int, address: Vector) -> str:
        """The address's constant bits join the offset, so that like rows share one pointer."""
        variable = self.pack(resized(tuple(bit if bit > 1 else 0 for bit in address), SLOT_BITS))
        return self._slot(
            self._circuit.memories[number].slot + least(address), self._slot(variable)
        )

    def _get(self, pointer: str, width: int) -> str:
        stored = slots_for(width) * SLOT_BITS
        known_range = f", !range !{{i{stored} 0, i{stored} {1 << width}}}" if width < stored else ""
        value = self.instruction(f"load i{stored}, ptr {pointer}, align 8{known_range}")
        return self._resize(value, stored, width)

    def _slots(self, value: Vector) -> tuple[int, str]:
        stored = slots_for(len(value)) * SLOT_BITS
        return stored, self.pack(resized(value, stored))

    def _put(self, pointer: str, width: int, value: str) -> None:
        self.lines.append(f"  store i{width} {value}, ptr {pointer}, align 8")

    def _store(self, store: Store) -> None:
        for number, node in self._reads:
            if node.source == store.memory and not never_equal(node.args[0], store.address):
                self._node(number)  # a read that this store could spoil goes first
        pointer, value = self._row(store.memory, store.address), self._slots(store.data)
        if store.enable == 1:
            self._put(pointer, *value)
            return
        enable, label = self.pack((store.enable,)), f"store{len(self.lines)}"
        self.lines += [f"  br i1 {enable}, label %{label}, label %after_{label}", f"{label}:"]
        self._put(pointer, *value)
        self.lines += [f"  br label %after_{label}", f"after_{label}:"]
