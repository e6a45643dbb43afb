"""Finding source files, and parsing them into nested blocks of lines."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from seac.sim.errors import SeacError
from seac.tools.asm.limits import MAX_CODE_CHARACTERS, MAX_SOURCE_CHARACTERS
from seac.tools.asm.mistakes import FIRMWARE, Location, Mistake, Mistakes, quoted
from seac.tools.asm.syntax import Name, Statement, parse_line, strip_comment
from seac.tools.common.files import read_text

_FIRMWARE_FOLDERS = [FIRMWARE / name for name in ("library", "game", "parity", "examples", "board")]

_OPENERS = (".macro", ".repeat", ".if", ".table", ".scope", ".routine")
_BRANCHES = (".elif", ".else")
_OPENER_OF = {f".end{opener[1:]}": opener for opener in _OPENERS} | dict.fromkeys(_BRANCHES, ".if")
BLOCK_ENDS = tuple(_OPENER_OF)
# Source is quoted in messages and listings, where an escape must not command the terminal.
_CONTROL_PICTURES = {code: 0x2400 + code for code in range(0x20) if not chr(code).isspace()}


def firmware_file(name: str) -> Path:
    """The shipped source of that name, whichever folder holds it."""
    return next(path for folder in _FIRMWARE_FOLDERS if (path := folder / name).is_file())


class Source(NamedTuple):
    """Source text. Mistakes are reported under `name`, and includes are sought in `folder`."""

    name: str
    text: str
    folder: Path | None = None

    @classmethod
    def read(cls, path: Path | str) -> "Source":
        path = Path(path)
        return cls(str(path), read_text(path, MAX_SOURCE_CHARACTERS), path.parent)


@dataclass(slots=True)
class Line:
    """A line that is not blank. A block's opener holds its body, and an `.if` its next branch."""

    where: Location
    labels: tuple[Name, ...]
    statement: Statement | None
    broken: bool = False
    body: list["Line"] = field(default_factory=list)
    otherwise: "Line | None" = None


class SourceFiles:
    """The files of one program. Each is read and parsed once."""

    def __init__(self, includes: Mapping[str, Source | Path | str], mistakes: Mistakes) -> None:
        self._includes = {name.casefold(): source for name, source in includes.items()}
        self._mistakes = mistakes
        self.files: dict[Path, Source] = {}
        self._found: dict[tuple[str, str], Source] = {}
        self._parsed: dict[Source, list[Line]] = {}
        self._folders: dict[str, Path | None] = {}
        self._characters = self._code_characters = 0

    def find(self, name: str, including: str) -> Source:
        if (name, including) not in self._found:
            self._found[name, including] = self._seek(name, including)
        return self._found[name, including]

    def _seek(self, name: str, including: str) -> Source:
        given = self._includes.get(name.casefold())
        if given is not None:
            return given if isinstance(given, Source) else self._read(Path(given))
        for folder in filter(None, (self._folders[including], *_FIRMWARE_FOLDERS)):
            path = folder / name.replace("\\", "/")
            if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
                return self._read(path)
        raise SeacError(f"there is no file {quoted(name)} beside this one or in the firmware")

    def _read(self, path: Path) -> Source:
        known = path.resolve()
        if known not in self.files:
            self.files[known] = Source.read(path)
        return self.files[known]

    def lines(self, source: Source) -> list[Line]:
        if source not in self._parsed:
            self._folders[source.name] = source.folder
            self._parsed[source] = self._nest(self._parse(source))
        return self._parsed[source]

    def _parse(self, source: Source) -> list[Line]:
        self._characters += len(source.text)
        if self._characters > MAX_SOURCE_CHARACTERS:
            cause = f"the source is longer than the limit of {MAX_SOURCE_CHARACTERS:,} characters"
            raise self._mistakes.fatal(Mistake(Location(source.name, 1, ""), 1, cause))
        lines = []
        shown = source.text.lstrip("\ufeff").translate(_CONTROL_PICTURES)
        for number, text in enumerate(re.split(r"\r\n?|\n", shown), 1):
            if not (code := strip_comment(text)):
                continue
            where = Location(source.name, number, text.rstrip())
            self._code_characters += sum(map(len, code.split()))
            if self._code_characters > MAX_CODE_CHARACTERS:
                cause = f"the code is longer than the limit of {MAX_CODE_CHARACTERS:,} characters"
                raise self._mistakes.fatal(Mistake(where, 1, cause))
            labels, statement, fault = parse_line(code)
            if fault is not None:
                self._mistakes.add(Mistake(where, *fault))
            lines.append(Line(where, labels, statement, fault is not None))
        return lines

    def _nest(self, lines: list[Line]) -> list[Line]:
        top: list[Line] = []
        open_blocks: list[tuple[Statement, Line]] = []
        for line in lines:
            body = open_blocks[-1][1].body if open_blocks else top
            statement = line.statement
            if statement is None or statement.head not in _OPENER_OF:
                body.append(line)
                if statement is not None and statement.head in _OPENERS:
                    open_blocks.append((statement, line))
                continue
            body.append(Line(line.where, line.labels, None))
            with self._mistakes:
                self._close(open_blocks, statement, line)
        for opener, line in open_blocks:
            head = _OPENER_OF.get(opener.head, opener.head)
            cause = f"this {opener.head} has no .end{head[1:]}"
            self._mistakes.add(Mistake(line.where, opener.column, cause))
        return top

    @staticmethod
    def _close(open_blocks: list[tuple[Statement, Line]], end: Statement, line: Line) -> None:
        wanted = _OPENER_OF[end.head]
        if not open_blocks:
            raise Mistake(line.where, end.column, f"this {end.head} has no {wanted}")
        opener, opening = open_blocks[-1]
        after_else = opener.head == ".else" and end.head in _BRANCHES
        if _OPENER_OF.get(opener.head, opener.head) != wanted or after_else:
            cause = f"this {end.head} does not match the {opener.head} on line {opening.where.line}"
            raise Mistake(line.where, end.column, cause)
        open_blocks.pop()
        if end.head in _BRANCHES:
            opening.otherwise = line
            open_blocks.append((end, line))
        if end.arguments and end.head != ".elif":
            raise Mistake(line.where, end.arguments[0].column, f"{end.head} takes no operands")
