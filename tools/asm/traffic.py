"""A recorded profile in the form that placement uses, and its file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from seac.sim.errors import SeacError
from seac.tools.asm.object_code import Kind, SourceLine
from seac.tools.asm.syntax import strip_comment
from seac.tools.common.files import read_text

_FORMAT = "seac profile 1"
_MOST_PASSES = 1 << 63
# Saved profiles know the first order of `load` by this text.
_AS_FIRST_SHIPPED = {"divindex,#fixed(1)/alpha(1),fetch": "mullindex,#alpha(1),fetch"}


def fingerprint(lines: Iterable[SourceLine]) -> str:
    """Tells programs apart by their orders. Comments, spacing and the values of data may change."""
    texts = [
        "".join(strip_comment(line.text).casefold().split()) if line.kind == Kind.ORDER else ""
        for line in lines
        if line.kind != Kind.LITERAL
    ]
    texts = [_AS_FIRST_SHIPPED.get(text, text) for text in texts]
    return f"{len(texts)}-{crc32(ascii(texts).encode()):08x}"


@dataclass(frozen=True)
class Traffic:
    """How often control passed between two words, numbered in source order without literals."""

    program: str  # its fingerprint
    passes: Mapping[tuple[int, int], int]

    def format(self) -> str:
        passes = [[*pair, count] for pair, count in sorted(self.passes.items())]
        return json.dumps({"format": _FORMAT, "program": self.program, "passes": passes}) + "\n"

    @classmethod
    def read(cls, path: Path | str) -> "Traffic":
        try:
            stored = json.loads(read_text(Path(path)))
            if stored["format"] == _FORMAT and all(
                type(n) is int and 0 <= n < _MOST_PASSES for row in stored["passes"] for n in row
            ):
                return cls(str(stored["program"]), {(a, b): n for a, b, n in stored["passes"]})
        except (ValueError, KeyError, TypeError, RecursionError):
            pass
        raise SeacError(f"{path}:1:1: this is not a whole profile from `seac profile --save`")
