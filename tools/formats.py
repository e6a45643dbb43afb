"""Images and tapes as text files."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from seac.hdl.isa import MEMORY_WORDS, Unit
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.paper import TYPEWRITERS
from seac.sim.words import format_word, parse_word
from seac.tools.common.files import read_text

MAX_IMAGE_CHARACTERS = 1 << 20
_FIELD = re.compile(r"\S+")


class _Line(NamedTuple):
    path: Path
    number: int
    text: str
    fields: list[str]

    def error(self, field: int, cause: object) -> SeacError:
        column = list(_FIELD.finditer(self.text))[field].start() + 1
        return SeacError(f"{self.path}:{self.number}:{column}: {cause}")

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


def _lines(path: Path, text: str) -> Iterator[_Line]:
    for number, line in enumerate(text.split("\n"), 1):
        if fields := line.partition(";")[0].split():
            yield _Line(path, number, line, fields)


def read_image(path: Path | str) -> Image:
    path = Path(path)
    words: dict[int, int] = {}
    start = 0
    text_units: set[Unit] = set()
    given_on: dict[int | str, int] = {}
    for line in _lines(path, read_text(path, MAX_IMAGE_CHARACTERS)):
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
        raise SeacError(f"{path}:1:1: the image {cause}")
    return Image(start, words, frozenset(text_units))


def format_image(image: Image) -> str:
    listed = (f"{at} {format_word(word)}\n" for at, word in sorted(image.words.items()) if word)
    units = (f"textunit {unit.name.lower()}\n" for unit in sorted(image.text_units))
    return "".join([f"start {image.start}\n", *units, *listed])


def read_tape(path: Path | str) -> list[int]:
    path = Path(path)
    words = []
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if code := text.partition(";")[0].strip():
            try:
                words.append(parse_word(code))
            except SeacError:  # a tape may be long, so only a bad line is taken apart
                line = _Line(path, number, text, code.split())
                line.word(0)
                cause = "a tape has one word on a line; start a comment with ;"
                raise line.error(1, cause) from None
    return words


def format_tape(words: Iterable[int]) -> str:
    return "".join(f"{format_word(word)}\n" for word in words)
