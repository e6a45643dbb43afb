"""Learners against opponents, over many seeds and over the values of a setting."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from math import prod
from pathlib import Path
from typing import Any

from seac.hdl.isa import Model
from seac.sim.engines import Engine
from seac.sim.errors import SeacError
from seac.sim.progress import Progress, describing
from seac.tools.common.parallel import check_seed, run_jobs
from seac.tools.common.ranges import as_number, check_whole
from seac.tools.game.game import MAX_GAMES, Game, build_game, game_seeds, safe_workers
from seac.tools.game.settings import (
    DEFAULT_LEAD,
    LONGEST_GAME,
    Player,
    Settings,
    distinct_names,
    is_rule,
    listed,
    player_name,
)
from seac.tools.game.standing import Outcome, Standing

DEFAULT_GAMES = 50
MAX_PAIRINGS = 2000
_LARGEST_WHOLE = 1e15

FIELD_LEARNERS = ("kirsch", "champion", "shannon", "seer")
FIELD_OPPONENTS = ("inverse:25", "echo:10", "debruijn:5", "shannon", "seer")

# A sweep sets either a field of `Settings` or the argument of one family of opponents.
SWEPT_FIELDS = ("time_constant", "stimulus", "forget", "forget_every", "noise", "lead", "trials")
SWEPT_ARGUMENTS = {"share": "inverse", "plays": "echo", "order": "debruijn"}

Value = float | str


@dataclass(frozen=True)
class _Pairing:
    game: Game
    swept: Mapping[str, Value]
    names: tuple[str, str]

    def standing(self, outcomes: Sequence[Outcome]) -> Standing:
        return Standing.of(self.game.settings, self.swept, outcomes, self.names)


def tournament(
    learners: Iterable[Player] | Player = (),
    opponents: Iterable[Player] | Player = (),
    *,
    sweep: Mapping[str, Iterable[Value]] | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    engine: Engine | str = Engine.FAST,
    workers: int | None = None,
    cluster: str | None = None,
    model: Model | str | None = None,
    **settings: Value,
) -> Generator[Standing, None, None]:
    """Yield a standing for each learner, opponent and combination of swept values, in that order.

    `settings` are those of `Settings`. Every pairing gets the seeds that `play_many` would use.
    On Ctrl-C, the pairing being played is yielded as far as it got.
    """
    games = check_whole("the number of games", games, 1, MAX_GAMES)
    check_seed(seed)
    swept = {
        name.replace("-", "_"): [_plain_value(name, each) for each in listed(given)]
        for name, given in (sweep or {}).items()
    }
    _check_sweep(swept, settings)
    pairings = _pairings(listed(learners), listed(opponents), swept, settings, model)
    jobs = ((pairing.game, each) for pairing in pairings for each in game_seeds(seed, games))
    play_one = partial(_outcome, engine=engine)
    workers = safe_workers(workers, cluster, (pairing.game.settings for pairing in pairings))

    def progress(pairings_done: int, outcomes: list[Outcome]) -> Progress:
        done, total = pairings_done * games + len(outcomes), len(pairings) * games
        return Progress(f"{done:,} of {total:,} games", done, total)

    with closing(run_jobs(play_one, jobs, workers=workers, cluster=cluster)) as results:
        for number, pairing in enumerate(pairings):
            outcomes: list[Outcome] = []
            try:
                with describing(partial(progress, number, outcomes)):
                    outcomes.extend(islice(results, games))
            except KeyboardInterrupt:
                if outcomes:
                    yield pairing.standing(outcomes)
                raise
            yield pairing.standing(outcomes)


def _outcome(job: tuple[Game, int], engine: Engine | str) -> Outcome:
    game, seed = job
    result = game.play(seed, engine=engine)
    return Outcome(result.animal, result.opponent, result.cycles)


def _plain_value(name: str, given: Any) -> Any:
    """A fraction, a numeral or one of numpy's numbers as a number that JSON and a plot can hold."""
    value = None if name == "stimulus" else as_number(given)
    if value is None or not abs(value) < _LARGEST_WHOLE:
        return given  # for `Settings` to judge
    return float(value) if value % 1 else int(value)


def _check_sweep(sweep: Mapping[str, Sequence[Value]], settings: Mapping[str, Value]) -> None:
    for name, values in sweep.items():
        shown = name.replace("_", "-")
        if name not in (*SWEPT_FIELDS, *SWEPT_ARGUMENTS):
            choices = ", ".join((*SWEPT_FIELDS, *SWEPT_ARGUMENTS)).replace("_", "-")
            raise SeacError(f"cannot sweep {shown!r}: choose from {choices}")
        if name in settings:
            raise SeacError(f"{shown} is both set and swept: keep one")
        if not values:
            raise SeacError(f"the sweep of {shown} has no values")
    if "forget_every" in (*sweep, *settings) and "forget" not in (*sweep, *settings):
        raise SeacError("forget-every needs a fraction to forget, such as 1/16")


def _pairings(
    learners: Sequence[Player],
    opponents: Sequence[Player],
    sweep: Mapping[str, Sequence[Value]],
    settings: Mapping[str, Value],
    model: Model | str | None,
) -> list[_Pairing]:
    families = {name: SWEPT_ARGUMENTS[name] for name in sweep if name in SWEPT_ARGUMENTS}
    usual = Settings()
    learners = learners or ([usual.learner] if sweep else FIELD_LEARNERS)
    opponents = (
        opponents or list(families.values()) or ([usual.opponent] if sweep else FIELD_OPPONENTS)
    )
    for name, family in families.items():
        if family not in map(_family, opponents):
            raise SeacError(f"a sweep of {name} needs the opponent {family}")
    count = len(learners) * len(opponents) * prod(map(len, sweep.values()))
    if count > MAX_PAIRINGS:
        raise SeacError(f"that makes {count:,} pairings, and the limit is {MAX_PAIRINGS:,}")

    any_rule = any(map(is_rule, opponents))
    name_of = _naming([*learners, *opponents])
    plans = []
    for learner, opponent, values in product(learners, opponents, product(*sweep.values())):
        swept = dict(zip(sweep, values, strict=True))
        fields: dict[str, Any] = {**settings, **{k: swept[k] for k in swept if k not in families}}
        if "lead" not in fields and "trials" not in fields:
            fields |= {"lead": DEFAULT_LEAD, "trials": LONGEST_GAME}
        if any_rule and not is_rule(opponent):
            fields.pop("noise", None)
        for name, family in families.items():
            if _family(opponent) == family:
                opponent = f"{family}:{format_value(swept[name])}"
        names = name_of(learner), name_of(opponent)
        plans.append((Settings(opponent, learner, **fields), swept, names))
    return [_Pairing(build_game(each, model=model), swept, names) for each, swept, names in plans]


def _naming(players: Sequence[Player]) -> Callable[[Player], str]:
    """Functions and sources may share a name, and are then numbered."""
    unnamed = {id(each): each for each in players if not isinstance(each, str | Path)}
    names = dict(zip(unnamed, distinct_names(map(player_name, unnamed.values())), strict=True))
    return lambda player: names.get(id(player)) or player_name(player)


def _family(player: Player) -> str:
    return player_name(player).partition(":")[0].strip().lower()


def format_value(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"
