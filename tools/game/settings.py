"""Everything that decides a game, but for its seed."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from seac.sim.errors import SeacError
from seac.tools.asm import Source
from seac.tools.common.ranges import check_number, check_whole
from seac.tools.game.outside import PlayerFunction, function_name
from seac.tools.game.seats import ANIMAL, OPPONENT
from seac.tools.game.stimulus import Stimulus

Player = str | Path | Source | PlayerFunction

MAX_TRIALS = 10**12  # the tally counts in one word
DEFAULT_LEAD = 250
LONGEST_GAME = 100_000  # trials, in a tournament: two even players may never open a lead
DEFAULT_STIMULUS = "pairs:4"
HUMAN_STIMULUS = "pairs:2"  # a person tires long before 256 stimuli have each come up

# Each number's name in messages, and its range.
_NUMBERS = {
    "time_constant": ("the time constant", 0.01, 10**6),
    "forget": ("the fraction to forget, such as 0.0625 or 1/16,", 0, 1),
    "noise": ("the noise, a percentage,", 0, 100),
}
_COUNTS = {
    "forget_every": "the number of trials to forget after",
    "lead": "the lead",
    "trials": "the number of trials",
}


def player_name(player: Player) -> str:
    if isinstance(player, Source):
        return player.name
    return function_name(player) if callable(player) else str(player)


def distinct_names(names: Iterable[str]) -> list[str]:
    """The same names, but a second "player" is "player (2)"."""
    distinct: dict[str, None] = {}
    for name in names:
        numbered = chain([name], (f"{name} ({number})" for number in count(2)))
        distinct[next(each for each in numbered if each not in distinct)] = None
    return list(distinct)


def listed(given: Any) -> list[Any]:
    """One player or value, or several."""
    several = isinstance(given, Iterable) and not isinstance(given, str | Source)
    return list(given) if several else [given]


@dataclass(frozen=True)
class Settings:
    """The options of `seac play`.

    A player is a name, a .seac or .py file, the `Source` of a routine, or a function of a `Turn`.
    """

    opponent: Player = "inverse:25"
    learner: Player = "kirsch"
    time_constant: float = 4.0
    stimulus: str | None = None  # pairs:4, or pairs:2 against a person
    forget: float = 0.0  # the fraction of every conditioning number that is lost...
    forget_every: int = 256  # ...after this many trials
    noise: float = 0.0  # the percentage of a rule's moves that a coin replaces
    lead: int | None = None  # 250, unless there is a number of trials or a person plays
    trials: int | None = None

    def __post_init__(self) -> None:
        for name, (what, low, high) in _NUMBERS.items():
            number = check_number(what, getattr(self, name), low, high)
            object.__setattr__(self, name, number)
        for name, what in _COUNTS.items():
            if (value := getattr(self, name)) is not None or name == "forget_every":
                object.__setattr__(self, name, check_whole(what, value, 1, MAX_TRIALS))
        if self.stimulus is not None:
            object.__setattr__(self, "stimulus", str(Stimulus.parse(str(self.stimulus))))
        if self.noise and not is_rule(self.opponent):
            raise SeacError("noise needs an opponent of the form rule:EXPRESSION")

    @property
    def players(self) -> dict[str, Player]:
        """By the scope of their seats."""
        return {ANIMAL: self.learner, OPPONENT: self.opponent}

    @property
    def human(self) -> bool:
        return isinstance(self.opponent, str) and self.opponent.strip().lower() == "human"

    @property
    def has_function(self) -> bool:
        return callable(self.learner) or callable(self.opponent)

    @property
    def view(self) -> Stimulus:
        return Stimulus.parse(self.stimulus or (HUMAN_STIMULUS if self.human else DEFAULT_STIMULUS))

    @property
    def stopping_lead(self) -> int | None:
        if self.lead is None and self.trials is None and not self.human:
            return DEFAULT_LEAD
        return self.lead


def check_interval(every: int) -> int:
    return check_whole("the number of trials between rows", every, 1, MAX_TRIALS)


def is_routine(player: Player) -> bool:
    """Whether it is a user's own SEAC routine."""
    named = isinstance(player, str) and player.lower().endswith(".seac")
    return named or (isinstance(player, Path | Source) and not is_python_file(player))


def is_built_in(player: Player) -> bool:
    """Whether it is given by a name, and not as a file or a function."""
    return isinstance(player, str) and not is_routine(player) and not is_python_file(player)


def is_python_file(player: Player) -> bool:
    return isinstance(player, str | Path) and str(player).lower().endswith(".py")


def is_rule(player: Player) -> bool:
    return isinstance(player, str) and player.strip().lower().startswith("rule:")
