"""Addresses as users type them: a number, a label and perhaps an offset, or a line of source."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from seac.sim.errors import SeacError
from seac.sim.words import check_address

if TYPE_CHECKING:
    from seac.tools.asm import Assembly

_PLACE = re.compile(r"(?:([0-9]{1,12})|([^\s+-]+))([+-][0-9]{1,12})?")
_LINE = re.compile(r"(.+):([0-9]{1,12})")


def find_address(place: str | int, assembly: "Assembly | None") -> int:
    """A label's scope may be left out where only one scope has that label."""
    text = str(place).strip()
    if line := _LINE.fullmatch(text):
        return _find_line(line[1], int(line[2]), assembly)
    match = _PLACE.fullmatch(text)
    if match is None:
        raise SeacError(f"{text[:40]!r} is not an address: write 600, count, table+3 or sum.seac:9")
    number, label, offset = match.groups()
    return check_address(
        (int(number) if number else _find_label(label, assembly)) + int(offset or 0)
    )


def _find_line(file: str, number: int, assembly: "Assembly | None") -> int:
    """The first word that the line made."""
    for address, line in assembly.lines.items() if assembly else ():
        where = line.where.outermost
        if where.line == number and Path(where.file).name.casefold() == Path(file).name.casefold():
            return address
    raise SeacError(f"no word of this program comes from line {number} of {file[:40]!r}")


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
