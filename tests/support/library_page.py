"""The tables of docs/library.md, by the name of each macro."""

import re
from pathlib import Path
from typing import NamedTuple

PAGE = Path(__file__).parents[2] / "docs" / "library.md"


class Entry(NamedTuple):
    words: str
    milliseconds: str
    error: str


ENTRIES = {
    name: Entry(*(cell.strip() for cell in [*cells.split("|"), ""][:3]))
    for name, cells in re.findall(r"^\| `(\w+)[^|]*\|[^|]*\|(.*)\|$", PAGE.read_text("utf-8"), re.M)
}


def check_error(name, errors):
    """The page's bound holds, and is not needlessly wide."""
    bound = int(ENTRIES[name].error)
    assert bound / 3 <= max(map(abs, errors)) <= bound
