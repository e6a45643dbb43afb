"""Images and tapes as text, and numbers and quoted text as people type them."""

import re
import sys
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from seac.hdl.isa import FRACTION_BITS, MAGNITUDE_MASK, MEMORY_WORDS, Unit
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.paper import TYPEWRITERS, words_of
from seac.sim.words import format_word, from_int, parse_word
from seac.tools.common.files import MAX_FILE_CHARACTERS, read_text

# In characters. A snapshot has room for the longest tape.
SIZE_LIMITS = {".seac": 1 << 20, ".img": 1 << 20, ".snapshot": 48 << 20}
MAX_TAPE_WORDS = 2_600_000
STANDARD_INPUT = "-"  # as the name of a tape

_FIELD = re.compile(r"\S+")
_TEXT_LINE = re.compile(r'\s*"((?:\\.|[^"\\])*+)"\s*(?:;.*)?')
_ESCAPES = {"n": "\n", '"': '"', "\\": "\\"}
_UNSIGNED_WORD = re.compile(r"[0-9a-f]{11}", re.IGNORECASE)
_WHOLE = re.compile(r"[+-]?[0-9]{1,100}")
_FRACTION = re.compile(
    r"""[+-]? (?: (?: [0-9]{1,100} \. [0-9]{0,100} | \. [0-9]{1,100} ) (?: e [+-]? [0-9]{1,3} )?
                | [0-9]{1,100} (?: e - [0-9]{1,3} | / [1-9][0-9]{0,99} ) )""",
    re.IGNORECASE | re.VERBOSE,
)


def parse_value(text: str) -> int:
    """A word from `60000000000+`, from a whole number of last places, or from `1.5` or `3/2`."""
    if text.endswith(("+", "-")):
        return parse_word(text)
    if _UNSIGNED_WORD.fullmatch(text):
        if not text.isdigit():
            raise SeacError(f"{text!r} lacks its sign: write {text}+ or {text}-")
        raise SeacError(
            f"{text!r} is ambiguous: write {text}+ for the word in hexadecimal, "
            f"or +{int(text)} for the whole number"
        )
    if _WHOLE.fullmatch(text):
        return from_int(int(text)) or int(text.startswith("-"))
    if not _FRACTION.fullmatch(text):
        raise SeacError(f"{text[:40]!r} is not a value: write 3, 1.5 or 60000000000+")
    if not -4 < (fraction := Fraction(text)) < 4:
        raise SeacError(f"{text[:40]} does not fit in a word: it must lie between -4 and 4")
    return from_int(in_last_places(fraction)) if fraction else int(text.startswith("-"))


def in_last_places(fraction: int | Fraction) -> int:
    """The nearest word's value, for a number between -4 and 4."""
    return max(-MAGNITUDE_MASK, min(MAGNITUDE_MASK, round(fraction * (1 << FRACTION_BITS))))


def parse_text(written: str) -> list[int]:
    """The words that type what stands between a pair of quotes."""
    return words_of(re.sub(r"\\(.)", _unescape, written))


def _unescape(match: re.Match[str]) -> str:
    if match[1] not in _ESCAPES:
        raise SeacError(rf"text has the escapes \n, \" and \\, but no {match[0]}")
    return _ESCAPES[match[1]]


class _Line(NamedTuple):
    name: str
    number: int
    text: str
    fields: list[str]

    def error(self, field: int, cause: object) -> SeacError:
        column = list(_FIELD.finditer(self.text))[field].start() + 1
        return SeacError(f"{self.name}:{self.number}:{column}: {cause}")

    def word(self, field: int) -> int:
        try:
            return parse_word(self.fields[field])
        except SeacError as error:
            raise self.error(field, error) from None

    def typewriter(self, field: int) -> Unit:
        unit = Unit.__members__.get(self.fields[field].upper())
        if unit is None or unit not in TYPEWRITERS:
            raise self.error(field, "a text unit is the teletype or the flexowriter")
        return unit

    def address(self, field: int) -> int:
        text = self.fields[field]
        if not re.fullmatch(r"[0-9]{1,12}", text) or int(text) >= MEMORY_WORDS:
            cause = f"{text[:40]!r} is not an address: write 0 to {MEMORY_WORDS - 1} in decimal"
            raise self.error(field, cause)
        return int(text)


def plain_text(name: str, text: str, limit: int) -> str:
    """Text that came from no file, as `read_text` would have returned it."""
    if len(text) > limit:
        raise SeacError(f"{name}:1:1: the file is longer than the limit of {limit:,} characters")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _lines(name: str, text: str, limit: int) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(plain_text(name, text, limit).split("\n"), 1):
        if fields := line.partition(";")[0].split():
            yield number, line, fields


def read_image(path: Path | str) -> Image:
    return parse_image(str(path), read_text(Path(path), SIZE_LIMITS[".img"]))


def parse_image(name: str, text: str) -> Image:
    """`read_image` for a text. Mistakes are reported under `name`."""
    words: dict[int, int] = {}
    start = 0
    text_units: set[Unit] = set()
    given_on: dict[int | str, int] = {}
    for line in (_Line(name, *parts) for parts in _lines(name, text, SIZE_LIMITS[".img"])):
        if len(line.fields) != 2 or line.fields[0][0] == "." or line.fields[0][-1] == ":":
            raise line.error(
                0,
                "expected 'ADDRESS WORD' or 'start ADDRESS'; "
                "if this is assembly source, its name must end in .seac",
            )
        if line.fields[0].lower() == "textunit":
            text_units.add(line.typewriter(1))
            continue
        key: int | str
        if line.fields[0].lower() == "start":
            key, start = "start", line.address(1)
        else:
            key = line.address(0)
            words[key] = line.word(1)
        if key in given_on:
            what = "start" if key == "start" else f"address {key}"
            raise line.error(0, f"{what} is given twice, first on line {given_on[key]}")
        given_on[key] = line.number
    if "start" not in given_on:
        cause = "has no 'start ADDRESS' line" if words else "is empty"
        raise SeacError(f"{name}:1:1: the image {cause}")
    return Image(start, words, frozenset(text_units))


def format_image(image: Image) -> str:
    listed = (f"{at} {format_word(word)}\n" for at, word in sorted(image.words.items()) if word)
    units = (f"textunit {unit.name.lower()}\n" for unit in sorted(image.text_units))
    return "".join([f"start {image.start}\n", *units, *listed])


def read_tape(path: Path | str) -> list[int]:
    """The words of a file or, for the name `-`, of standard input up to its end."""
    if str(path) != STANDARD_INPUT:
        return parse_tape(str(path), read_text(Path(path)))
    if sys.stdin is None:
        raise SeacError("cannot read the tape: standard input is closed")
    try:
        piped = sys.stdin.buffer.read(MAX_FILE_CHARACTERS + 1)
    except OSError as error:
        raise SeacError(f"cannot read the tape from standard input: {error.strerror}") from None
    return parse_tape("<stdin>", piped.decode("utf-8", "replace"))


def parse_tape(name: str, text: str) -> list[int]:
    """`read_tape` for a text. Mistakes are reported under `name`."""
    words = []
    for number, line, fields in _lines(name, text, MAX_FILE_CHARACTERS):
        is_text = fields[0][0] == '"'
        try:
            words += _tape_text(line) if is_text else [parse_value(fields[0])]
            if len(words) > MAX_TAPE_WORDS:
                raise SeacError(f"the tape is longer than the limit of {MAX_TAPE_WORDS:,} words")
        except SeacError as error:
            raise _Line(name, number, line, fields).error(0, error) from None
        if len(fields) > 1 and not is_text:
            cause = "a tape has one word on a line; start a comment with ;"
            raise _Line(name, number, line, fields).error(1, cause)
    return words


def _tape_text(line: str) -> list[int]:
    if (quoted := _TEXT_LINE.fullmatch(line)) is None:
        raise SeacError('text ends with a closing ", and only a comment may follow')
    return parse_text(quoted[1])


def format_tape(words: Iterable[int]) -> str:
    return "".join(f"{format_word(word)}\n" for word in words)
