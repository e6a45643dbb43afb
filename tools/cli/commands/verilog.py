from pathlib import Path
from typing import Annotated

import typer

from seac.sim.errors import SeacError
from seac.tools.cli.common import JsonOption, ModelOption, print_json
from seac.tools.cli.source_options import SetOption, parameters_from
from seac.tools.common.files import check_output, write_text
from seac.tools.programs import load_image


def verilog(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")],
    program: Annotated[
        Path | None, typer.Option(metavar="PROGRAM", help="Source or an image, run from power-up.")
    ] = None,
    settings: SetOption = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the machine as one Verilog module, seac."""
    from seac.tools.verilog import export_verilog

    if program is None and settings:
        raise SeacError("--set goes with --program")
    check_output(output)
    image = load_image(program, output, model, parameters_from(settings)) if program else None
    write_text(output, export_verilog(image, model=model))
    if as_json:
        print_json({"verilog": str(output.resolve())})
