"""A PROGRAM on the command line: source, an image or a snapshot, told apart by the file's name."""

from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, TypeAlias

from seac.hdl.isa import SEAC, Model
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.snapshot import Snapshot
from seac.tools.common.files import check_output, read_text
from seac.tools.formats import SIZE_LIMITS, parse_image

if TYPE_CHECKING:
    from seac.tools.asm import Assembly
    from seac.tools.asm.build import Parameters


@dataclass(frozen=True)
class Program:
    state: Image | Snapshot
    assembly: "Assembly | None" = None  # if it came from source

    @property
    def includes(self) -> tuple[Path, ...]:
        return self.assembly.files if self.assembly else ()

    @property
    def model(self) -> Model:
        """The model that it was saved on or placed for. An image names none."""
        if isinstance(self.state, Snapshot):
            return self.state.model
        return self.assembly.model if self.assembly else SEAC


AnyProgram: TypeAlias = "Program | Assembly | Image | Snapshot | Path | str"


def as_program(program: AnyProgram, model: Model | str | None = None) -> Program:
    """A file is loaded, for `model`, and what is in memory already is wrapped."""
    if isinstance(program, Program):
        return program
    if isinstance(program, Path | str):
        return load_program(program, model=model)
    if isinstance(program, Image | Snapshot):
        return Program(program)
    return Program(program.image, program)


def load_program(
    path: Path | str,
    *,
    parameters: "Parameters | None" = None,
    optimize: bool = True,
    model: Model | str | None = None,
) -> Program:
    """Read a `.seac`, `.img` or `.snapshot` file. The keywords are the assembler's."""
    path = Path(path)
    text = read_text(path, SIZE_LIMITS[_kind(str(path))])
    return parse_program(
        str(path), text, folder=path.parent, parameters=parameters, optimize=optimize, model=model
    )


def parse_program(
    name: str,
    text: str,
    *,
    folder: Path | None = None,
    parameters: "Parameters | None" = None,
    optimize: bool = True,
    model: Model | str | None = None,
) -> Program:
    """`load_program` for a file's name and text. Includes are sought in `folder`, if any."""
    kind, wanted = _kind(name), Model.cast(model)
    if kind == ".seac":
        from seac.tools.asm import Source, assemble

        source = Source(name, text, folder)
        assembly = assemble(source, parameters=parameters, optimize=optimize, model=wanted)
        return Program(assembly.image, assembly)
    if parameters:
        raise SeacError(f"{name}: only source has parameters to set")
    if kind == ".img":
        return Program(parse_image(name, text))
    from seac.tools.snapshot_file import parse_snapshot

    snapshot = parse_snapshot(name, text)
    if model and snapshot.cycles and wanted != snapshot.model:
        raise SeacError(f"{name}: this snapshot is of the model {snapshot.model}, not {wanted}")
    return Program(snapshot)


def _kind(name: str) -> str:
    if (kind := PurePath(name).suffix.lower()) not in SIZE_LIMITS:
        raise SeacError(
            f"{name}: a program's name must end in .seac (source), .img (an image) or .snapshot"
        )
    return kind


def load_image(
    path: Path | str,
    output: Path | None = None,
    model: Model | str | None = None,
    parameters: "Parameters | None" = None,
) -> Image:
    """A program to run from power-up, as hardware does. `output` must not be one of its files."""
    program = load_program(path, model=model, parameters=parameters)
    check_output(output, Path(path), *program.includes)
    if isinstance(program.state, Snapshot):
        raise SeacError(f"{path}: hardware starts from power-up, so give source or an image")
    return program.state
