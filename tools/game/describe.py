"""Games in words."""

from math import sqrt

from seac.tools.game.firmware import GameFirmware
from seac.tools.game.result import Result
from seac.tools.game.settings import Settings, player_name
from seac.tools.game.stimulus import Stimulus

_EXPECTATION = 0.5  # a conditioning number this large makes the animal bet 3 to 1
_BEYOND_LUCK = 1.96  # standard deviations: fair coins go further in one game in twenty


def describe_players(settings: Settings) -> str:
    noise = f" with {settings.noise:g}% noise" if settings.noise else ""
    return f"{player_name(settings.learner)} against {player_name(settings.opponent)}{noise}"


def describe_settings(game: GameFirmware) -> str:
    """The settings that matter to this game's learner, and how the game ends."""
    settings, parts = game.settings, []
    if game.by_stimulus:
        forgetting = f"forgetting {settings.forget:g} every {settings.forget_every:,} trials"
        parts += [
            f"time constant {settings.time_constant:g}",
            f"stimulus {settings.view}",
            forgetting if settings.forget else "no forgetting",
        ]
    endings = [f"to a lead of {settings.stopping_lead:,}"] if settings.stopping_lead else []
    endings += [f"{settings.trials:,} trials"] if settings.trials else []
    return ", ".join([*parts, " or ".join(endings) or "with no limit"])


def luck_limit(trials: int) -> float:
    """The lead that luck alone stays within, in 19 games of 20."""
    return _BEYOND_LUCK * sqrt(trials)


def judge_score(result: Result) -> str:
    """Whether the learner did better against a person than luck would."""
    if not result.trials:
        return "No trial was played, so it has learned nothing about you."
    share = f"It matched {result.animal / result.trials:.0%} of your moves"
    if abs(result.lead) <= luck_limit(result.trials):
        return f"{share}, which luck alone could do."
    return f"{share}, {'more' if result.lead > 0 else 'fewer'} than luck would explain."


def habits(game: GameFirmware, result: Result, most: int = 6) -> list[str]:
    """What the learner has come to expect of a person, firmest first."""
    if not game.by_stimulus:
        return []
    by_strength = sorted(enumerate(result.conditioning), key=lambda entry: -abs(entry[1]))
    return [
        f"After {describe_stimulus(game.settings.view, stimulus)}, it expects you to play "
        f"{int(number > 0)} ({number:+.2f})."
        for stimulus, number in by_strength[:most]
        if abs(number) >= _EXPECTATION
    ]


def what_it_learned(game: GameFirmware, result: Result) -> list[str]:
    """What the learner would tell a person about their play."""
    if not (result.trials and game.by_stimulus):
        return [judge_score(result)]
    if not (found := habits(game, result)):
        return [judge_score(result), "It has learned no firm habit of yours."]
    heading = "What it has learned about you, firmest first, with each conditioning number:"
    return [judge_score(result), heading, *(f"  {habit}" for habit in found)]


def describe_stimulus(view: Stimulus, stimulus: int) -> str:
    """The moves that make up a stimulus, oldest first, as told to the person who plays."""
    yours, *its = map(" ".join, view.moves(stimulus))
    return f"you play {yours} and it plays {its[0]}" if its else f"you play {yours}"
