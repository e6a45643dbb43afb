"""A program whose words are known but whose addresses are not chosen yet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

from seac.hdl.isa import MEMORY_WORDS, WILLIAMS_BASE, Op, Order, Unit
from seac.tools.asm.mistakes import Location
from seac.tools.asm.steps import Access, Step, steps_of
from seac.tools.asm.values import Address, Whole, settle, to_word


class Memory(IntEnum):
    MERCURY = 0
    WILLIAMS = 1

    @classmethod
    def at(cls, address: int) -> "Memory":
        return cls(address >= WILLIAMS_BASE)

    @property
    def addresses(self) -> range:
        return range(WILLIAMS_BASE, MEMORY_WORDS) if self else range(WILLIAMS_BASE)

    @property
    def label(self) -> str:
        return "Williams" if self else "mercury"


class Kind(StrEnum):
    ORDER = "order"
    DATA = "data"
    LITERAL = "literal"


class SourceLine(NamedTuple):
    """Where a word came from. `label` is the nearest one at or above it in its scope."""

    file: str
    line: int
    text: str
    kind: Kind
    scope: str
    label: str
    call: Location | None  # the line that called the macro which made the word

    @property
    def routine(self) -> str:
        """The scope, or the label where there is no scope."""
        return self.scope or self.label

    @property
    def where(self) -> Location:
        return Location(self.file, self.line, self.text, self.call)


class OpenOrder(NamedTuple):
    """An order whose addresses may not be chosen yet."""

    op: Op
    alpha: Whole
    beta: Whole
    gamma: Whole
    delta: Whole
    halt: bool = False

    @property
    def fields(self) -> tuple[Whole, Whole, Whole, Whole]:
        return self.alpha, self.beta, self.gamma, self.delta

    @property
    def stores(self) -> bool:
        return any(isinstance(step, Access) and step.writes for step in self.steps())

    def steps(self) -> tuple[Step, ...]:
        # Only a unit and a count decide the steps, and they are always plain numbers.
        unit, count = (value if isinstance(value, int) else 0 for value in self.fields[:2])
        return steps_of(Order(self.op, unit, count, 0, 0))

    def settle(self, bases: Sequence[int]) -> Order:
        alpha, beta, gamma, delta = (settle(value, bases) for value in self.fields)
        return Order(self.op, alpha, beta, gamma, delta, self.halt)


@dataclass(eq=False, slots=True)
class Cell:
    """One word of the program."""

    source: SourceLine
    column: int
    block: int
    offset: int
    content: OpenOrder | Whole = 0

    @property
    def address(self) -> Address:
        return Address.of(self.block, self.offset)

    def word(self, bases: Sequence[int]) -> int:
        if isinstance(self.content, OpenOrder):
            return self.content.settle(bases).encode()
        return to_word(settle(self.content, bases))


@dataclass(eq=False, slots=True)
class Block:
    """Words that stay together: a table, or one word alone."""

    memory: Memory
    cells: list[Cell] = field(default_factory=list)
    is_table: bool = False
    at: int | None = None
    align: int = 1


@dataclass
class Program:
    blocks: list[Block] = field(default_factory=list)
    start: Whole = 0
    text_units: set[Unit] = field(default_factory=set)
    relocatable_files: set[str] = field(default_factory=set)
    field_values: list[Whole] = field(default_factory=list)  # the addresses in orders kept as data

    def cells(self) -> Iterator[Cell]:
        return (cell for block in self.blocks for cell in block.cells)

    def cell_at(self, value: Whole) -> Cell | None:
        """The word that `value` names in every layout, if there is one."""
        if isinstance(value, int) or value.block is None:
            return None
        cells = self.blocks[value.block].cells
        return cells[value.offset] if 0 <= value.offset < len(cells) else None

    def add_block(self, block: Block) -> int:
        self.blocks.append(block)
        return len(self.blocks) - 1

    def add_cell(self, block: int, source: SourceLine, column: int) -> Cell:
        cells = self.blocks[block].cells
        cells.append(Cell(source, column, block, len(cells)))
        return cells[-1]
