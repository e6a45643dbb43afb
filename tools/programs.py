"""A PROGRAM on the command line: source, an image or a snapshot, told apart by the file's name."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from seac.hdl.isa import Model
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.snapshot import Snapshot
from seac.tools.common.files import check_output
from seac.tools.formats import read_image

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


AnyProgram: TypeAlias = "Program | Assembly | Image | Snapshot | Path | str"


def as_program(program: AnyProgram) -> Program:
    """A file is loaded, and what is in memory already is wrapped."""
    if isinstance(program, Program):
        return program
    if isinstance(program, Path | str):
        return load_program(program)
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
    kind = path.suffix.lower()
    if kind == ".seac":
        from seac.tools.asm import assemble

        assembly = assemble(path, parameters=parameters, optimize=optimize, model=model)
        return Program(assembly.image, assembly)
    if parameters:
        raise SeacError(f"{path}: only source has parameters to set")
    if kind == ".img":
        return Program(read_image(path))
    if kind == ".snapshot":
        from seac.tools.snapshot_file import read_snapshot

        return Program(read_snapshot(path))
    raise SeacError(
        f"{path}: a program's name must end in .seac (source), .img (an image) or .snapshot"
    )


def load_image(path: Path | str, output: Path | None = None) -> Image:
    """A program to run from power-up, as hardware does. `output` must not be one of its files."""
    program = load_program(path)
    check_output(output, Path(path), *program.includes)
    if isinstance(program.state, Snapshot):
        raise SeacError(f"{path}: hardware starts from power-up, so give source or an image")
    return program.state
