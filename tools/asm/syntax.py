"""Parsing one line of source into a statement."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from seac.sim.netlist.cache import cached
from seac.sim.words import parse_word, to_int
from seac.tools.asm.limits import MAX_NUMBER_BITS
from seac.tools.asm.mistakes import quoted
from seac.tools.asm.values import MINUS_ZERO, Value, WithPoint, simplest

if TYPE_CHECKING:
    from lark import Lark, Token

_CODE = re.compile(r'(?:[^;"]+|"(?:\\.|[^"])*"?)*')
_LABEL = re.compile(r"\s*([^\W\d]\w*)\s*:")
_HEAD = re.compile(r"\s*(\.?\w*)")


@dataclass(frozen=True, slots=True)
class Number:
    column: int
    value: Value
    is_word: bool = False


@dataclass(frozen=True, slots=True)
class Name:
    column: int
    name: str


@dataclass(frozen=True, slots=True)
class Text:
    """What stands between the quotes, with its backslashes, which a file's name keeps."""

    column: int
    text: str


@dataclass(frozen=True, slots=True)
class Keyword:
    column: int
    name: str
    value: "Node"


@dataclass(frozen=True, slots=True)
class Apply:
    """An operator, a function or the `#` of a literal, with its operands."""

    column: int
    function: str
    operands: tuple["Node", ...]


Node = Number | Name | Text | Keyword | Apply


def parts_of(nodes: Iterable[Node]) -> Iterator[Node]:
    """These expressions, and all those inside them whose values they need."""
    ahead = list(nodes)
    for node in ahead:  # grows as it goes
        yield node
        if isinstance(node, Keyword):
            ahead.append(node.value)
        elif isinstance(node, Apply) and node.function != "defined":
            ahead += node.operands[node.function == "order" :]


class Statement(NamedTuple):
    """`head` is a mnemonic, a macro, a directive with its dot, or `=`."""

    column: int
    head: str
    arguments: tuple[Node, ...] = ()
    halt: bool = False


class SyntaxFault(NamedTuple):
    column: int
    cause: str


class ParsedLine(NamedTuple):
    labels: tuple[Name, ...]
    statement: Statement | None
    fault: SyntaxFault | None = None


class _BadNumber(Exception):
    pass


def _name(token: "Token") -> Name:
    return Name(token.column or 1, token.casefold())


def _operation(token: "Token", *operands: Node) -> Apply:
    return Apply(token.column or 1, token.casefold(), operands)


class _Builder:
    """Lark calls the method named after each rule, with the rule's parts."""

    def line(self, parts: list[Any]) -> ParsedLine:
        return ParsedLine(tuple(map(_name, parts[:-1])), parts[-1])

    def arguments(self, parts: list[Any]) -> tuple[Node, ...]:
        return tuple(parts)

    def call(self, parts: list[Any]) -> Statement:
        head, halt, arguments = parts
        return Statement(head.column, head.casefold(), arguments, halt is not None)

    def directive(self, parts: list[Any]) -> Statement:
        return self.call([parts[0], None, parts[1]])

    def naming_directive(self, parts: list[Any]) -> Statement:
        head, name, halt, arguments = parts
        return self.call([head, halt, (_name(name), *arguments)])

    def constant(self, parts: list[Any]) -> Statement:
        return Statement(parts[0].column, "=", (self.keyword(parts),))

    def keyword(self, parts: list[Any]) -> Keyword:
        return Keyword(parts[0].column, parts[0].casefold(), parts[1])

    def text(self, parts: list[Any]) -> Text:
        return Text(parts[0].column, parts[0][1:-1])

    def name(self, parts: list[Any]) -> Name:
        return _name(parts[0])

    def binary(self, parts: list[Any]) -> Apply:
        return _operation(parts[1], parts[0], parts[2])

    def function(self, parts: list[Any]) -> Apply:
        return _operation(*parts)

    literal = function

    def unary(self, parts: list[Any]) -> Node:
        sign, operand = parts
        if sign == "-" and isinstance(operand, Number) and operand.value == 0:
            return Number(sign.column, 0 if operand.value is MINUS_ZERO else MINUS_ZERO)
        return Apply(sign.column, f"unary {sign}", (operand,))

    def word(self, parts: list[Any]) -> Number:
        word = parse_word(parts[0])
        return Number(parts[0].column, MINUS_ZERO if word == 1 else to_int(word), is_word=True)

    def number(self, parts: list[Any]) -> Number:
        column, text = parts[0].column, parts[0].lower()
        most_digits = MAX_NUMBER_BITS // 8  # so that digits and exponent together stay in the limit
        if len(text) > most_digits:
            raise _BadNumber(column, f"a number may have {most_digits} digits at most")
        if text.startswith(("0x", "0b")):
            return Number(column, int(text, 0))
        if abs(int(text.partition("e")[2] or 0)) > most_digits:
            raise _BadNumber(column, f"an exponent may be ±{most_digits} at most")
        value = int(text) if text.isdigit() else simplest(Fraction(text))
        return Number(column, WithPoint(value) if value and "." in text else value)


@cache
def _parser() -> "Lark":
    """Making its tables takes longer than assembling a small file, so they are kept on disk."""
    import lark

    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")

    def build() -> bytes:
        saved = BytesIO()
        lark.Lark(grammar, start="line", parser="lalr", transformer=_Builder()).save(saved)
        return saved.getvalue()

    key = f"{lark.__version__} {sys.version} {grammar}".encode() + Path(__file__).read_bytes()
    return lark.Lark.load(BytesIO(cached("parsers", key, build)))


def strip_comment(line: str) -> str:
    code = _CODE.match(line)
    return code[0].rstrip() if code else ""


@lru_cache(maxsize=1 << 13)
def parse_line(code: str) -> ParsedLine:
    """A line that cannot be parsed keeps its labels and head, so one slip makes one mistake."""
    from lark import UnexpectedInput

    try:
        parsed: Any = _parser().parse(code)
    except _BadNumber as error:
        return _salvage(code, *error.args)
    except UnexpectedInput as error:
        at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        return _salvage(code, len(code) + 1 if at_end else error.column, None)
    return parsed  # type: ignore[no-any-return]


def _salvage(code: str, column: int, cause: str | None) -> ParsedLine:
    labels, at = [], 0
    while label := _LABEL.match(code, at):
        labels.append(Name(label.start(1) + 1, label[1].casefold()))
        at = label.end()
    found = _HEAD.match(code, at)
    assert found is not None
    head = Statement(found.start(1) + 1, found[1].casefold())
    return ParsedLine(
        tuple(labels), head, SyntaxFault(column, cause or _explain(code, column, head))
    )


def _explain(code: str, column: int, statement: Statement) -> str:
    rest = code[column - 1 :].split()
    if re.fullmatch(r"\s*[0-9]+\s+[0-9A-Fa-f]{11}[+-]", code):
        return "this is a line of an image, whose name must end in .img"
    if statement.head == ".word":
        return "a word is 11 hexadecimal digits and then + or -, such as 40000000000+"
    if not rest:
        return "the line ends too soon: an operand or a ) is missing"
    if rest[0].startswith('"') and code.count('"') % 2:
        return 'this text has no closing "'
    if "\ufffd" in rest[0]:
        return "this character is not UTF-8; outside comments, save the file as UTF-8"
    if column <= statement.column:
        hint = "a line starts with a label, an order, a directive or the ; of a comment"
    elif column > 1 and code[column - 2].isspace() and re.match(r"[\w.]|#.", rest[0]):
        hint = "put commas between operands, and a colon after a label"
    else:
        hint = "operands are names, numbers and expressions, and comments start with ;"
    return f"did not expect {quoted(rest[0])}: {hint}"
