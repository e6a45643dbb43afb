"""Working out expressions and the operands of orders."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

from seac.hdl.isa import BLOCK_WORDS, MAGNITUDE_MASK, MEMORY_WORDS, TRANSFER_OPS, Op
from seac.sim.errors import SeacError
from seac.sim.paper import WORD_CHARACTERS
from seac.sim.words import to_int
from seac.tools.asm.functions import ADDRESS_FIELDS, FUNCTIONS, KEEP_THE_POINT, in_field
from seac.tools.asm.limits import MAX_EXPRESSION_DEPTH, MAX_STEPS
from seac.tools.asm.mistakes import Mistake, Mistakes, quoted, suggestion
from seac.tools.asm.object_code import Block, Cell, FieldValue, Kind, Memory, ObjectCode, OpenOrder
from seac.tools.asm.scopes import MEMORIES, UNITS, Binding, Site
from seac.tools.asm.syntax import Apply, Keyword, Name, Node, Number, Text
from seac.tools.asm.values import (
    MINUS_ZERO,
    Address,
    Value,
    Whole,
    WithPoint,
    add,
    describe,
    number,
    simplest,
    whole,
)
from seac.tools.formats import parse_text

MNEMONICS = {op.name.lower(): op for op in Op}
T = TypeVar("T")


def storable(value: Value) -> Whole:
    content = whole(value)
    if isinstance(value, WithPoint):
        units, fraction = describe(value.numerator), describe(value)
        raise SeacError(
            f"{fraction} is ambiguous here: write #{units} or .int {units} for units of the last "
            f"place, or #fixed({fraction}) or .fixed {fraction} for a number between -4 and 4"
        )
    if isinstance(content, int) and abs(content) > MAGNITUDE_MASK:
        limit = f"the limit is ±{MAGNITUDE_MASK}"
        raise SeacError(f"{describe(content)} does not fit in a word: {limit}")
    return content


def address(value: Value) -> Whole:
    if isinstance(value, Address) or (isinstance(value, int) and 0 <= value < MEMORY_WORDS):
        return value
    raise SeacError(
        f"there is no address {describe(value)}: addresses are 0 to {MEMORY_WORDS - 1}, "
        "and a literal starts with #"
    )


@lru_cache(maxsize=1 << 10)
def _text_values(written: str) -> tuple[int, ...]:
    return tuple(map(to_int, parse_text(written)))


def _text_value(written: str) -> int:
    """Text that fits one word is a number, so that `"0" + 7` is the character 7."""
    if len(values := _text_values(written)) > 1:
        raise SeacError(f"a word holds {WORD_CHARACTERS} characters: put longer text in .text")
    return values[0] if values else 0


def _unit(value: Value) -> int:
    if not isinstance(value, int) or value not in UNITS.values():
        raise SeacError(f"the first operand is a unit: {', '.join(UNITS)}")
    return value


def _count(value: Value) -> int:
    if not isinstance(value, int) or value not in (1, BLOCK_WORDS):
        raise SeacError(f"the second operand is the number of words: 1 or {BLOCK_WORDS}")
    return value


class Evaluator:
    """Evaluates for one program. `user` is the word being made, whose memory gets its literals."""

    def __init__(self, program: ObjectCode, mistakes: Mistakes) -> None:
        self.user: Cell | None = None
        self.all_defined = False
        self._program = program
        self._mistakes = mistakes
        self._known: dict[tuple[Binding, Memory | None], Value] = {}
        self._in_progress: set[Binding] = set()
        self._literals: dict[tuple[Memory, Whole, bool], Address] = {}
        self._steps = self._depth = 0

    def finish_definitions(self) -> None:
        """A name found early may since have been hidden by a nearer one, so start afresh."""
        self.all_defined = True
        self._known.clear()

    def step(self, site: Site, column: int) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            cause = f"expanding the source takes more than the limit of {MAX_STEPS:,} steps"
            raise self._mistakes.fatal(site.mistake(column, cause))

    def get(self, kind: Callable[[Value], T], node: Node, site: Site) -> T:
        """The value, passed through `kind`, which may refuse it."""
        value = self.value(node, site)
        try:
            return kind(value)
        except SeacError as error:
            raise site.mistake(_first_column(node), error) from None

    def choice(
        self, kind: Callable[[Value], T], names: dict[str, int], node: Node, site: Site
    ) -> T:
        """Like `get`, where a label does not hide a unit's or a memory's name."""
        while isinstance(node, Name):
            binding = site.scope.find(node.name)
            if binding is not None and binding.is_argument and binding.expression is not None:
                node, site = binding.expression, binding.site
            elif node.name in names:
                node = Number(node.column, names[node.name])
            elif binding is None:
                cause = self._undefined(node, site, otherwise=f": choose from {', '.join(names)}")
                raise site.mistake(node.column, cause)
            else:
                break
        return self.get(kind, node, site)

    def text(self, node: Node, site: Site) -> Sequence[int] | None:
        """The words of a quoted text, or of a name for one. None if it is neither."""
        for _ in range(MAX_EXPRESSION_DEPTH):
            binding = site.scope.find(node.name) if isinstance(node, Name) else None
            if binding is None or binding.expression is None:
                break
            node, site = binding.expression, binding.site
        try:
            return _text_values(node.text) if isinstance(node, Text) else None
        except SeacError as error:
            raise site.mistake(node.column, error) from None

    def is_text(self, binding: Binding) -> bool:
        node = binding.expression
        return node is not None and self.text(node, binding.site) is not None

    def value(self, node: Node, site: Site) -> Value:
        if isinstance(node, Number):
            return node.value
        if isinstance(node, Keyword):
            raise site.mistake(node.column, "a name, a number or an expression belongs here")
        self.step(site, node.column)
        if self._depth >= MAX_EXPRESSION_DEPTH:
            cause = f"this expression is deeper than the limit of {MAX_EXPRESSION_DEPTH}"
            raise site.mistake(node.column, cause)
        self._depth += 1
        try:
            if isinstance(node, Text):
                return _text_value(node.text)
            return self._name(node, site) if isinstance(node, Name) else self._apply(node, site)
        except SeacError as error:
            if type(error) is not SeacError:
                raise
            raise site.mistake(node.column, error) from None
        except ZeroDivisionError:
            raise site.mistake(node.column, "this divides by zero") from None
        finally:
            self._depth -= 1

    def bound(self, binding: Binding) -> Value:
        if binding.value is not None:
            return binding.value
        if binding.expression is None:
            raise SeacError("this label has no word yet")
        key = binding, self._memory()
        if key not in self._known:
            if binding in self._in_progress:
                raise SeacError("this name is defined in terms of itself")
            self._in_progress.add(binding)
            try:
                self._known[key] = self.value(binding.expression, binding.site)
            finally:
                self._in_progress.remove(binding)
        return self._known[key]

    def order(self, head: Node, operands: Sequence[Node], site: Site, next_: Whole) -> OpenOrder:
        """`next_` is δ if the operands give none. Each bad operand is noted, and read as 0."""
        if not isinstance(head, Name) or head.name not in MNEMONICS:
            raise site.mistake(head.column, f"an order starts with one of {', '.join(MNEMONICS)}")
        op = MNEMONICS[head.name]
        if len(operands) not in (3, 4):
            form = "a unit, 1 or 8, an address" if op in TRANSFER_OPS else "α, β, γ"
            cause = f"{head.name} takes {form} and perhaps δ: 3 or 4 operands, not {len(operands)}"
            raise site.mistake(head.column, cause)
        fields: list[Whole] = [0, 0, 0, next_]
        for index, node in enumerate(operands):
            with self._mistakes:
                if op in TRANSFER_OPS and index == 0:
                    fields[index] = self.choice(_unit, UNITS, node, site)
                else:
                    kind = _count if op in TRANSFER_OPS and index == 1 else address
                    fields[index] = self.get(kind, node, site)
        return OpenOrder(op, fields[0], fields[1], fields[2], fields[3])

    def _memory(self) -> Memory | None:
        return None if self.user is None else self._program.blocks[self.user.block].memory

    def _name(self, node: Name, site: Site) -> Value:
        if (binding := site.scope.find(node.name)) is not None:
            return self.bound(binding)
        if (value := (UNITS | MEMORIES).get(node.name)) is not None:
            return value
        raise SeacError(self._undefined(node, site))

    def _undefined(self, node: Name, site: Site, otherwise: str = "") -> str:
        first, dot, label = node.name.partition(".")
        if dot and (scope := site.spelling_of(first)):  # a macro was given this scope
            if any(site.scope.scopes_along(first)):
                return f"{quoted(scope)} has no label {quoted(label)}"
            hint = suggestion(scope.casefold(), site.scope.scopes_seen_by_callers())
            return f"there is no .routine or .scope {quoted(scope)}{hint}"
        when = "" if self.all_defined else " before this line"
        hint = suggestion(node.name, [*site.scope.visible_names(), *UNITS, *MEMORIES])
        return f"{quoted(node.name)} is not defined{when}{hint or otherwise}"

    def _apply(self, node: Apply, site: Site) -> Value:
        first = node.operands[0]
        match node.function:
            case "#":
                return self._literal(self.get(storable, first, site), node.column, site)
            case "order":
                order = self.order(first, node.operands[1:], site, 0)
                addresses = list(zip(order.fields, node.operands[1:], strict=False))
                for value, operand in addresses[2 if order.op in TRANSFER_OPS else 0 :]:
                    self._note_field(value, operand, site)
                total: Value = int(order.op)
                for name, value in zip(ADDRESS_FIELDS, order.fields, strict=True):
                    total = add(total, in_field(name, value))
                return total
            case "defined":
                if len(node.operands) != 1 or not isinstance(first, Name):
                    raise SeacError("defined takes one name")
                return int(site.scope.find(first.name) is not None)
            case "words":
                if len(node.operands) != 1 or (words := self.text(first, site)) is None:
                    raise SeacError("words takes one quoted text")
                return len(words)
            case "&&" | "||":
                truth = bool(self.get(number, first, site))
                if truth == (node.function == "&&"):
                    truth = bool(self.get(number, node.operands[1], site))
                return int(truth)
        if node.function not in FUNCTIONS:
            hint = suggestion(node.function, [*FUNCTIONS, "order", "defined", "words"])
            raise SeacError(f"there is no function {quoted(node.function)}{hint}")
        call, count = FUNCTIONS[node.function]
        if count not in (None, len(node.operands)):
            raise SeacError(f"{node.function} takes {count} operand, not {len(node.operands)}")
        values = [self.value(operand, site) for operand in node.operands]
        if node.function in ADDRESS_FIELDS and isinstance(values[0], Address):
            self._note_field(values[0], first, site)
        result = call(*values)
        if isinstance(result, Address) or result is MINUS_ZERO:
            return result
        has_point = any(isinstance(value, WithPoint) for value in values)
        result = simplest(result)
        keeps_point = result and has_point and node.function in KEEP_THE_POINT
        return WithPoint(result) if keeps_point else result

    def _note_field(self, value: Whole, node: Node, site: Site) -> None:
        self._program.field_values.append(FieldValue(value, site.where, _first_column(node)))

    def _literal(self, content: Whole, column: int, site: Site) -> Address:
        memory = self._memory()
        if self.user is None or memory is None:
            raise LiteralOutOfPlace(site.where, column, "a literal cannot be used here")
        key = memory, content, content is MINUS_ZERO
        if key not in self._literals:
            source = self.user.source._replace(kind=Kind.LITERAL, **site.where._asdict())
            cell = self._program.add_cell(self._program.add_block(Block(memory)), source, column)
            cell.content = content
            self._literals[key] = cell.address
        return self._literals[key]


class LiteralOutOfPlace(Mistake):
    """A literal was evaluated for no word, so it has no memory to go in."""


def _first_column(node: Node) -> int:
    while isinstance(node, Apply) and node.operands[0].column < node.column:
        node = node.operands[0]
    return node.column
