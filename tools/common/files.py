"""Reading users' text files, and writing files whole or not at all."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from seac.sim.errors import SeacError

MAX_FILE_CHARACTERS = 32 << 20

# What a command may replace only with another file of the same kind.
_INPUT_KINDS = {
    ".seac": "source",
    ".py": "Python source",
    ".tape": "a tape",
    ".img": "an image",
    ".snapshot": "a snapshot",
}

_promised: set[Path] = set()


def read_text(path: Path, limit: int = MAX_FILE_CHARACTERS) -> str:
    """The file's text with plain newlines. Bytes that are not UTF-8 are harmless in a comment."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise SeacError(f"{path}: cannot read it: {error.strerror}") from error
    if "\0" in text:
        raise SeacError(f"{path}:1:1: this is a binary or UTF-16 file; save it as UTF-8 text")
    if len(text) > limit:
        raise SeacError(f"{path}:1:1: the file is longer than the limit of {limit:,} characters")
    return text


@contextmanager
def whole_binary_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only if the block ends without an error."""
    try:
        if _is_stream(path):
            sys.stdout.flush()
            descriptor = _open_descriptor(path)
            with open(path if descriptor is None else os.dup(descriptor), "wb") as file:  # noqa: PTH123
                yield file
            return
        target = _real(path)
        draft = target.with_name(f".{os.urandom(8).hex()}.part")
        try:
            with draft.open("xb") as file:
                yield file
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SeacError(f"{path}: cannot write it: {error.strerror}") from error


@contextmanager
def whole_file(path: Path) -> Iterator[TextIO]:
    """`whole_binary_file` for UTF-8 text."""
    with whole_binary_file(path) as file:
        with io.TextIOWrapper(file, "utf-8", "replace", newline="") as text:
            yield text


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as file:
        file.write(text)


def check_output(path: Path | None, *inputs: Path | None, kind: str = "") -> None:
    """Refuse, before any work is done, an output that cannot be written or would erase an input.

    `kind` is the usual ending of the output's name, if commands also read such files.
    """
    if path is None:
        return
    if path.is_dir():
        raise SeacError(f"{path}: cannot write it: it is a folder")
    if not path.parent.is_dir():
        raise SeacError(f"{path}: cannot write it: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise SeacError(f"{path}: cannot write it: permission denied")
    if any(other is not None and _real(other) == _real(path) for other in inputs):
        raise SeacError(f"{path}: this command uses that file for something else; pick a new name")
    if _is_stream(path):
        return
    for ending in {path.suffix.lower(), _real(path).suffix.lower()} - {kind}:
        if ending in _INPUT_KINDS and path.exists():
            raise SeacError(
                f"{path}: that is {_INPUT_KINDS[ending]}, and would be lost; pick a new name"
            )
    _promised.add(path)


def outputs_promised() -> bool:
    """Whether `check_output` has accepted a file, which is then worth finishing the work for."""
    return bool(_promised)


def printable(name: object) -> str:
    """A file's name, with a mark for each byte that is not UTF-8."""
    return str(name).encode(errors="replace").decode()


def _is_stream(path: Path) -> bool:
    """A pipe, a device or a file that the shell has opened for us must not be replaced."""
    return path.exists() and (not path.is_file() or _open_descriptor(path) is not None)


def _open_descriptor(path: Path) -> int | None:
    """The descriptor that leads to this file, as 1 does for /dev/stdout after `>> log`."""
    numbered = path.parent.name == "fd" and path.name.isdecimal()
    for descriptor in [int(path.name)] if numbered else [1, 2]:
        with suppress(OSError):
            if path.is_file() and os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links
