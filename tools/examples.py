"""The example programs that ship with SEAC."""

import os
from pathlib import Path
from typing import NamedTuple

import seac.firmware
from seac.sim.errors import SeacError
from seac.tools.common.files import write_text

_FOLDER = Path(seac.firmware.__file__).parent / "examples"
_SIMPLEST_FIRST = (
    "hello",
    "squares",
    "roots",
    "sines",
    "logarithms",
    "prime",
    "e",
    "wilson",
    "gauss",
)


class Example(NamedTuple):
    name: str  # the file's, such as hello.seac
    title: str  # the comment on its first line
    text: str


def list_examples() -> list[Example]:
    """Every example, the simplest first."""
    return [_read(_FOLDER / f"{stem}.seac") for stem in _SIMPLEST_FIRST]


def write_examples(folder: Path | str) -> list[Path]:
    """Write them all into a folder, or none if that would replace a file that differs."""
    texts = {Path(folder, example.name): example.text for example in list_examples()}
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        changed = [path.name for path, text in texts.items() if _differs(path, text)]
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise SeacError(f"{error.filename}: cannot write the examples there: {cause}") from error
    if changed:
        raise SeacError(
            f"{folder}: writing the examples would replace your own {', '.join(changed)}; "
            "choose another folder"
        )
    for path, text in texts.items():
        write_text(path, text)
    return list(texts)


def _read(path: Path) -> Example:
    text = path.read_text(encoding="utf-8")
    return Example(path.name, text.partition("\n")[0].removeprefix("; "), text)


def _differs(path: Path, text: str) -> bool:
    if not os.path.lexists(path):
        return False
    return not path.is_file() or path.read_text(encoding="utf-8", errors="replace") != text
