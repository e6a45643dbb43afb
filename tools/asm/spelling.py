"""Source as it is shown to people: with a macro's arguments in place of its parameters."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

_HEAD = re.compile(r"\.?\w*(?:\.[^\W\d]\w*)*!?")
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|;.*|[\w.]+|\S')
_ATOM = re.compile(r'[\w.]+[+-]?|"[^"]*"|[\w.]*\([^()]*\)')
_KEYWORD = re.compile(r"\s*=(?!=)")
_LONGEST = 200  # characters; macros that pass an argument on twice double it at each call


class Operand(NamedTuple):
    column: int
    text: str


@lru_cache(maxsize=1 << 13)
def written_operands(line: str, column: int) -> tuple[Operand, ...]:
    """The operands of the statement that starts in that column."""
    head = _HEAD.match(line, column - 1)
    operands: list[list[re.Match[str]]] = [[]]
    depth = 0
    for token in _TOKEN.finditer(line, head.end() if head else len(line)):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == "," and not depth:
            operands.append([])
        elif token[0][0] != ";":
            operands[-1].append(token)
    spans = ((tokens[0].start(), tokens[-1].end()) for tokens in operands if tokens)
    return tuple(Operand(start + 1, line[start:end]) for start, end in spans)


def with_operands(line: str, column: int, operands: Sequence[Operand]) -> str:
    """The line, with these in place of its own operands."""
    if len(line) <= 5 * _LONGEST:
        for old, new in zip(written_operands(line, column)[::-1], operands[::-1], strict=True):
            line = line[: old.column - 1] + new.text + line[old.column - 1 + len(old.text) :]
    return line


def substitute(operand: str, spelling_of: Callable[[str], str]) -> str:
    """`spelling_of` returns what a name stands for, or nothing if it stands for itself."""
    if operand.isidentifier():
        return spelling_of(operand.casefold()) or operand

    def replace(token: re.Match[str]) -> str:
        name, dot, rest = token[0].partition(".")
        spelling = name.isidentifier() and spelling_of(name.casefold())
        if not spelling or _KEYWORD.match(operand, token.end()):
            return token[0]
        is_plain = operand == f"#{name}" or _ATOM.fullmatch(spelling)
        return spelling + dot + rest if is_plain else f"({spelling})"

    spelled = _TOKEN.sub(replace, operand) if len(operand) <= _LONGEST else operand
    return spelled if len(spelled) <= _LONGEST else operand
