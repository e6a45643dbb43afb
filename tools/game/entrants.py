"""Who takes part in a round robin: the files in folders, other files, names and functions."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from seac.sim.errors import SeacError
from seac.tools.asm import Source
from seac.tools.common.files import printable
from seac.tools.game.players import entrant_routine
from seac.tools.game.settings import (
    Player,
    distinct_names,
    is_built_in,
    is_python_file,
    is_routine,
    player_name,
)

MAX_ENTRANTS = 1000


class Entrant(NamedTuple):
    name: str  # unlike any other in the tournament
    short_name: str  # which decides its seeds, and does not depend on who else entered
    player: Player


def find_entrants(given: Iterable[Player]) -> tuple[list[Entrant], list[Path]]:
    """The entrants in order of name, and whatever else their folders hold."""
    players: dict[object, Player] = {}  # one that is given twice enters once
    others = []
    for each in given:
        if isinstance(each, str | Path) and os.path.isdir(each) and not _is_known_name(each):  # noqa: PTH112 (Path.is_dir raises on a long rule)
            for path in _contents(Path(each)):
                if _is_entry(path) and not path.name.startswith(".") and not _is_special(path):
                    players[os.path.realpath(path)] = path
                else:
                    others.append(path)
        elif isinstance(each, Source) or callable(each):
            players[id(each)] = each
        elif _is_entry(each):
            if not os.path.exists(each):  # noqa: PTH110
                raise SeacError(f"{each}: there is no such file")
            players[os.path.realpath(each)] = Path(each)
        elif _is_known_name(each) or not os.path.exists(each):  # noqa: PTH110
            entrant_routine(each)
            players[str(each).strip().lower()] = str(each).strip().lower()
        else:
            others.append(Path(each))
    if not 2 <= len(players) <= MAX_ENTRANTS:
        raise SeacError(
            f"a tournament takes 2 to {MAX_ENTRANTS:,} entrants, and there are {len(players):,}: "
            "an entrant is a .seac or .py file, or the name of a built-in player"
        )
    return sorted(_named(list(players.values())), key=lambda entrant: entrant.name), others


def _contents(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError as error:
        raise SeacError(f"{folder}: cannot read it: {error.strerror}") from error


def _is_entry(player: Player) -> bool:
    return is_routine(str(player)) or is_python_file(player)


def _is_special(path: Path) -> bool:
    """A folder or a pipe is no entry. A broken link is one, and forfeits."""
    return path.exists() and not path.is_file()


def _is_known_name(player: Player) -> bool:
    try:
        return is_built_in(player) and bool(entrant_routine(player))
    except SeacError:
        return False


def _named(players: list[Player]) -> list[Entrant]:
    """Files of one name in several folders go by their paths."""
    short = [plain(each.name if isinstance(each, Path) else player_name(each)) for each in players]
    counts = Counter(short)
    names = distinct_names(
        plain(player_name(player)) if counts[name] > 1 else name
        for name, player in zip(short, players, strict=True)
    )
    return [Entrant(*fields) for fields in zip(names, short, players, strict=True)]


def plain(name: str) -> str:
    """A line of an entrant's, with nothing in it that could command a terminal."""
    return "".join(each if each.isprintable() else "?" for each in printable(name))
