"""A game's options, as a page sends them: by the names of `Settings`, in camel case."""

import re
from collections.abc import Collection, Mapping
from dataclasses import fields
from typing import Any

from seac.sim.errors import SeacError
from seac.tools.asm import Source
from seac.tools.game import Game, Settings, build_game

_SETTINGS = [field.name for field in fields(Settings)]


def read_options(options: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The options that have a value, by their names in Python."""
    spellings = {re.sub("_(.)", lambda part: part[1].upper(), name): name for name in known}
    if unknown := options.keys() - spellings.keys():
        raise SeacError(f"there is no option {min(unknown)!r}: choose from {', '.join(spellings)}")
    return {spellings[name]: value for name, value in options.items() if value is not None}


def game_and_seed(options: Mapping[str, Any]) -> tuple[Game, Any]:
    """A player is a name, or a routine as `{name, text}`."""
    given = read_options(options, [*_SETTINGS, "seed", "model"])
    seed, model = given.pop("seed", 0), given.pop("model", None)
    for seat in given.keys() & {"opponent", "learner"}:
        given[seat] = _player(given[seat])
    return build_game(Settings(**given), model=model), seed


def _player(player: object) -> str | Source:
    match player:
        case {"name": str(name), "text": str(text)}:
            return Source(name, text)
    return str(player)
