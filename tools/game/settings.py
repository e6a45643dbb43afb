"""Everything that decides a game, but for its seed."""

from dataclasses import dataclass
from pathlib import Path

from seac.sim.errors import SeacError
from seac.tools.common.ranges import check_number, check_whole
from seac.tools.game.outside import PlayerFunction
from seac.tools.game.stimulus import Stimulus

Player = str | Path | PlayerFunction

MAX_TRIALS = 10**12  # the tally counts in one word
DEFAULT_LEAD = 250
DEFAULT_STIMULUS = "pairs:4"
HUMAN_STIMULUS = "pairs:2"  # a person tires long before 256 stimuli have each come up

_RANGES = {"time_constant": (0.01, 10**6), "forget": (0, 1), "noise": (0, 100)}


def player_name(player: Player) -> str:
    return getattr(player, "__name__", "function") if callable(player) else str(player)


@dataclass(frozen=True)
class Settings:
    """The options of `seac play`. A player is a name, a .seac file, or a function of a `Turn`."""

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
        for name, (low, high) in _RANGES.items():
            number = check_number(_option(name), getattr(self, name), low, high)
            object.__setattr__(self, name, number)
        for name in ("forget_every", "lead", "trials"):
            if (value := getattr(self, name)) is not None or name == "forget_every":
                object.__setattr__(self, name, check_whole(_option(name), value, 1, MAX_TRIALS))
        if self.stimulus is not None:
            object.__setattr__(self, "stimulus", str(Stimulus.parse(str(self.stimulus))))
        if self.noise and not is_rule(self.opponent):
            raise SeacError("--noise needs an opponent of the form rule:EXPRESSION")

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


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def is_rule(player: Player) -> bool:
    return isinstance(player, str) and player.strip().lower().startswith("rule:")
