import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seac.sim.engines import Engine
from seac.sim.errors import SeacError
from seac.tools.cli.common import EngineOption, JsonOption, print_json, print_table, progress_bar
from seac.tools.cli.game_options import (
    LEARNER_NAMES,
    OPPONENT_NAMES,
    ClusterOption,
    GameOptions,
    WorkersOption,
    check_game_outputs,
    parse_fraction,
    with_game_options,
)

if TYPE_CHECKING:
    from seac.tools.game.standing import Estimate, Standing

_SEVERAL = "or a .seac file. Repeat the option, or list several with commas."


@with_game_options
def tournament(
    game: GameOptions,
    learner: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=f"{LEARNER_NAMES} {_SEVERAL}")
    ] = None,
    opponent: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=f"{OPPONENT_NAMES} {_SEVERAL}")
    ] = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SETTING=A,B,...",
            help="Play at each value of time-constant, stimulus, forget, forget-every, noise, "
            "lead, trials, share (inverse's percent), plays (echo's) or order (debruijn's). "
            "Repeat it for a grid.",
        ),
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", help="Games for each pairing.")] = 50,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the table.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw it: .png, .svg or .pdf.")
    ] = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    engine: EngineOption = None,
    json: JsonOption = False,
) -> None:
    """Play learners against opponents, or sweep a setting.

    It gives win rates with intervals. Without --lead or --trials, a game ends at a lead of 250 or
    after 100,000 trials.
    """
    from seac.tools.common.figures import save_figure
    from seac.tools.game.settings import is_routine
    from seac.tools.game.tournament_export import plot_tournament, write_tournament_csv
    from seac.tools.game.tournaments import tournament as play_tournament

    learners, opponents = _players(learner), _players(opponent)
    check_game_outputs(csv, plot)
    if csv and is_routine(str(csv)):  # a player, or a file that one includes
        raise SeacError(f"{csv}: that is a name for source; end the table's in .csv")
    standings = []
    try:
        with progress_bar("Playing", 1) as update:
            for standing in play_tournament(
                learners,
                opponents,
                sweep=_sweeps(sweep or []),
                games=games,
                seed=game.seed,
                engine=engine or Engine.FAST,
                workers=workers,
                cluster=cluster,
                progress=lambda done, total: update(done / total, f"{done:,} of {total:,} games"),
                **game.typed_settings,
            ):
                standings.append(standing)
                if json:
                    print_json(standing.as_json())
    finally:
        if standings and not json:
            _print_standings(standings)
    if csv:
        write_tournament_csv(standings, csv)
    if plot:
        save_figure(plot_tournament(standings), plot)


def _players(options: list[str] | None) -> list[str]:
    # Path.is_file would raise on a rule that is longer than a file's name can be.
    lists = ([text] if os.path.isfile(text) else text.split(",") for text in options or [])  # noqa: PTH113
    return [name.strip() for names in lists for name in names]


def _sweeps(options: list[str]) -> dict[str, list[float | str]]:
    sweeps: dict[str, list[float | str]] = {}
    for option in options:
        name, equals, listed = option.lower().partition("=")
        name, texts = name.strip().replace("-", "_"), [text.strip() for text in listed.split(",")]
        if not equals or name in sweeps:
            raise SeacError(
                f"--sweep {option}: name each setting once, with its values, as in "
                "--sweep time-constant=2,4,8"
            )
        sweeps[name] = list(texts if name == "stimulus" else map(_number, texts))
    return sweeps


def _number(text: str) -> float:
    number = parse_fraction(text)
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def _print_standings(standings: Sequence["Standing"]) -> None:
    from seac.tools.game.tournaments import SWEPT_ARGUMENTS, format_value

    swept = [name for name in standings[0].swept if name not in SWEPT_ARGUMENTS]
    headings = ["learner", "opponent", *(name.replace("_", " ") for name in swept)]
    rows = [
        [
            row.learner,
            row.opponent,
            *(format_value(row.swept[name]) for name in swept),
            f"{row.games:,}",
            _percentages(row.games_won, 0),
            _percentages(row.trials_won, 1),
            f"{row.length.value:,.0f}{'*' if row.cut_short else ' '}",
        ]
        for row in standings
    ]
    print_table(
        [*headings, "games", "games won, %", "trials won, %", "median length"],
        rows,
        text_columns=(0, 1),
    )
    print("\nWins are the learner's, with 95% intervals in brackets.")
    if any(row.cut_short for row in standings):
        print("* Some games ran out of trials before the lead; each counts for the side ahead.")


def _percentages(share: "Estimate", digits: int) -> str:
    return "{} ({}–{})".format(*(f"{100 * each:.{digits}f}" for each in share))
