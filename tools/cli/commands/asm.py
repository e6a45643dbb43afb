import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seac.sim.errors import SeacError
from seac.tools.cli.common import JsonOption, ModelOption, print_json
from seac.tools.cli.source_options import OptimizeOption, SetOption, parameters_from, print_remarks
from seac.tools.common.files import check_output, write_text
from seac.tools.formats import format_image

if TYPE_CHECKING:
    from seac.tools.asm import Assembly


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
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Assemble source into an image. With no file to write, print the listing.

    A player of the coin game is checked in a game, and its own words are listed.
    """
    from seac.tools.asm import LonePlayerError, Memory, Traffic, assemble

    outputs = [output, listing, symbols]
    check_output(output, source, profile, kind=".img")
    check_output(listing, source, profile, output)
    check_output(symbols, source, profile, output, listing)
    if profile is not None and not optimize:
        raise SeacError("--profile guides the placement, so it cannot go with --no-optimize")
    is_player = False
    try:
        assembly = assemble(
            source,
            parameters=parameters_from(settings),
            optimize=optimize,
            profile=None if profile is None else Traffic.read(profile),
            model=model,
        )
    except LonePlayerError as error:
        if output or settings or profile:
            raise SeacError(f"{error}; check it with no -o, --set or --profile") from None
        is_player, assembly = True, _seated(source, optimize, model)
    print_remarks(assembly)
    for path in outputs:
        check_output(path, *assembly.files, kind=".img")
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
        print_json({**record, "player": is_player, "symbols": dict(assembly.symbols)})
        return
    if any(outputs):
        why = f", in source order because {assembly.note}" if assembly.note else ""
        print(f"{used['mercury']} words in the mercury and {used['williams']} in the tubes{why}")
    else:
        sys.stdout.write(assembly.listing())
    if is_player:
        print(f"; This is a player for the coin game. Try it: seac play --opponent {source}")


def _seated(player: Path, optimize: bool, model: str | None) -> "Assembly":
    """The player's part of a game: as the opponent or, if it fits only there, as the learner."""
    from seac.tools.game import Settings, build_game
    from seac.tools.game.seats import ANIMAL, OPPONENT

    seats = {OPPONENT: Settings(str(player)), ANIMAL: Settings("random", str(player))}
    errors = []
    for scope, settings in seats.items():
        try:
            return build_game(settings, optimize=optimize, model=model).assembly.part(scope)
        except SeacError as error:
            errors.append(error)
    raise errors[0]
