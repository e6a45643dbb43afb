"""What may be moved, swapped or copied without changing what the program computes.

A program that never treats an order as a number, or an address as data, uses only the words that
its orders name. Any other could reach every word, so it is placed only on the word of
`.relocatable`. A macro goes as far as its arguments send it, so its callers must promise too,
unless all that it does is to plant the address of a label.
"""

from itertools import pairwise

from seac.hdl.isa import MEMORY_WORDS, Access, exit_fields
from seac.tools.asm.functions import field_unit
from seac.tools.asm.object_code import Cell, Kind, ObjectCode, OpenOrder
from seac.tools.asm.values import Address, Whole, add, settle, whole


class Freedom:
    """A program means what it does in source order, at `bases`. This finds what depends on that."""

    def __init__(self, program: ObjectCode, bases: list[int]) -> None:
        self.obstacle = ""  # why nothing may change
        self.pinned = {number for number, block in enumerate(program.blocks) if block.is_table}
        self.reserved: set[int] = set()  # addresses that are used without a label
        self.exposed: set[Cell] = set()  # orders that may be read or written as data
        self.rewritten: set[Cell] = set()
        self._program, self._bases = program, bases
        self._cells = {bases[cell.block] + cell.offset: cell for cell in program.cells()}
        for cell in program.cells():
            if isinstance(cell.content, OpenOrder):
                self._check_order(cell, cell.content)
            elif isinstance(cell.content, Address):
                if not self._is_safe_in_a_macro(cell, cell.content):
                    self._need_every_promise(cell, "holds an address")
                self._mention([Address.of(block) for block, _ in cell.content.terms])
                if cell.content.block is not None:
                    self._mention([cell.content])
        self._mention([value.address for value in program.field_values])
        self._pin_continued_lists()
        self.start = self.target(program.start)
        if not _is_order(self.start):
            self.obstacle = "the program starts at a word that is not written as an order"

    def target(self, value: Whole) -> Cell | None:
        """The word at an address. If only source order puts it there, it must stay there."""
        cell = self._program.cell_at(value)
        if cell is None:
            address = settle(value, self._bases) % MEMORY_WORDS
            self.reserved.add(address)
            if isinstance(value, Address):
                self.pinned.update(block for block, _ in value.terms)
            if (cell := self._cells.get(address)) is not None:
                self.pinned.add(cell.block)
        return cell

    def accessed(self, order: OpenOrder, access: Access) -> Cell | None:
        field = order.fields[access.field]
        return self.target(whole(add(field, access.offset)) if access.offset else field)

    def may_edit(self, cell: Cell) -> bool:
        """Whether an order's operands may be swapped, or turned to copies of its literals."""
        return cell not in self.exposed and not self._program.blocks[cell.block].is_table

    def _check_order(self, cell: Cell, order: OpenOrder) -> None:
        uses = [(step.writes, self.accessed(order, step)) for step in order.accesses]
        sources = [used for writes, used in uses if not writes]
        keeps_to_itself = any(
            writes and used and (_is_order(used) or self._promised(used)) for writes, used in uses
        )
        for writes, used in uses:
            if used is None:
                continue
            if isinstance(used.content, Address):
                if not (keeps_to_itself and self._is_safe_in_a_macro(cell, used.content)):
                    self._need_every_promise(cell, "computes with an address")
            elif _is_order(used):
                self.exposed.add(used)
                if not writes:
                    self._need_every_promise(cell, "reads an order")
                    continue
                self.rewritten.add(used)
                if not _plants_address(sources):
                    self._need_every_promise(cell, "rewrites an order")
                    self._need_every_promise(used, "is rewritten")
        for field in exit_fields(order.op):
            if not _is_order(self.target(order.fields[field])) and not order.halt:
                self._need_every_promise(cell, "goes to a word that is not written as an order")

    def _is_safe_in_a_macro(self, cell: Cell, value: Address) -> bool:
        """No caller need promise for the address of a return, or of a word that is promised."""
        return self._promised(cell) and all(
            self._is_return(value, block, factor)
            or all(map(self._promised, self._program.blocks[block].cells))
            for block, factor in value.terms
        )

    def _is_return(self, value: Address, block: int, factor: int) -> bool:
        offset = value.offset // factor % MEMORY_WORDS
        return factor == field_unit("delta") and _is_order(self.target(Address.of(block, offset)))

    def _mention(self, values: list[Whole]) -> None:
        """Addresses that end up in data, from where the program may put them in any order."""
        for cell in filter(None, map(self.target, values)):
            if _is_order(cell):
                self.exposed.add(cell)
            elif cell.source.kind == Kind.DATA and not self._promised(cell):
                # Nothing says that this file has declared its tables.
                self.pinned.update(
                    other.block
                    for other in self._cells.values()
                    if other.source.kind == Kind.DATA and other.source.file == cell.source.file
                )

    def _pin_continued_lists(self) -> None:
        """Data with no label can be reached only from the data before it: they are one table."""
        if self.rewritten:
            for first, second in pairwise(self._program.cells()):
                if first.source.kind == second.source.kind == Kind.DATA and not second.labelled:
                    self.pinned.update((first.block, second.block))

    def _promised(self, cell: Cell) -> bool:
        return cell.source.file in self._program.relocatable_files

    def _need_every_promise(self, cell: Cell, deed: str) -> None:
        for where in cell.source.where.chain:
            if not self.obstacle and where.file not in self._program.relocatable_files:
                self.obstacle = f"{where} {deed}, and that file is not .relocatable"


def _is_order(cell: Cell | None) -> bool:
    return cell is not None and cell.source.kind == Kind.ORDER


def _plants_address(sources: list[Cell | None]) -> bool:
    """Whether an order that reads these words stores a constant address, and adds no index."""
    numbers = [cell for cell in sources if cell is None or not isinstance(cell.content, Address)]
    return len(numbers) < len(sources) and all(
        cell is not None and cell.source.kind == Kind.LITERAL for cell in numbers
    )
