"""One trial against a person, with what the animal made of it."""

from typing import NamedTuple

from seac.tools.game.result import Score
from seac.tools.game.settings import Player

_STEADFAST_BEYOND = 0.5  # as in firmware/game/kirsch.seac


class Trial(NamedTuple):
    """The last four fields are None for a learner with no number for each stimulus."""

    number: int  # from 1
    person: int  # the two moves
    animal: int
    score: Score  # after this trial
    stimulus: int | None = None  # what the animal saw: an index into the conditioning numbers
    odds: float | None = None  # the chance that it would play 1; unknown for a user's routine
    before: float | None = None  # that stimulus's conditioning number when it chose
    after: float | None = None  # and once it had seen the person's move

    @property
    def matched(self) -> bool:
        return self.person == self.animal


def odds_of_one(learner: Player, number: float) -> float | None:
    """The chance that one of the built-in animals plays 1, given its conditioning number."""
    match learner.strip().lower() if isinstance(learner, str) else None:
        case "steadfast" if abs(number) > _STEADFAST_BEYOND:
            return float(number > 0)
        case "kirsch" | "steadfast":
            return (1 + number) / 2
        case "explorer":
            return 0.5
    return None
