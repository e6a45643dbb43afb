"""Places in the source, and what is wrong at them."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple

import seac.firmware
from seac.sim.errors import SeacError
from seac.tools.asm.limits import MAX_MISTAKES, MAX_REPEATED_MISTAKES

FIRMWARE = Path(seac.firmware.__file__).parent
_LABELS = re.compile(r"(?:\s*\w+\s*:)*\s*")


class Location(NamedTuple):
    """A line of source. In a macro's body, `call` is the line that called the macro."""

    file: str
    line: int
    text: str
    call: "Location | None" = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def outermost(self) -> "Location":
        return self.chain[-1]

    @property
    def chain(self) -> list["Location"]:
        """This line, and each of the macro calls that led to it."""
        return [self, *(self.call.chain if self.call else ())]


class Mistake(Exception):
    """Ends the work on one statement. The assembler notes it and goes on."""

    def __init__(self, where: Location, column: int, cause: object) -> None:
        super().__init__(where, column, str(cause))
        self.where, self.column, self.cause = where, column, str(cause)

    def __str__(self) -> str:
        called = f" (in a macro called from {self.where.outermost})" if self.where.call else ""
        return f"{self.where}:{self.column}: {self.cause}{called}"

    def for_user(self) -> "Mistake":
        """What goes wrong in a shipped macro is to be mended at the user's line that called it."""
        shipped = str(FIRMWARE)
        own = next((at for at in self.where.chain if not at.file.startswith(shipped)), self.where)
        if own == self.where:
            return self
        labels = _LABELS.match(own.text)
        cause = f"{self.cause} (in the macro at {PurePath(self.where.file).name}:{self.where.line})"
        return Mistake(own, labels.end() + 1 if labels else 1, cause)


class AssemblyError(SeacError):
    """Every mistake in a program, one a line."""

    def __init__(self, mistakes: list[Mistake]) -> None:
        super().__init__(mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


class Mistakes:
    """Collects mistakes: `with mistakes:` notes the one that ends the block, and goes on."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, int, int], Mistake] = {}
        self._count = 0

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if isinstance(error, Mistake):
            self.add(error)
        return isinstance(error, Mistake)

    def add(self, mistake: Mistake) -> None:
        """A repeat or a macro may make one mistake many times; it is reported once."""
        # Dask pickles tracebacks, and those of a nested expression are too deep for that.
        mistake = Mistake(*mistake.for_user().args)
        self._found.setdefault((mistake.where.file, mistake.where.line, mistake.column), mistake)
        self._count += 1
        if len(self._found) >= MAX_MISTAKES or self._count >= MAX_REPEATED_MISTAKES:
            cause = f"stopped after {self._count} mistakes"
            raise self.fatal(Mistake(mistake.where, mistake.column, cause))

    def fatal(self, last: Mistake) -> AssemblyError:
        """The error to raise when going on would be useless or endless."""
        return AssemblyError([*self._in_order(), last])

    def check(self) -> None:
        if self._found:
            raise AssemblyError(self._in_order())

    def _in_order(self) -> list[Mistake]:
        return [self._found[place] for place in sorted(self._found)]


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    close = get_close_matches(name[:60], list(islice(known, 2000)), n=1)
    return f"; did you mean {quoted(close[0])}?" if close else ""
