"""Runs a circuit on symbols for many clocks, with some bits known, and keeps what is left to do."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from seac.sim.netlist.chains import Chain, ChainFinder
from seac.sim.netlist.circuit import Circuit, Pins
from seac.sim.netlist.graph import (
    POSITION_BITS,
    POSITION_MASK,
    Bit,
    Graph,
    Node,
    Vector,
    constant,
    never_equal,
)


class Store(NamedTuple):
    memory: int
    address: Vector
    data: Vector
    enable: Bit


@dataclass
class Block:
    """The effect of some clocks. Every node reads the state as it was before them."""

    graph: Graph
    clocks: int
    updates: dict[int, Vector]  # new values, for the registers that change
    stores: list[Store]
    results: list[Vector]  # values that the caller asked for
    chains: dict[int, Chain] = field(default_factory=dict)


class Unroller:
    """Most of a circuit is quiet in any clock, so only what has new inputs is worked out again.

    Each node of the circuit, and each vector that is spliced from several, is a wire with a value.
    """

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._sources: list[Node] = []  # of each wire; a splice's arguments are its slices
        self._inputs: list[Callable[[list[Vector]], Any]] = []
        self._users: list[list[int]] = []
        self._wires: dict[Vector, int] = {}
        self._node_wires = [self._add_wire(circuit.graph.nodes[0], [])]
        for node in circuit.graph.nodes[1:]:
            self._node_wires.append(self._add_wire(node, [self._wire(arg) for arg in node.args]))
        self._register_wires = [self._wire(register.now) for register in circuit.registers]
        self._next_wires = [self._wire(register.next) for register in circuit.registers]
        self._port_wires = [
            (port.memory, *map(self._wire, port[1:])) for port in circuit.write_ports
        ]
        self._read_wires = [wire for wire, node in enumerate(self._sources) if node.op == "read"]

    def _wire(self, vector: Vector) -> int:
        if number := self._circuit.graph.whole_node(vector):
            return self._node_wires[number]
        if vector not in self._wires:
            numbers, spans = _slices(vector)
            wires = [self._node_wires[number] for number in numbers]
            self._wires[vector] = self._add_wire(Node("splice", len(vector), spans), wires)
        return self._wires[vector]

    def _add_wire(self, source: Node, inputs: list[int]) -> int:
        for each in inputs:
            self._users[each].append(len(self._sources))
        self._sources.append(source)
        alone = slice(inputs[0], inputs[0] + 1) if inputs else slice(0)
        self._inputs.append(itemgetter(*inputs) if len(inputs) > 1 else itemgetter(alone))
        self._users.append([])
        return len(self._sources) - 1

    def unroll(
        self,
        pins: Pins,
        clocks: int,
        *,
        before: Sequence[Vector] = (),
        after: Sequence[Vector] = (),
    ) -> Block:
        """Up to `clocks` clocks: fewer if `pause` may be high sooner. The block's results are the
        vectors in `before` as they are at its start, then those in `after` as they are at its end.
        """
        pause = self._wire((self._circuit.pause,))
        at_start, at_end = ([self._wire(vector) for vector in each] for each in (before, after))
        self._graph = graph = Graph()
        self._stores: list[Store] = []
        self._values: list[Vector] = [(0, 1), *[()] * (len(self._sources) - 1)]
        values = self._values
        self._stale = bytearray(node.op not in ("constant", "register") for node in self._sources)
        self._operations = [self._operation(node) for node in self._sources]
        finder = ChainFinder(graph)

        first = []
        for source, register in enumerate(self._circuit.registers):
            unknown = graph.node("register", len(register.now), source=source)
            first.append(tuple(map(pins.get, register.now, unknown)))
        self._settle(zip(self._register_wires, first, strict=True))
        results = [values[wire] for wire in at_start]
        registers = list(zip(self._register_wires, self._next_wires, strict=True))
        done = 0
        while done < clocks and (done == 0 or values[pause] == (0,)):
            changes = [
                (now, (finder.step(values[now][0], new[0]),) if len(new) == 1 else new)
                for now, following in registers
                if (new := values[following]) != values[now]
            ]
            for memory, address, data, enable in self._port_wires:
                if any(values[enable]):
                    self._write(memory, values[address], values[data], values[enable])
            self._settle(changes)
            done += 1
        results += [values[wire] for wire in at_end]
        last = [values[wire] for wire in self._register_wires]
        updates = {number: value for number, value in enumerate(last) if value != first[number]}
        return Block(graph, done, updates, self._stores, results, finder.chains)

    def _operation(self, node: Node) -> Any:
        if node.op == "splice":
            return partial(_splice, node.args)
        if node.op == "read":
            return partial(self._read, node.source)
        return self._graph.operations.get(node.op)

    def _settle(self, changes: Iterable[tuple[int, Vector]]) -> None:
        values, stale, users = self._values, self._stale, self._users
        for wire, value in changes:
            values[wire] = value
            for user in users[wire]:
                stale[user] = 1
        operations, inputs, wire = self._operations, self._inputs, 0
        while (wire := stale.find(1, wire)) > 0:
            stale[wire] = 0
            value = operations[wire](*inputs[wire](values))
            if value != values[wire]:
                values[wire] = value
                for user in users[wire]:
                    stale[user] = 1

    def _read(self, memory: int, address: Vector) -> Vector:
        graph = self._graph
        data = graph.node("read", self._circuit.memories[memory].width, address, source=memory)
        for store in self._stores:
            if store.memory == memory and not never_equal(store.address, address):
                hit = graph.gate("and", store.enable, graph.equal(store.address, address))
                data = graph.mux(hit, store.data, data)
        return data

    def _write(self, memory: int, address: Vector, data: Vector, enable: Vector) -> None:
        """Writing back what is there already, as a refresh or a delay line does, is dropped."""
        graph, present = self._graph, self._read(memory, address)
        if data == present:
            return
        if len(set(enable)) > 1:
            data, enable = graph.blend(enable, data, present), (1,)
        depth = constant(len(self._circuit.memories[memory].init), len(address) + 1)
        allowed = graph.gate("and", enable[0], graph.below((*address, 0), depth))
        if allowed != 0:
            self._stores.append(Store(memory, address, data, allowed))
            for wire in self._read_wires:
                self._stale[wire] = 1


def _slices(vector: Vector) -> tuple[list[int], tuple[Any, ...]]:
    """A vector as slices of nodes' outputs: the nodes, and the slice of each."""
    numbers: list[int] = []
    spans: list[slice] = []
    for bit in vector:
        number, position = bit >> POSITION_BITS, bit & POSITION_MASK
        if numbers and numbers[-1] == number and spans[-1].stop == position:
            spans[-1] = slice(spans[-1].start, position + 1)
        else:
            numbers.append(number)
            spans.append(slice(position, position + 1))
    return numbers, tuple(spans)


def _splice(spans: Sequence[Any], *values: Vector) -> Vector:
    return sum(map(tuple.__getitem__, values, spans), ())
