import sys
from pathlib import Path
from typing import Annotated

import typer

from seac.sim.errors import SeacError
from seac.tools.cli.common import JsonOption, print_json
from seac.tools.cli.source_options import OptimizeOption, SetOption, parameters_from
from seac.tools.common.files import check_output, write_text
from seac.tools.formats import format_image


def asm(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="Assembly source (.seac).")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="IMAGE", help="Write the image here.")
    ] = None,
    listing: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a listing, with each step's wait.")
    ] = None,
    symbols: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each label's address.")
    ] = None,
    settings: SetOption = None,
    optimize: OptimizeOption = True,
    profile: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Place by a saved `seac profile`.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Assemble source into an image. With no file to write, print the listing."""
    from seac.tools.asm import Memory, Traffic, assemble

    outputs = [output, listing, symbols]
    for index, path in enumerate(outputs):
        check_output(path, source, profile, *outputs[:index])
    if profile is not None and not optimize:
        raise SeacError("--profile guides the placement, so it cannot go with --no-optimize")
    assembly = assemble(
        source,
        parameters=parameters_from(settings),
        optimize=optimize,
        profile=None if profile is None else Traffic.read(profile),
    )
    for path in outputs:
        check_output(path, *assembly.files)
    if output is not None:
        write_text(output, format_image(assembly.image))
    if listing is not None:
        write_text(listing, assembly.listing())
    if symbols is not None:
        by_name = sorted(assembly.symbols.items())
        write_text(symbols, "".join(f"{at:4} {name}\n" for name, at in by_name))

    used = {m.name.lower(): sum(at in m.addresses for at in assembly.lines) for m in Memory}
    if json:
        placed = optimize and not assembly.note
        record = {"start": assembly.image.start, **used, "placed": placed, "note": assembly.note}
        print_json({**record, "symbols": dict(assembly.symbols)})
    elif any(outputs):
        why = f", in source order because {assembly.note}" if assembly.note else ""
        print(f"{used['mercury']} words in the mercury and {used['williams']} in the tubes{why}")
    else:
        sys.stdout.write(assembly.listing())
