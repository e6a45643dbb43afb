"""The coin game for a board with no host: it types its score, and reads a person's keys."""

from seac.hdl.isa import Model
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.tools.asm import firmware_file
from seac.tools.game import Settings, build_game


def board_game(
    settings: Settings | None = None, seed: int = 0, *, model: Model | str | None = None
) -> Image:
    """Its moves are those of `play` with the same settings and seed."""
    settings = settings or Settings()
    if settings.has_function:
        raise SeacError("a player in Python cannot go into a bitstream: give a .seac file")
    includes = {"printing.seac": firmware_file("scoreboard.seac")}
    if settings.human:
        includes["opponent"] = firmware_file("keyboard.seac")
    return build_game(settings, model=model, includes=includes).image(seed)
