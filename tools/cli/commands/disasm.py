import sys
from pathlib import Path
from typing import Annotated

import typer

from seac.tools.cli.common import JsonOption, ModelOption, ProgramArgument, print_json
from seac.tools.common.files import check_output, write_text


def disasm(
    program: ProgramArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="SOURCE", help="Write the source here.")
    ] = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Turn a program back into source.

    The source assembles to the same memory.
    """
    from seac.sim.image import Image
    from seac.tools.asm import disassemble
    from seac.tools.programs import load_program

    loaded = load_program(program, model=model)
    check_output(output, program, *loaded.includes, kind=".seac")
    state = loaded.state
    if not isinstance(state, Image):
        state = Image(state.next, dict(enumerate(state.memory)), state.text_units)
    source = disassemble(state)
    if output is not None:
        write_text(output, source)
    if json:
        print_json({"source": source})
    elif output is None:
        sys.stdout.write(source)
