"""The options that set up a game, defined once for every command that plays one."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from seac.sim.errors import SeacError
from seac.tools.cli.exit_codes import EXIT_MACHINE_STUCK
from seac.tools.cli.option_groups import Command, optional, with_options

if TYPE_CHECKING:
    from seac.tools.game import Settings

OPPONENT_NAMES = (
    "random, inverse:PERCENT, echo:PLAYS, debruijn:ORDER, rule:EXPRESSION, shannon, seer"
)
LEARNER_NAMES = "kirsch, champion, explorer, steadfast, shannon, seer, random"


SeedOption = Annotated[
    int, typer.Option(metavar="N", help="One seed always gives one result.", show_default=True)
]
WorkersOption = Annotated[
    int | None, typer.Option(metavar="N", help="How many cores to use (default: all).")
]
ClusterOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask scheduler at this address.")
]

_OPTIONS = {
    "opponent": optional(
        str, "NAME", f"{OPPONENT_NAMES}, human or a file of your own (default: inverse:25)."
    ),
    "learner": optional(str, "NAME", f"{LEARNER_NAMES} or a file of your own (in play: kirsch)."),
    "time_constant": optional(
        float, "T", "The moves that take a conditioning number 63% of its way (in play: 4)."
    ),
    "stimulus": optional(
        str,
        "S",
        "What the animal sees: pairs:1 to pairs:4, or opponent:1 to opponent:8 "
        "(default: pairs:4, and pairs:2 against a person).",
    ),
    "forget": optional(
        str,
        "FRACTION",
        "Now and then, shrink every number by this fraction, such as 1/16 (default: 0).",
    ),
    "forget_every": optional(int, "N", "The trials between those times (default: 256)."),
    "noise": optional(float, "PERCENT", "How often a coin replaces a rule's move (default: 0)."),
    "lead": optional(int, "N", "Stop when either side is this far ahead (in play: 250)."),
    "trials": optional(int, "N", "Stop after this many trials; then no lead is assumed."),
    "seed": optional(int, "N", "One seed always gives one game (default: 0)."),
}


@dataclass(frozen=True)
class GameOptions:
    """The game's options that the user typed, by their names in `Settings`, and `seed`."""

    given: Mapping[str, Any]

    @property
    def seed(self) -> int:
        return int(self.given.get("seed", 0))

    @property
    def typed_settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.given.items() if name != "seed"}

    def settings(self, **defaults: Any) -> "Settings":
        """The settings, with the command's own defaults for whatever was not typed."""
        from seac.tools.game import Settings

        settings = Settings(**defaults | self.typed_settings)
        if "forget_every" in self.given and "forget" not in self.given:
            raise SeacError("--forget-every needs --forget FRACTION, such as --forget 1/16")
        return settings


def with_game_options(command: Command) -> Command:
    """Give a command these options, gathered into its parameter `game`."""
    return with_options(_exit_if_stuck()(command), "game", _OPTIONS, GameOptions)


@contextmanager
def _exit_if_stuck() -> Iterator[None]:
    from seac.tools.game.faults import MachineStuck

    try:
        yield
    except MachineStuck as error:
        print(error, file=sys.stderr)
        raise typer.Exit(EXIT_MACHINE_STUCK) from None
