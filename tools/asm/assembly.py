"""What the assembler returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from seac.hdl.isa import SEAC, Model
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.words import check_word
from seac.tools.asm.listing import format_listing
from seac.tools.asm.mistakes import quoted, suggestion
from seac.tools.asm.program import Kind, SourceLine


@dataclass(frozen=True, repr=False)
class Assembly:
    """An image, with its names and the source of each word. Names are in lower case."""

    image: Image
    symbols: Mapping[str, int]
    constants: Mapping[str, int | Fraction]
    lines: Mapping[int, SourceLine]  # in source order, then the literals
    extents: Mapping[int, int]  # the words from each address to the end of its table
    files: tuple[Path, ...] = ()  # that were included
    note: str = ""  # why the words were left in source order, if placement was asked for
    model: Model = SEAC  # that the words were placed for

    def __repr__(self) -> str:
        return f"<Assembly of {len(self.lines)} words, starting at {self.image.start}>"

    def address(self, name: str) -> int:
        try:
            return self.symbols[name.casefold()]
        except KeyError:
            hint = suggestion(name.casefold(), self.symbols)
            raise SeacError(f"the program has no label {quoted(name)}{hint}") from None

    @cached_property
    def names(self) -> dict[int, str]:
        """A name for each address that has a label or lies in a labelled table."""
        names: dict[int, str] = {}
        for name, at in self.symbols.items():
            line = self.lines.get(at)
            if line is not None and (at not in names or line.label == name):
                names[at] = name
        for at, name in sorted(names.items()):
            for offset in range(1, self.extents[at]):
                if at + offset in names:
                    break
                names[at + offset] = f"{name}+{offset}"
        return names

    def patched(self, words: Mapping[str, int | Iterable[int]]) -> Image:
        """The image with named data replaced: one word, or several from the start of a table."""
        memory = dict(self.image.words)
        for name, given in words.items():
            start = self.address(name)
            values = list(given) if isinstance(given, Iterable) else [given]
            if start not in self.lines or self.lines[start].kind != Kind.DATA:
                raise SeacError(f"{quoted(name)} is not data, so it cannot be patched")
            if len(values) > self.extents[start]:
                raise SeacError(f"{quoted(name)} is shorter than {len(values)} words")
            memory.update((at, check_word(int(word))) for at, word in enumerate(values, start))
        return replace(self.image, words=memory)

    def listing(self) -> str:
        return format_listing(self.image.words, self.image.start, self.lines, self.note)
