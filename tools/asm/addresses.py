"""Addresses as users type them: a number, a label and perhaps an offset, or a line of source."""

import os
import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from seac.sim.errors import SeacError
from seac.sim.words import check_address

if TYPE_CHECKING:
    from seac.tools.asm import Assembly

_PLACE = re.compile(r"(?:([0-9]{1,12})|([^\s+-]+))([+-][0-9]{1,12})?")
_LINE = re.compile(r"(.+):([0-9]{1,12})")


def find_addresses(place: str | int, assembly: "Assembly | None") -> list[int]:
    """A line of source has an address for each time that it was assembled; any other place, one.

    A label's scope, or a file's folder, may be left out where only one would fit.
    """
    text = str(place).strip()
    if line := _LINE.fullmatch(text):
        return _find_line(line[1], int(line[2]), assembly)
    if text.startswith("#"):
        return _find_literal(text, assembly)
    match = _PLACE.fullmatch(text)
    if match is None:
        raise SeacError(f"{text[:40]!r} is not an address: write 600, count, table+3 or sum.seac:9")
    number, label, offset = match.groups()
    base = int(number) if number else _find_label(label, assembly)
    return [check_address(base + int(offset or 0))]


def find_address(place: str | int, assembly: "Assembly | None") -> int:
    """`find_addresses`, where just one will do. The copies of a literal are all alike."""
    first, *others = find_addresses(place, assembly)
    if others and not str(place).strip().startswith("#"):
        choices = ", ".join(map(str, [first, *others[:7]])) + ", ..." * (len(others) > 7)
        raise SeacError(f"{place} is assembled {len(others) + 1} times: choose from {choices}")
    return first


def _find_line(name: str, number: int, assembly: "Assembly | None") -> list[int]:
    starts = assembly.line_starts if assembly else {}
    files = _files_named(name, {file for file, _ in starts})
    if len(files) > 1:
        raise SeacError(f"{name!r} could be {' or '.join(files)}: say which")
    if not files or (files[0], number) not in starts:
        raise SeacError(f"no word of this program comes from line {number} of {name[-60:]!r}")
    return list(starts[files[0], number])


def _files_named(name: str, files: Collection[str]) -> list[str]:
    """The file with that very path, or else those whose paths end with it, in any letter case."""
    name = name.replace("\\", "/")
    paths = {file: _full_path(file) for file in sorted(files)}
    ending = f"/{os.path.normpath(name)}".replace("\\", "/").casefold()
    return [file for file, path in paths.items() if path == _full_path(name)] or [
        file for file, path in paths.items() if path.casefold().endswith(ending)
    ]


def _full_path(name: str) -> str:
    return os.path.abspath(name).replace("\\", "/")  # noqa: PTH100 (the name may be of no file)


def _find_literal(text: str, assembly: "Assembly | None") -> list[int]:
    spellings = [assembly.names, *assembly.literal_names.values()] if assembly else []
    found = {
        at
        for names in spellings
        for at, name in names.items()
        if name.casefold() == text.casefold()
    }
    if not found:
        raise SeacError(f"this program has no literal {text[:40]!r}")
    return sorted(found)


def _find_label(label: str, assembly: "Assembly | None") -> int:
    if assembly is None:
        raise SeacError(f"{label[:40]!r} is not a number, and only source has labels")
    name = label.casefold()
    if name not in assembly.symbols:
        in_scopes = sorted(each for each in assembly.symbols if each.endswith(f".{name}"))
        if len({assembly.symbols[each] for each in in_scopes}) > 1:
            raise SeacError(f"{label!r} could be {' or '.join(in_scopes)}: say which")
        name = in_scopes[0] if in_scopes else name
    return assembly.address(name)
