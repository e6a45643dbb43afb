"""The players by name, and the firmware that each name stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from seac.hdl.isa import Unit
from seac.sim.errors import SeacError
from seac.tools.asm import Source, firmware_file
from seac.tools.common.ranges import check_number, check_whole
from seac.tools.game.debruijn import MAX_ORDER, debruijn_table
from seac.tools.game.python_entry import read_entry
from seac.tools.game.rules import PAST_MOVES, compile_rule
from seac.tools.game.settings import (
    Player,
    Settings,
    is_built_in,
    is_python_file,
    is_routine,
    player_name,
)


@dataclass(frozen=True, eq=False)
class PlayerFirmware:
    """A player's firmware, with what the assembler needs for it."""

    source: Path | Source
    parameters: Mapping[str, float] = field(default_factory=dict)
    includes: Mapping[str, Source] = field(default_factory=dict)
    shipped: bool = True  # a user's own routine is watched for mistakes

    @property
    def name(self) -> str:
        return player_name(self.source)

    def parameters_in(self, scope: str) -> dict[str, float]:
        return {f"{scope}.{name}": value for name, value in self.parameters.items()}


def _firmware(name: str, **parameters: float) -> PlayerFirmware:
    return PlayerFirmware(firmware_file(f"{name}.seac"), parameters)


_EITHER_SEAT = {
    "shannon": _firmware("shannon"),
    "seer": _firmware("seer"),
    "random": _firmware("coin"),
}
LEARNERS = {
    "kirsch": _firmware("kirsch"),
    "explorer": _firmware("kirsch", explore=1),
    "steadfast": _firmware("kirsch", steadfast=1),
    "champion": _firmware("champion"),
    **_EITHER_SEAT,
}
OPPONENTS = {**_EITHER_SEAT, "human": _firmware("relay", unit=Unit.FLEXOWRITER)}
# The opponents that take an argument, and its name.
FAMILIES = {"inverse": "PERCENT", "echo": "PLAYS", "debruijn": "ORDER", "rule": "EXPRESSION"}


def learner_routine(settings: Settings) -> PlayerFirmware:
    return _named(settings.learner, "learner", LEARNERS, list(LEARNERS))


def opponent_routine(settings: Settings) -> PlayerFirmware:
    return _opponent(settings.opponent, settings.noise, "opponent", OPPONENTS)


def entrant_routine(player: Player, noise: float = 0) -> PlayerFirmware:
    """Any player but a person, for either seat."""
    return _opponent(player, noise, "entrant", LEARNERS)


def _opponent(
    player: Player, noise: float, role: str, known: Mapping[str, PlayerFirmware]
) -> PlayerFirmware:
    if is_built_in(player):
        family, _, argument = (part.strip() for part in str(player).partition(":"))
        match family.lower():
            case "inverse":
                percent = check_number(*_argument("inverse", argument.removesuffix("%")), 0, 100)
                return _firmware("inverse", percent=percent)
            case "echo":
                plays = check_whole(*_argument("echo", argument), 1, PAST_MOVES)
                return _firmware("echo", plays=plays)
            case "debruijn":
                table = debruijn_table(check_whole(*_argument("debruijn", argument), 1, MAX_ORDER))
                includes = {"sequence": Source("de Bruijn sequence", table)}
                return PlayerFirmware(firmware_file("debruijn.seac"), {}, includes)
            case "rule":
                includes = {"formula": Source("compiled rule", compile_rule(argument))}
                return PlayerFirmware(
                    firmware_file("rule.seac"), {"percent_noise": noise}, includes
                )
    choices = [*(f"{family}:{argument}" for family, argument in FAMILIES.items()), *known]
    return _named(player, role, known, choices)


def _named(
    player: Player, seat: str, known: Mapping[str, PlayerFirmware], choices: list[str]
) -> PlayerFirmware:
    if is_python_file(player):
        read_entry(Path(str(player)))  # so that a missing file is refused before the game
    if callable(player) or is_python_file(player):
        return _firmware("relay", unit=Unit.WIRE)
    if isinstance(player, Source):
        return PlayerFirmware(player, shipped=False)
    if is_routine(player):
        Source.read(player)  # so that a missing file is not blamed on a line of game.seac
        return PlayerFirmware(Path(player), shipped=False)
    name = str(player).strip().lower()
    if name in known:
        return known[name]
    close = get_close_matches(name.partition(":")[0], [c.partition(":")[0] for c in choices], 1)
    guess = f" (did you mean {close[0]}?)" if close else ""
    raise SeacError(
        f"there is no {seat} {str(player)!r}{guess}: choose from {', '.join(choices)}, "
        "or give a file whose name ends in .seac or .py"
        + (", or a folder of them" if seat == "entrant" else "")
    )


def _argument(family: str, text: str) -> tuple[str, float | str]:
    """Its name for a message, and its value if it is a number."""
    what = f"{FAMILIES[family]} in {family}:{FAMILIES[family]}"
    try:
        return what, float(text)
    except ValueError:
        return what, text
