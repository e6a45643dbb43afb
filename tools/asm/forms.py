"""The operands that each directive takes."""

from typing import NamedTuple

from seac.tools.asm.limits import MAX_STEPS
from seac.tools.asm.mistakes import Mistake
from seac.tools.asm.scopes import Site
from seac.tools.asm.sources import Line
from seac.tools.asm.syntax import Name, Node, Statement

# Each directive's form, for messages, with the least and the most operands that it takes.
FORMS = {
    "=": ("NAME = VALUE", 1, 1),
    ".assert": ('.assert CONDITION, "MESSAGE"', 1, 2),
    ".else": (".else", 0, 0),
    ".elif": (".elif CONDITION", 1, 1),
    ".export": (".export NAME, ...", 1, MAX_STEPS),
    ".fixed": (".fixed NUMBER, ...", 1, MAX_STEPS),
    ".goto": (".goto LABEL", 1, 1),
    ".if": (".if CONDITION", 1, 1),
    ".include": ('.include "FILE"', 1, 1),
    ".int": (".int NUMBER, ...", 1, MAX_STEPS),
    ".macro": (".macro NAME PARAMETER, ...", 1, MAX_STEPS),
    ".memory": (".memory mercury or .memory williams", 1, 1),
    ".once": (".once", 0, 0),
    ".order": (".order MNEMONIC α, β, γ, δ", 4, 5),
    ".param": (".param NAME = DEFAULT", 1, 1),
    ".relocatable": (".relocatable", 0, 0),
    ".repeat": (".repeat COUNT, INDEX", 1, 2),
    ".routine": (".routine NAME", 1, 1),
    ".scope": (".scope NAME", 1, 1),
    ".space": (".space COUNT", 1, 1),
    ".start": (".start LABEL", 1, 1),
    ".table": (".table, .table at=ADDRESS or .table align=NUMBER", 0, 1),
    ".text": ('.text "TEXT", ...', 1, MAX_STEPS),
    ".textunit": (".textunit teletype, .textunit flexowriter or both", 1, 2),
    ".word": (".word 40000000000+, with 11 hexadecimal digits and then + or -", 1, MAX_STEPS),
}


class StatementUse(NamedTuple):
    """A statement, in one expansion."""

    line: Line
    statement: Statement
    site: Site

    @property
    def first(self) -> Node:
        return self.statement.arguments[0]

    def mistake(self, cause: object) -> Mistake:
        return self.site.mistake(self.statement.column, cause)

    def misuse(self, node: Node | Statement) -> Mistake:
        return self.site.mistake(node.column, f"write {FORMS[self.statement.head][0]}")

    def name(self, node: Node) -> Name:
        if not isinstance(node, Name):
            raise self.misuse(node)
        return node

    def check_form(self) -> None:
        _, least, most = FORMS[self.statement.head]
        if not least <= len(self.statement.arguments) <= most:
            raise self.misuse(self.statement)
