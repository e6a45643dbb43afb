"""Strings of bits as users write them."""

import re
from pathlib import Path

from seac.sim.errors import SeacError
from seac.tools.common.files import read_text

SAMPLE = "101100011101000010111110010001101010011100000110"  # to show a net on

_NOT_A_BIT = re.compile(r"[^01\s]")


def parse_bits(text: str, source: str = "string") -> str:
    """The 0s and 1s in `text`. Spaces and line ends between them mean nothing."""
    if stray := _NOT_A_BIT.search(text):
        line = text.count("\n", 0, stray.start()) + 1
        column = stray.start() - text.rfind("\n", 0, stray.start())
        raise SeacError(f"{source}:{line}:{column}: {stray[0]!r} is not a bit: write only 0 and 1")
    if bits := "".join(text.split()):
        return bits
    raise SeacError(f"{source}:1:1: there are no bits: write at least one 0 or 1")


def read_bits(path: Path) -> str:
    return parse_bits(read_text(path), str(path))
