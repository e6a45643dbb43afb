"""Source as it is shown to people: with a macro's arguments in place of its parameters."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|;.*|[\w.]+|\S')
_ATOM = re.compile(r'[\w.]+[+-]?|"[^"]*"|[\w.]*\([^()]*\)')
_KEYWORD = re.compile(r"\s*=(?!=)")
_LONGEST = 200


@lru_cache(maxsize=1 << 13)
def operand_spans(line: str, column: int) -> tuple[tuple[int, int], ...]:
    """Where each operand lies, for the statement that starts in that column."""
    head = _TOKEN.match(line, column - 1)
    start = head.end() + line.startswith("!", head.end()) if head else len(line)
    operands: list[list[re.Match[str]]] = [[]]
    depth = 0
    for token in _TOKEN.finditer(line, start):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == "," and not depth:
            operands.append([])
        elif token[0][0] != ";":
            operands[-1].append(token)
    return tuple((tokens[0].start(), tokens[-1].end()) for tokens in operands if tokens)


def with_operands(line: str, column: int, operands: Sequence[str]) -> str:
    """The line, with these in place of its own operands."""
    for (start, end), operand in zip(
        operand_spans(line, column)[::-1], operands[::-1], strict=True
    ):
        line = line[:start] + operand + line[end:]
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

    # Macros that pass an argument on twice would double it at each call.
    return spelled if len(spelled := _TOKEN.sub(replace, operand)) <= _LONGEST else operand
