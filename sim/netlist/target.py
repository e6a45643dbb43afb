"""Where compiled code comes from, and where it runs."""

import hashlib
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

Entry = Callable[..., int]  # takes addresses and integers
_recursing = threading.RLock()


class Target(Protocol):
    """A key names a module of LLVM text, and is the same on every computer."""

    def has(self, key: str) -> bool:
        """Whether `load` would be quick."""

    def load(self, key: str, text: Callable[[], str], arguments: int) -> Entry:
        """The function `entry` of that module. `text` is called only if it must be compiled."""


def digest_of(sources: Iterable[Path], *more: object) -> str:
    """A key for whatever is made from these files and values."""
    digest = hashlib.sha256(repr(more).encode())
    for path in sorted(sources):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def compiler_sources() -> list[Path]:
    return list(Path(__file__).parent.glob("*.py"))


@contextmanager
def deep_recursion() -> Iterator[None]:
    """A walk of the logic is as deep as its longest path. Only calls from Python straight to
    Python may recurse under this, since those through `map` would use up the C stack."""
    with _recursing:  # the limit is the whole process's
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, 1_000_000))
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)
