from pathlib import Path
from typing import Annotated

import typer

from seac.tools.cli.common import JsonOption, print_json
from seac.tools.common.files import check_output, write_text
from seac.tools.programs import load_image


def verilog(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")],
    program: Annotated[
        Path | None, typer.Option(metavar="PROGRAM", help="Source or an image, run from power-up.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the machine as one Verilog module, seac."""
    from seac.tools.verilog import export_verilog

    check_output(output)
    write_text(output, export_verilog(load_image(program, output) if program else None))
    if as_json:
        print_json({"verilog": str(output.resolve())})
