"""The calls that the editor makes: highlighting, mistakes, and files from the visitor's disk."""

import re
from base64 import b64decode
from collections.abc import Iterable
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from seac.hdl.isa import MODELS, SEAC, Model, Op, Unit
from seac.sim.errors import SeacError
from seac.tools.asm import AssemblyError, Memory
from seac.tools.asm.advice import LonePlayerError
from seac.tools.asm.mistakes import Mistake
from seac.tools.common.files import read_text
from seac.tools.formats import SIZE_LIMITS
from seac.tools.web.bench.work import PLAYER_TRIALS, PROGRAMS, SEED, OpenProgram
from seac.tools.web.dispatch import exposed

Record = dict[str, object]

_TAPE = ".tape"
_LONGEST_FILE = 4 << 20  # characters; a browser stores little more than this for a site
_PLACED = re.compile(r"(?P<file>.+?):(?P<line>\d+):(?P<column>\d+): (?P<cause>.*)", re.DOTALL)
_STARTERS = ("program.seac", "player.seac")


@exposed
def language() -> Record:
    """At each place in a line the first pattern that fits is taken. They suit JavaScript too."""
    name = r"[\p{L}_][\p{L}\p{N}_.]*"
    patterns = [
        ("comment", ";.*"),
        ("string", r'"(\\.|[^"\\])*"?'),
        ("labelName", rf"{name}(?=\s*:)"),
        ("keyword", rf"{_any_of(op.name for op in Op)}!?"),
        ("atom", _any_of([*(unit.name for unit in Unit), *(memory.name for memory in Memory)])),
        ("number", r"#|[0-9a-f]{11}[+-](?=\s*($|[,);]))|\.?\d[\w.]*"),
        ("meta", rf"\.{name}"),
        ("name", name),
    ]
    return {
        "comment": ";",
        "tokens": [{"kind": kind, "pattern": pattern} for kind, pattern in patterns],
        "models": [_describe_model(model) for model in sorted(MODELS, key=SEAC.__ne__)],
        "starters": {name: read_text(PROGRAMS / name) for name in _STARTERS},
        "game": {"trials": PLAYER_TRIALS, "seed": SEED},
    }


@exposed
def check(program: dict[str, str], files: dict[str, str]) -> Record:
    """What is wrong with a program, or doubtful. It is not loaded."""
    work = OpenProgram(**program)
    problems: list[Record] = []
    is_player = False
    try:
        try:
            built = work.alone(files, optimize=False)
        except LonePlayerError:
            is_player = True
            built = work.in_a_game(files, optimize=False)
        remarks = built.assembly.remarks if built.assembly else ()
        problems += [_at_its_line(work, remark, "warning") for remark in remarks]
        work.words_on_tape()
    except AssemblyError as error:
        problems += [_at_its_line(work, mistake, "error") for mistake in error.mistakes]
    except SeacError as error:
        problems.append(_from_message(work, str(error)))
    return {"problems": problems, "isPlayer": is_player}


@exposed
def read_upload(name: str, base64: str) -> Record:
    """The name and the text of a file, however an editor or a mail program has saved it."""
    path = PurePath(name)
    if path.suffix.lower() == ".txt":  # Notepad adds it unasked
        path = path.with_suffix("")
        path = path if path.suffix.lower() in (*SIZE_LIMITS, _TAPE) else PurePath(f"{path}.seac")
    if path.suffix.lower() not in (*SIZE_LIMITS, _TAPE):
        raise SeacError(
            f"{name}: a file's name must end in .seac (source), .img (an image), .snapshot or .tape"
        )
    with TemporaryDirectory() as folder:
        saved = Path(folder, "upload")
        saved.write_bytes(b64decode(base64))
        try:
            text = read_text(saved, SIZE_LIMITS.get(path.suffix.lower(), _LONGEST_FILE))
        except SeacError as error:
            raise SeacError(str(error).replace(str(saved), name)) from None
    return {"name": path.name, "text": text, "isTape": path.suffix.lower() == _TAPE}


def _any_of(words: Iterable[str]) -> str:
    return rf"({'|'.join(words)})(?![\p{{L}}\p{{N}}_.])"


def _describe_model(model: Model) -> Record:
    if model == SEAC:
        return {"value": "", "label": "SEAC as built"}
    digits = f"{model.multiplier_digits} digit{'s' * (model.multiplier_digits > 1)} a round"
    return {"value": str(model), "label": f"{model.words_per_line} words a line, {digits}"}


def _at_its_line(work: OpenProgram, mistake: Mistake, severity: str) -> Record:
    """A mistake inside a library's macro is shown at the visitor's line that called it."""
    where = mistake.where
    if where.file == work.name:
        called = f" (called from line {where.outermost.line})" if where.call else ""
        return _problem(severity, mistake.cause + called, where.line, mistake.column)
    while where.call and where.file != work.name:
        where = where.call
    return _problem(severity, str(mistake), where.line if where.file == work.name else None)


def _from_message(work: OpenProgram, message: str) -> Record:
    placed = _PLACED.fullmatch(message)
    if placed and placed["file"] == work.name:
        return _problem("error", placed["cause"], int(placed["line"]), int(placed["column"]))
    return _problem("error", message, None)


def _problem(severity: str, message: str, line: int | None, column: int = 1) -> Record:
    return {"severity": severity, "message": message, "line": line, "column": column}
