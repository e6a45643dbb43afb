"""Quoted text as words. sim/paper.py says how a typewriter shows them."""

import re

from seac.sim.errors import SeacError
from seac.sim.paper import WORD_CHARACTERS, words_of
from seac.sim.words import to_int

_ESCAPES = {"n": "\n", '"': '"', "\\": "\\"}


def _unescape(match: re.Match[str]) -> str:
    if match[1] not in _ESCAPES:
        raise SeacError(rf"text has the escapes \n, \" and \\, but no {match[0]}")
    return _ESCAPES[match[1]]


def text_values(written: str) -> list[int]:
    """The value of each word of a text, in units of the last place."""
    return [to_int(word) for word in words_of(re.sub(r"\\(.)", _unescape, written))]


def text_value(written: str) -> int:
    """Text that fits one word is a number, so that `"0" + 7` is the character 7."""
    first, *rest = text_values(written) or [0]
    if rest:
        raise SeacError(f"a word holds {WORD_CHARACTERS} characters: put longer text in .text")
    return first
