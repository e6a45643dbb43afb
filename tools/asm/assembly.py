"""What the assembler returns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path, PurePath

from seac.hdl.isa import SEAC, Model
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.words import check_word, to_int
from seac.tools.asm.disassemble import format_order
from seac.tools.asm.listing import format_listing
from seac.tools.asm.mistakes import Location, Mistake, quoted, suggestion
from seac.tools.asm.object_code import Kind, SourceLine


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
    # By file and line, an address for each time that the line was assembled.
    line_starts: Mapping[tuple[str, int], tuple[int, ...]] = field(default_factory=dict)
    # By an order's address, how it writes the address of each of its literals.
    literal_names: Mapping[int, Mapping[int, str]] = field(default_factory=dict)
    remarks: tuple[Mistake, ...] = ()  # on what is legal, but seldom meant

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
        """A name for each address that has a label, lies in a labelled table or is a literal."""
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
        spellings: dict[int, set[str]] = defaultdict(set)
        for literals in self.literal_names.values():
            for at, spelling in literals.items():
                spellings[at].add(spelling)
        for at, line in self.lines.items():
            if line.kind == Kind.LITERAL:
                agreed = len(spellings[at]) == 1
                names[at] = min(spellings[at]) if agreed else f"#{to_int(self.image.words[at])}"
        return names

    def order_text(self, address: int, word: int) -> str:
        """`word` as the order at `address`, with its literals as the source writes them there."""
        return format_order(word, {**self.names, **self.literal_names.get(address, {})})

    def brief(self, where: Location) -> str:
        """A line's place, with only as much of its folder as tells its file from the others."""
        return f"{self._short_names.get(where.file, where.file)}:{where.line}"

    @cached_property
    def _short_names(self) -> dict[str, str]:
        paths = {file: PurePath(file).parts for file, _ in self.line_starts}
        short = {}
        for file, parts in paths.items():
            others = [other for name, other in paths.items() if name != file]
            unique = (n for n in range(1, len(parts)) if all(o[-n:] != parts[-n:] for o in others))
            short[file] = PurePath(*parts[-next(unique, 0) :]).as_posix()
        return short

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

    def part(self, scope: str) -> "Assembly":
        """The same image, with the lines and labels of just one outermost scope."""
        lines = {at: line for at, line in self.lines.items() if line.scope.split(".")[0] == scope}
        symbols = {name: at for name, at in self.symbols.items() if name.startswith(f"{scope}.")}
        return replace(self, lines=lines, symbols=symbols)

    def listing(self) -> str:
        return format_listing(self.image, self.lines, self.note, self.model)
