"""How the two typewriters show a word. All of it is our convention.

A unit types a word as its 11 digits and sign, on a line of its own. A program may name some units
as text units. There a word is six characters of 7-bit ASCII, in the 42 digits after the binary
point, the first in the highest. A character of 0 types nothing, so a whole number below 128 is one
character. The wire is magnetic, and leaves nothing on the paper.
"""

from collections.abc import Collection, Iterable

from seac.hdl.isa import FRACTION_BITS, Unit
from seac.sim.errors import SeacError
from seac.sim.words import format_word

CHARACTER_BITS = 7
WORD_CHARACTERS = FRACTION_BITS // CHARACTER_BITS
TYPEWRITERS = (Unit.TELETYPE, Unit.FLEXOWRITER)

_SHIFTS = range(FRACTION_BITS - CHARACTER_BITS + 1, 0, -CHARACTER_BITS)
_KEYS = "\n" + "".join(map(chr, range(ord(" "), ord("~") + 1)))
# Any other code types a question mark, so that a program cannot command the user's terminal.
_TYPE = ["", *(chr(code) if chr(code) in _KEYS else "?" for code in range(1, 1 << CHARACTER_BITS))]


def text_of(word: int) -> str:
    return "".join([_TYPE[word >> shift & len(_TYPE) - 1] for shift in _SHIFTS])


def words_of(text: str) -> list[int]:
    """The words that type this text."""
    for character in text:
        if character not in _KEYS:
            raise SeacError(f"the typewriter has no {character!r}: it has ASCII and a new line")
    pieces = (text[at : at + WORD_CHARACTERS] for at in range(0, len(text), WORD_CHARACTERS))
    return [
        sum(ord(each) << shift for each, shift in zip(piece[::-1], _SHIFTS[::-1], strict=False))
        for piece in pieces
    ]


def typed(printed: Iterable[tuple[Unit, int]], text_units: Collection[Unit]) -> str:
    """What these words, such as a machine's `output`, put on the paper."""
    return "".join(
        text_of(word) if unit in text_units else format_word(word) + "\n"
        for unit, word in printed
        if unit in TYPEWRITERS
    )
