"""Runs a circuit on symbols for many clocks, with some bits known, and keeps what is left to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from seac.sim.netlist.chains import Chain, ChainFinder
from seac.sim.netlist.circuit import Circuit, Pins
from seac.sim.netlist.graph import (
    POSITION_BITS,
    POSITION_MASK,
    Bit,
    Graph,
    Vector,
    constant,
    never_equal,
)

_Runs = list[tuple[int, slice]]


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


def _runs(vector: Vector) -> _Runs:
    """A vector as slices of nodes' outputs."""
    runs: _Runs = []
    for bit in vector:
        number, position = bit >> POSITION_BITS, bit & POSITION_MASK
        if runs and runs[-1][0] == number and runs[-1][1].stop == position:
            runs[-1] = number, slice(runs[-1][1].start, position + 1)
        else:
            runs.append((number, slice(position, position + 1)))
    return runs


class Unroller:
    """Most of a circuit is quiet in any clock, so only nodes whose inputs changed are redone."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        nodes = circuit.graph.nodes
        self._argument_runs = [[_runs(arg) for arg in node.args] for node in nodes]
        self._next_runs = [_runs(register.next) for register in circuit.registers]
        self._port_runs = [
            (port.memory, _runs(port.enable), _runs(port.address), _runs(port.data))
            for port in circuit.write_ports
        ]
        self._users: list[set[int]] = [set() for _ in nodes]
        for user, arguments in enumerate(self._argument_runs):
            for number, _ in (run for runs in arguments for run in runs):
                self._users[number].add(user)
        self._register_nodes = [n for n, node in enumerate(nodes) if node.op == "register"]
        self._read_nodes = [n for n, node in enumerate(nodes) if node.op == "read"]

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
        self._graph = graph = Graph()
        self._stores: list[Store] = []
        self._values: list[Vector] = [(0, 1)] + [()] * (len(self._users) - 1)
        self._stale = bytearray([0] + [1] * (len(self._users) - 1))
        finder = ChainFinder(graph)

        first = []
        for source, register in enumerate(self._circuit.registers):
            unknown = graph.node("register", len(register.now), source=source)
            first.append(tuple(map(pins.get, register.now, unknown)))
        state = first
        self._settle(state)
        results = [self._gather(_runs(vector)) for vector in before]
        done, stop_runs = 0, _runs((self._circuit.pause,))
        while done < clocks and (done == 0 or self._gather(stop_runs) == (0,)):
            following = [self._gather(runs) for runs in self._next_runs]
            for port in self._port_runs:
                self._write(*port)
            state = [
                (finder.step(old[0], new[0]),) if len(new) == 1 else new
                for old, new in zip(state, following, strict=True)
            ]
            self._settle(state)
            done += 1
        results += [self._gather(_runs(vector)) for vector in after]
        updates = {number: value for number, value in enumerate(state) if value != first[number]}
        return Block(graph, done, updates, self._stores, results, finder.chains)

    def _gather(self, runs: _Runs) -> Vector:
        vector: Vector = ()
        for number, span in runs:
            vector += self._values[number][span]
        return vector

    def _set(self, number: int, value: Vector) -> None:
        if value != self._values[number]:
            self._values[number] = value
            for user in self._users[number]:
                self._stale[user] = 1

    def _settle(self, state: list[Vector]) -> None:
        for number, value in zip(self._register_nodes, state, strict=True):
            self._stale[number] = 0
            self._set(number, value)
        nodes, number = self._circuit.graph.nodes, 0
        while (number := self._stale.find(1, number)) > 0:
            self._stale[number] = 0
            node = nodes[number]
            args = [self._gather(runs) for runs in self._argument_runs[number]]
            if node.op == "read":
                self._set(number, self._read(node.source, args[0]))
            else:
                self._set(number, self._graph.apply(node.op, *args))

    def _read(self, memory: int, address: Vector) -> Vector:
        graph = self._graph
        data = graph.node("read", self._circuit.memories[memory].width, address, source=memory)
        for store in self._stores:
            if store.memory == memory and not never_equal(store.address, address):
                hit = graph.gate("and", store.enable, graph.equal(store.address, address))
                data = graph.mux(hit, store.data, data)
        return data

    def _write(
        self, memory: int, enable_runs: _Runs, address_runs: _Runs, data_runs: _Runs
    ) -> None:
        """Writing back what is there already, as a refresh or a delay line does, is dropped."""
        enable = self._gather(enable_runs)
        if not any(enable):
            return
        graph, address = self._graph, self._gather(address_runs)
        data, present = self._gather(data_runs), self._read(memory, address)
        if len(set(enable)) > 1:
            data, enable = graph.blend(enable, data, present), (1,)
        depth = constant(len(self._circuit.memories[memory].init), len(address) + 1)
        allowed = graph.gate("and", enable[0], graph.below((*address, 0), depth))
        if data != present and allowed != 0:
            self._stores.append(Store(memory, address, data, allowed))
            for number in self._read_nodes:
                self._stale[number] = 1
