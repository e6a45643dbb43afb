"""What the page draws of any game: the lead against luck, and the learner's numbers."""

from dataclasses import dataclass

from seac.tools.game import Game, Score
from seac.tools.game.describe import luck_limit

Point = tuple[int, int, float]  # the trials, the learner's lead, and the lead that luck may give


@dataclass(frozen=True)
class Moves:
    """Each player's moves in a stimulus, oldest first. The animal may not see its own."""

    opponent: list[int]
    animal: list[int]


def point_of(score: Score) -> Point:
    return sum(score), score.animal - score.opponent, luck_limit(sum(score))


def stimuli_of(game: Game) -> list[Moves]:
    """What each of the learner's numbers stands for, if they are the animal's kind."""
    view = game.settings.view

    def moves_of(player: str, stimulus: int) -> list[int]:
        bits = zip(view.variables, f"{stimulus:0{view.bits}b}", strict=True)
        return [int(bit) for name, bit in bits if name.startswith(player)]

    stimuli = range(view.count if game.by_stimulus else 0)
    return [Moves(moves_of("o", stimulus), moves_of("a", stimulus)) for stimulus in stimuli]
