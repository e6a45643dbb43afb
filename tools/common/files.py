"""Reading users' text files, and writing files whole or not at all."""

import io
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from seac.sim.errors import SeacError

MAX_FILE_CHARACTERS = 32 << 20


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
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("wb") as file:
                yield file
            return
        target = _real(path)
        draft = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            with draft.open("xb") as file:
                yield file
            if target.exists():
                shutil.copymode(target, draft)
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
    with whole_binary_file(path) as file, io.TextIOWrapper(file, "utf-8", newline="") as text:
        yield text


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as file:
        file.write(text)


def check_output(path: Path | None, *inputs: Path | None) -> None:
    """Refuse, before any work is done, an output that cannot be written or would erase an input."""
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


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links
