"""Collecting the words of a program in source order, and then filling them in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from seac.hdl.isa import MEMORY_WORDS, STORING_OPS, exit_fields
from seac.tools.asm.evaluate import Evaluator, address
from seac.tools.asm.layout import too_full
from seac.tools.asm.mistakes import Mistakes
from seac.tools.asm.object_code import (
    Block,
    Cell,
    Kind,
    Memory,
    ObjectCode,
    OpenOrder,
    SourceLine,
)
from seac.tools.asm.scopes import Binding, Site
from seac.tools.asm.spelling import with_operands
from seac.tools.asm.syntax import Name, Node, Statement
from seac.tools.asm.values import Address, Whole


@dataclass(slots=True)
class _Draft:
    """A word whose operands wait until every name is known."""

    cell: Cell
    site: Site
    statement: Statement | None = None  # of an order
    fill: Callable[[], Whole] | None = None  # of data
    successor: Cell | tuple[Node, Site] | None = None  # the next line, or a .goto


class WordEmitter:
    """Assigns each word its block, and each label its word."""

    def __init__(self, program: ObjectCode, evaluator: Evaluator, mistakes: Mistakes) -> None:
        self.memory = Memory.MERCURY
        self.label = ""
        self.scope = ""
        self.table: int | None = None
        self._program = program
        self._evaluator = evaluator
        self._mistakes = mistakes
        self._drafts: list[_Draft] = []
        self._waiting: list[Binding] = []
        self._statement = Statement(1, "")  # the one that is being assembled
        self._previous: _Draft | None = None  # from which control runs on to the next word

    def name_next_word(self, label: Binding) -> None:
        self._waiting.append(label)

    @contextmanager
    def line(self, site: Site, statement: Statement) -> Iterator[None]:
        """Notes where the words of a line begin, however it makes them."""
        first, self._statement = len(self._drafts), statement
        yield
        if cells := [draft.cell for draft in self._drafts[first:]]:
            start = next((cell for cell in cells if cell.source.kind == Kind.ORDER), cells[0])
            self._program.line_starts.setdefault(site.where[:2], []).append(start)

    def order(self, statement: Statement, site: Site) -> None:
        self._word(Kind.ORDER, site, statement.column).statement = statement

    def data(self, site: Site, column: int, fill: Callable[[], Whole] | None = None) -> None:
        self._word(Kind.DATA, site, column).fill = fill

    def stand_in(self, site: Site, column: int) -> None:
        """A word for a line that was not understood, so that its neighbours get no blame."""
        self._word(Kind.ORDER, site, column)

    def goto(self, target: Node, site: Site) -> None:
        for label in self._waiting:
            label.site, label.expression = site, target
        self._waiting.clear()
        self._follow((target, site))

    def open_table(self, at: int | None = None, align: int = 1) -> None:
        memory = self.memory if at is None else Memory.at(at)
        self.table = self._program.add_block(Block(memory, [], True, at, align))

    def close_table(self) -> None:
        assert self.table is not None
        if self._program.blocks[self.table].cells:
            self._name_the_end()
        self.table = None

    def end_section(self) -> None:
        """Control does not run on from the main program, or a routine, into what comes next."""
        self._name_the_end()
        self._previous = None

    def finish(self) -> None:
        """Work out every word, now that all names are defined."""
        for draft in self._drafts:
            self._evaluator.user = draft.cell
            with self._mistakes:
                if draft.statement is not None:
                    self._fill_order(draft, draft.statement)
                elif draft.fill is not None:
                    draft.cell.content = draft.fill()
        self._evaluator.user = None

    def _word(self, kind: Kind, site: Site, column: int) -> _Draft:
        where, previous = site.where, self._previous
        if previous is not None and previous.site is site:  # a line of several words
            operands, expanded = previous.cell.operands, previous.cell.source.expanded
        else:
            operands = site.operands(self._statement)
            expanded = with_operands(where.text, self._statement.column, operands)
        source = SourceLine(*where[:3], kind, self.scope, self.label, where.call, expanded)
        block = self._program.add_block(Block(self.memory)) if self.table is None else self.table
        cell = self._program.add_cell(block, source, column)
        if len(self._drafts) == 2 * MEMORY_WORDS:  # far enough to report the other mistakes
            raise self._mistakes.fatal(too_full(self._program))
        cell.labelled, cell.operands = bool(self._waiting), operands
        self._bind(cell.address)
        self._follow(cell)
        self._previous = _Draft(cell, site)
        self._drafts.append(self._previous)
        return self._previous

    def _bind(self, value: Whole) -> None:
        for label in self._waiting:
            label.value = value
        self._waiting.clear()

    def _name_the_end(self) -> None:
        last = self._drafts[-1].cell if self._drafts else None
        self._bind(0 if last is None else Address.of(last.block, last.offset + 1))

    def _follow(self, successor: Cell | tuple[Node, Site]) -> None:
        if self._previous is not None and self._previous.successor is None:
            self._previous.successor = successor

    def _fill_order(self, draft: _Draft, statement: Statement) -> None:
        site, successor, operands = draft.site, draft.successor, statement.arguments
        next_: Whole = successor.address if isinstance(successor, Cell) else draft.cell.address
        if isinstance(successor, tuple):
            with self._mistakes:
                next_ = self._evaluator.get(address, *successor)
        head = Name(statement.column, statement.head)
        order = self._evaluator.order(head, operands, site, next_)._replace(halt=statement.halt)
        draft.cell.content = order
        self._check_literals(order, statement, site)
        if len(operands) == 3 and not order.halt:
            remedy = "give it a δ, or halt with !"
            if successor is None:
                raise site.mistake(head.column, f"no order follows this one: {remedy}")
            if isinstance(successor, Cell) and successor.source.kind == Kind.DATA:
                cause = f"this order runs on into the data at {successor.source.where}: {remedy}"
                raise site.mistake(head.column, cause)

    def _check_literals(self, order: OpenOrder, statement: Statement, site: Site) -> None:
        for index, node in enumerate(statement.arguments[2:], 2):
            cell = self._program.cell_at(order.fields[index])
            if cell is None or cell.source.kind != Kind.LITERAL:
                continue
            if index in exit_fields(order.op):
                raise site.mistake(node.column, "this goes to a literal, not to an order")
            if order.op in STORING_OPS:
                raise site.mistake(node.column, "this stores into a literal: use a named word")
