"""A design as registers, memories and the logic between them, and where its state is kept.

The state is one array of 64-bit slots. A register or a row wider than that takes several, low part
first. All of this is plain data, which can be cached.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from seac.sim.netlist.graph import Bit, Graph, Vector
from seac.sim.netlist.messages import Message

SLOT_BITS = 64
SLOT_MASK = (1 << SLOT_BITS) - 1
GENERAL_CLOCKS_SLOT = 0  # counts the clocks that no hint covered

Pins = dict[Bit, int]  # values for bits of registers


class UnsupportedDesignError(Exception):
    """The design, or a hint, holds something that the compiler cannot translate."""


def slots_for(width: int) -> int:
    return -(-width // SLOT_BITS)


@dataclass
class Register:
    """A flip-flop, a read port's output, or an input (which holds until the host changes it)."""

    slot: int
    init: int
    now: Vector
    next: Vector


class Memory(NamedTuple):
    """To the logic, each slot of a wide row is a row of its own. There is room for every address,
    and the slots past those of `init` stay zero."""

    slot: int
    row_width: int
    init: tuple[int, ...]

    @property
    def width(self) -> int:
        return min(self.row_width, SLOT_BITS)

    @property
    def part_bits(self) -> int:
        """The low bits of an address, which choose a slot of the row."""
        return (slots_for(self.row_width) - 1).bit_length()


class WritePort(NamedTuple):
    memory: int
    address: Vector
    data: Vector
    enable: Vector  # a bit for each bit of data


class Specialization(NamedTuple):
    """`Hints`, bit by bit."""

    period: int
    anchor: Pins
    cases: list[Pins]


@dataclass
class Circuit:
    graph: Graph = field(default_factory=Graph)
    registers: list[Register] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    write_ports: list[WritePort] = field(default_factory=list)
    slots: int = GENERAL_CLOCKS_SLOT + 1
    stop: Bit = 0  # a run ends after a clock that leaves this high
    pause: Bit = 0  # `stop`, or a message is due: compiled code returns
    messages: list[Message] = field(default_factory=list)
    hints: Specialization | None = None
    values: dict[str, Vector] = field(default_factory=dict)  # by name
    memory_numbers: dict[str, int] = field(default_factory=dict)  # by name
    digest: str = ""  # of the compiler, and of all that its code depends on

    def describe(self) -> str:
        """Everything that compiled code depends on. Initial values are not part of that."""
        registers = [(register.slot, register.next) for register in self.registers]
        memories = [(*memory[:2], len(memory.init)) for memory in self.memories]
        return repr((self.graph.nodes, registers, memories, self.write_ports, self.pause))

    def bits_of(self, name: str) -> Vector:
        return self.values[name]

    def memory_of(self, name: str) -> Memory:
        return self.memories[self.memory_numbers[name]]

    def register_bits(self, bits: Vector, what: object) -> Vector:
        if any(self.graph.node_of(bit).op != "register" for bit in bits):
            raise UnsupportedDesignError(f"{what!r} is neither a register nor an input")
        return bits
