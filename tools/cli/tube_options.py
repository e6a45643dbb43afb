"""The option that makes the Williams tubes fallible."""

from typing import Annotated, Any

import typer

from seac.hdl.tube_model import TubeModel
from seac.sim.errors import SeacError

_FORMS = "'default', or any of hold=SECONDS, read-around=N and sweep=off, joined by commas"
_SETTINGS: dict[str, Any] = {
    "hold": ("hold", float),
    "read-around": ("read_around", int),
    "sweep": ("regenerate", {"on": True, "off": False}.__getitem__),
}

TubesOption = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help=f"Williams tubes that fade and disturb: {_FORMS}."),
]


def tubes_from(text: str | None) -> TubeModel | None:
    if text is None:
        return None
    given = {}
    for part in [] if text.lower() == "default" else text.lower().split(","):
        name, _, value = (piece.strip() for piece in part.partition("="))
        try:
            field, convert = _SETTINGS[name]
            given[field] = convert(value)
        except (KeyError, ValueError):
            raise SeacError(f"--tubes takes {_FORMS}; {part!r} is none of those") from None
    return TubeModel(**given)
