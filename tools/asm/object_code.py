"""A program whose words are known but whose addresses are not chosen yet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

from seac.hdl.isa import MEMORY_WORDS, SEAC, WILLIAMS_BASE, Access, Model, Op, Order, Unit
from seac.tools.asm.mistakes import Location
from seac.tools.asm.spelling import Operand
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
    expanded: str = ""  # the text, with a macro's arguments in place of its parameters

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
    def accesses(self) -> list[Access]:
        return [step for step in self.steps(SEAC) if isinstance(step, Access)]

    def steps(self, model: Model) -> tuple[Access | int, ...]:
        # Only a unit and a count decide the steps, and they are always plain numbers.
        unit, count = (value if isinstance(value, int) else 0 for value in self.fields[:2])
        return Order(self.op, unit, count, 0, 0).steps(model)

    def settle(self, bases: Sequence[int]) -> Order:
        alpha, beta, gamma, delta = (settle(value, bases) for value in self.fields)
        return Order(self.op, alpha, beta, gamma, delta, self.halt)


class FieldValue(NamedTuple):
    """An address that is put into a field of an order that is kept as data."""

    address: Whole
    where: Location
    column: int


@dataclass(eq=False, slots=True)
class Cell:
    """One word of the program."""

    source: SourceLine
    column: int
    block: int
    offset: int
    content: OpenOrder | Whole = 0
    labelled: bool = False
    operands: Sequence[Operand] = ()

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
class ObjectCode:
    blocks: list[Block] = field(default_factory=list)
    start: Whole = 0
    text_units: set[Unit] = field(default_factory=set)
    relocatable_files: set[str] = field(default_factory=set)
    field_values: list[FieldValue] = field(default_factory=list)
    # By file and line: for each time that it was assembled, its first order or else its first word.
    line_starts: dict[tuple[str, int], list[Cell]] = field(default_factory=dict)

    def cells(self) -> Iterator[Cell]:
        return (cell for block in self.blocks for cell in block.cells)

    def cell_at(self, value: Whole) -> Cell | None:
        """The word that `value` names in every layout, if there is one."""
        if isinstance(value, int) or value.block is None:
            return None
        cells = self.blocks[value.block].cells
        return cells[value.offset] if 0 <= value.offset < len(cells) else None

    def literals_of(self, cell: Cell) -> list[Cell | None]:
        """For each address of an order, the literal that it names, if any."""
        fields = cell.content.fields if isinstance(cell.content, OpenOrder) else ()
        words = map(self.cell_at, fields[: len(cell.operands)])
        return [word if word and word.source.kind == Kind.LITERAL else None for word in words]

    def add_block(self, block: Block) -> int:
        self.blocks.append(block)
        return len(self.blocks) - 1

    def add_cell(self, block: int, source: SourceLine, column: int) -> Cell:
        cells = self.blocks[block].cells
        cells.append(Cell(source, column, block, len(cells)))
        return cells[-1]
