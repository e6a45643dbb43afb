"""From an Amaranth design to a `Circuit`. The only file that touches Amaranth's private netlist."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

from amaranth.hdl import Fragment, Signal, Value, _ast, _ir, _mem, _nir
from amaranth.lib import memory as memories

from seac.sim.netlist.circuit import (
    SLOT_BITS,
    SLOT_MASK,
    Circuit,
    Memory,
    Pins,
    Register,
    Specialization,
    UnsupportedDesignError,
    WritePort,
    slots_for,
)
from seac.sim.netlist.graph import POSITION_BITS, POSITION_MASK, Bit, Vector, constant, resized
from seac.sim.netlist.hints import Hints, Setting
from seac.sim.netlist.messages import Message, Operand
from seac.sim.netlist.operators import BITWISE, lower_operator
from seac.sim.netlist.target import compiler_sources, deep_recursion, digest_of

_PRINTS = (_nir.SyncPrint, _nir.AsyncPrint)
_PROPERTIES = (_nir.SyncProperty, _nir.AsyncProperty)
_CLOCKED = (_nir.FlipFlop, _nir.SyncReadPort, _nir.SyncWritePort, _nir.SyncPrint, _nir.SyncProperty)
_COMBINATIONAL = (
    _nir.Operator,
    _nir.Part,
    _nir.Matches,
    _nir.PriorityMatch,
    _nir.AssignmentList,
    _nir.AsyncReadPort,
    _nir.AsyncPrint,
    _nir.AsyncProperty,
)


def driven_signals(fragment: Any, prefix: str = "") -> Iterator[tuple[str, Signal]]:
    """Every signal that an elaborated design drives, by the path of the part that drives it."""
    for statements in fragment.statements.values():
        yield from ((prefix + signal.name, signal) for signal in statements._lhs_signals())
    for part, name, _ in fragment.subfragments:
        yield from driven_signals(part, f"{prefix}{name}.")


class Extraction:
    """A design's circuit, and the way from its signals and memories to their places in it."""

    @deep_recursion()
    def __init__(
        self,
        design: Any,
        stop: Any = None,
        hints: Hints | None = None,
        names: Mapping[str, Any] | None = None,
    ) -> None:
        """The circuit itself keeps the way to the values and memories in `names`."""
        self.circuit = circuit = Circuit()
        self._graph = self.circuit.graph
        fragment = Fragment.get(design, None)
        clocks = [domain.clk for domain in fragment.domains.values()]
        prepared = fragment.prepare(ports=clocks, hierarchy=("top",))
        self._netlist = _ir.build_netlist(prepared, all_undef_to_ff=True)
        self._cells = self._netlist.cells
        self._outputs: dict[int, Vector] = {}
        self._begun: set[int] = set()
        self._single_bits: dict[int, Bit] = {}
        self._memory_numbers: dict[int, int] = {}
        self._check()
        self._lower_all()
        instances = [f for f in prepared.fragments if isinstance(f, _mem.MemoryInstance)]
        self._memories = {id(each._data): number for number, each in enumerate(instances)}
        circuit.stop = circuit.pause = 0 if stop is None else self.bits_of(stop)[0]
        for message in circuit.messages:
            circuit.pause = self._graph.gate("or", circuit.pause, message.due)
        if hints:
            cases = [self._pins(case) for case in hints.cases]
            circuit.hints = Specialization(hints.period, self._pins(hints.anchor), cases)
        for name, part in (names or {}).items():
            if isinstance(part, memories.Memory):
                circuit.memory_numbers[name] = self._memories[id(part.data)]
            else:
                circuit.values[name] = self.bits_of(part)
        circuit.digest = digest_of(compiler_sources(), circuit.describe())

    def bits_of(self, value: Any) -> Vector:
        """The bits of a signal, or of slices and concatenations of signals."""
        value = Value.cast(value)
        if isinstance(value, _ast.Concat):
            return sum(map(self.bits_of, value.parts), ())
        if isinstance(value, _ast.Slice):
            return self.bits_of(value.value)[value.start : value.stop]
        if not isinstance(value, Signal):
            raise UnsupportedDesignError(f"{value!r} is not a signal")
        if value not in self._netlist.signals:  # nothing drives it, and nothing uses it
            return constant(value.init, len(value))
        return self._vector(self._netlist.signals[value])

    def memory_of(self, memory: Any) -> Memory:
        return self.circuit.memories[self._memories[id(memory.data)]]

    def _pins(self, settings: Sequence[Setting]) -> Pins:
        pins: Pins = {}
        for value, number in settings:
            bits = self.circuit.register_bits(self.bits_of(value), value)
            pins |= zip(bits, constant(number, len(bits)), strict=True)
        return pins

    def _check(self) -> None:
        clocks = set()
        for cell in self._cells[1:]:
            fault = None
            if not isinstance(cell, (*_CLOCKED, *_COMBINATIONAL, _nir.Memory)):
                fault = f"a cell of kind {type(cell).__name__}"
            elif isinstance(cell, _CLOCKED) and cell.clk != 0:
                clocks.add((cell.clk, cell.clk_edge))
                if len(clocks) > 1 or cell.clk_edge != "pos" or cell.clk.cell != 0:
                    fault = "anything but the rising edge of one clock from outside"
                elif getattr(cell, "arst", 0) != 0:
                    fault = "an asynchronous reset"
            if fault:
                raise UnsupportedDesignError(
                    f"{_where(cell)}the netlist compiler cannot translate {fault}"
                )

    def _lower_all(self) -> None:
        self._outputs[0] = (0, 1)
        for _, width in sorted(self._cells[0].ports_i.values()):
            self._outputs[0] += self._add_register(width, 0).now
        registers = {}
        for index, cell in enumerate(self._cells):
            if isinstance(cell, _nir.FlipFlop):
                registers[index] = self._add_register(len(cell.data), cell.init)
            elif isinstance(cell, _nir.SyncReadPort):
                registers[index] = self._add_register(cell.width, 0)
        self._outputs |= {index: register.now for index, register in registers.items()}
        for index, cell in enumerate(self._cells):
            if isinstance(cell, _nir.Memory):
                self._add_memory(index, cell)
        for index, cell in enumerate(self._cells):
            if isinstance(cell, _nir.FlipFlop):
                registers[index].next = self._vector(cell.data)
            elif isinstance(cell, _nir.SyncReadPort):
                registers[index].next = self._read_port(cell, registers[index].now)
            elif isinstance(cell, _nir.SyncWritePort):
                self.circuit.write_ports += self._write_ports(cell)
            elif isinstance(cell, _PRINTS) or (
                isinstance(cell, _PROPERTIES) and cell.kind != "cover"
            ):
                self._add_message(cell)
        # Lowering the rest now keeps the circuit the same whichever signals are asked for later.
        for nets in self._netlist.signals.values():
            self._vector(nets)

    def _add_register(self, width: int, init: int) -> Register:
        circuit = self.circuit
        now = self._graph.node("register", width, source=len(circuit.registers))
        circuit.registers.append(Register(circuit.slots, init % (1 << width), now, now))
        circuit.slots += slots_for(width)
        return circuit.registers[-1]

    def _add_memory(self, index: int, cell: Any) -> None:
        circuit = self.circuit
        memory, mask = Memory(circuit.slots, cell.width, ()), (1 << cell.width) - 1
        lows = range(0, SLOT_BITS << memory.part_bits, SLOT_BITS)
        init = tuple((row & mask) >> low & SLOT_MASK for row in cell.init for low in lows)
        self._memory_numbers[index] = len(circuit.memories)
        circuit.memories.append(memory._replace(init=init))
        circuit.slots += len(lows) << max(cell.depth - 1, 0).bit_length()

    def _parts(self, port: Any) -> Iterator[tuple[int, Vector, slice]]:
        """For each slot of a port's row: the memory, the slot's address, and its bits."""
        number, row = self._memory_numbers[port.memory], self._vector(port.addr)
        memory = self.circuit.memories[number]
        for part in range(slots_for(memory.row_width)):
            span = slice(part * SLOT_BITS, (part + 1) * SLOT_BITS)
            yield number, constant(part, memory.part_bits) + row, span

    def _add_message(self, cell: Any) -> None:
        """Compiled code cannot print, so new registers catch what there is to say, for the host."""
        graph, due = self._graph, self._bit(cell.en)
        unchanged = self._latch((due,))[0]
        parts: list[str | Operand] = []
        for chunk in cell.format.chunks if cell.format else ():
            if isinstance(chunk, str):
                parts.append(chunk)
                continue
            value = self._vector(chunk.value) or (0,)
            parts.append(Operand(held := self._latch(value), chunk.signed, chunk.format_desc))
            unchanged = graph.gate("and", unchanged, graph.equal(value, held))
        if fatal := isinstance(cell, _PROPERTIES):
            due = graph.gate("and", due, graph.invert((self._bit(cell.test),))[0])
            parts.insert(0, f"{_where(cell)}{cell.kind} violated{': ' if parts else ''}")
        elif isinstance(cell, _nir.AsyncPrint):
            due = graph.gate("and", due, graph.invert((unchanged,))[0])
        self.circuit.messages.append(Message(self._latch((due,))[0], parts, fatal))

    def _latch(self, value: Vector) -> Vector:
        register = self._add_register(len(value), 0)
        register.next = value
        return register.now

    def _bit(self, net: int) -> Bit:
        index, lane = net >> POSITION_BITS, net & POSITION_MASK
        if index in self._outputs:
            return self._outputs[index][lane]
        cell = self._cells[index]
        if index in self._begun and _is_bitwise(cell):
            # One bit of this cell feeds another, as in a ripple carry: take the bit by itself.
            if net not in self._single_bits:
                self._single_bits[net] = self._lower(_one_lane(cell, lane))[0]
            return self._single_bits[net]
        self._begun.add(index)
        self._outputs[index] = self._lower(cell)
        return self._outputs[index][lane]

    def _vector(self, nets: Any) -> Vector:
        return tuple([self._bit(net) for net in nets])

    def _lower(self, cell: Any) -> Vector:
        graph = self._graph
        if isinstance(cell, _nir.Operator):
            return lower_operator(
                graph, cell.operator, *[self._vector(each) for each in cell.inputs]
            )
        if isinstance(cell, _nir.Part):
            return self._part(cell)
        if isinstance(cell, _nir.Matches):
            value = self._vector(cell.value)
            hits = [self._match(value, pattern) for pattern in cell.patterns]
            return (reduce(lambda a, b: graph.gate("or", a, b), hits, 0),)
        if isinstance(cell, _nir.PriorityMatch):
            still_open, winners = self._bit(cell.en), []
            for bit in self._vector(cell.inputs):
                winners.append(graph.gate("and", still_open, bit))
                still_open = graph.gate("and", still_open, graph.invert((bit,))[0])
            return tuple(winners)
        if isinstance(cell, _nir.AssignmentList):
            value = self._vector(cell.default)
            for each in cell.assignments:
                span = slice(each.start, each.start + len(each.value))
                given = self._vector(each.value)[: len(value[span])]
                chosen = graph.mux(self._bit(each.cond), given, value[span])
                value = value[: span.start] + chosen + value[span.stop :]
            return value
        return self._read(cell)

    def _part(self, cell: Any) -> Vector:
        value, offset = self._vector(cell.value), self._vector(cell.offset)
        if cell.stride != 1:
            width = len(offset) + cell.stride.bit_length()
            offset = self._graph.apply("mul", resized(offset, width), constant(cell.stride, width))
        fill = value[-1] if cell.value_signed else 0
        value = resized(value, max(len(value), cell.width), fill)
        while cell.width == 1 and len(value) > SLOT_BITS and len(value) == 1 << len(offset):
            half = len(value) // 2  # choosing a slot is far quicker than a wide shift
            value = lower_operator(self._graph, "m", offset[-1:], value[half:], value[:half])
            offset = offset[:-1]
        shift = "s>>" if cell.value_signed else "u>>"
        return lower_operator(self._graph, shift, value, offset)[: cell.width]

    def _match(self, value: Vector, pattern: str) -> Bit:
        cared = [(bit, int(c)) for bit, c in zip(value, pattern[::-1], strict=True) if c != "-"]
        return self._graph.equal(tuple(bit for bit, _ in cared), tuple(c for _, c in cared))

    def _read(self, cell: Any) -> Vector:
        data: Vector = ()
        for number, address, _ in list(self._parts(cell)):
            data += self._graph.node("read", min(cell.width, SLOT_BITS), address, source=number)
        return data[: cell.width]

    def _read_port(self, cell: Any, held: Vector) -> Vector:
        graph, data = self._graph, self._read(cell)
        for index in cell.transparent_for:
            port = self._cells[index]
            written = graph.blend(self._vector(port.en), self._vector(port.data), data)
            same_row = graph.equal(self._vector(port.addr), self._vector(cell.addr))
            data = graph.mux(same_row, written, data)
        return graph.mux(self._bit(cell.en), data, held)

    def _write_ports(self, cell: Any) -> Iterator[WritePort]:
        data, enable = self._vector(cell.data), self._vector(cell.en)
        for number, address, span in self._parts(cell):
            width = min(len(data), SLOT_BITS)
            filled = resized(enable[span], width, enable[span][-1])
            yield WritePort(number, address, resized(data[span], width), filled)


def _where(cell: Any) -> str:
    return "{}:{}: ".format(*cell.src_loc) if cell.src_loc else ""


def _is_bitwise(cell: Any) -> bool:
    if isinstance(cell, _nir.Operator):
        return cell.operator in BITWISE
    return isinstance(cell, _nir.AssignmentList)


def _one_lane(cell: Any, lane: int) -> Any:
    """The part of a bitwise cell that makes one bit."""
    if isinstance(cell, _nir.Operator):
        selects = 1 if cell.operator == "m" else 0
        inputs = [*cell.inputs[:selects], *(each[lane] for each in cell.inputs[selects:])]
        return _nir.Operator(0, operator=cell.operator, inputs=inputs, src_loc=None)
    assignments = [
        _nir.Assignment(cond=each.cond, start=0, value=each.value[lane - each.start], src_loc=None)
        for each in cell.assignments
        if 0 <= lane - each.start < len(each.value)
    ]
    return _nir.AssignmentList(0, default=cell.default[lane], assignments=assignments, src_loc=None)
