import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from seac.sim.engines import Engine
from seac.sim.errors import SeacError
from seac.tools.cli.common import EngineOption, JsonOption, ModelOption, print_json, progress_bar
from seac.tools.cli.exit_codes import EXIT_INTERRUPTED
from seac.tools.cli.game_options import (
    LEARNER_NAMES,
    OPPONENT_NAMES,
    ClusterOption,
    GameOptions,
    WorkersOption,
    with_game_options,
)
from seac.tools.common.figures import check_plot, save_figure
from seac.tools.common.files import check_output

_SEVERAL = "or a file. Repeat the option, or list several with commas."


@with_game_options
def tournament(
    game: GameOptions,
    entrants: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ENTRANT]...",
            help="Folders of entries, .seac or .py files, or built-in players. "
            "A .py file is code, and runs with your rights: read it first.",
        ),
    ] = None,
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
    games: Annotated[
        int | None,
        typer.Option(metavar="N", help="Games for each pairing (default: 5 with entrants, or 50)."),
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="For 1,000 moves of a .py entry (default: 5)."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page for the entrants.")
    ] = None,
    csv: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write every game of the entrants, or else the table."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw it: .png, .svg or .pdf.")
    ] = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    engine: EngineOption = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Rank entrants, play learners against opponents, or sweep a setting.

    seac tournament FOLDER plays each entry against each other one, in both seats, in games of 1,000
    trials. An entry that goes wrong forfeits, and the rest go on.

    With no entrants, it prints each learner's win rates against each opponent. Those games end at a
    lead of 250 or after 100,000 trials, unless you give --lead or --trials.
    """
    if entrants and (learner or opponent or sweep or cluster):
        raise SeacError("--learner, --opponent, --sweep and --cluster do not go with entrants")
    if not entrants and (report or time_limit is not None):
        raise SeacError("--report and --time-limit go with entrants: seac tournament FOLDER")
    check_output(report, csv, plot)
    check_output(csv, plot)
    check_plot(plot)
    chosen = {"games": games, "time_limit": time_limit, "workers": workers, "cluster": cluster}
    options: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}
    options |= {"engine": engine or Engine.FAST, "model": model, **game.given}
    if entrants:
        _rank(entrants, options, report, csv, plot, json)
    else:
        options |= {"learners": _players(learner), "opponents": _players(opponent)}
        _tabulate(options | {"sweep": _sweeps(sweep or [])}, csv, plot, json)


def _rank(
    entrants: list[str],
    options: dict[str, Any],
    report: Path | None,
    csv: Path | None,
    plot: Path | None,
    json: bool,
) -> None:
    from seac.tools.cli.game_standings import print_ranking
    from seac.tools.game import TournamentInterrupted, ranking_export, round_robin
    from seac.tools.game.entrants import find_entrants, plain
    from seac.tools.game.settings import is_python_file

    found, others = find_entrants(entrants)
    for path in others:
        print(f"{plain(str(path))}: not entered, since {_why_no_entry(path)}", file=sys.stderr)
    if any(is_python_file(entrant.player) for entrant in found):
        print("The .py entries are code, and run with your rights.", file=sys.stderr)
    try:
        with progress_bar("Playing"):
            ranking = round_robin(entrants, **options)
    except TournamentInterrupted as interrupted:
        ranking = interrupted.result
    try:
        if csv:
            ranking_export.write_games_csv(ranking, csv)
        if report:
            ranking_export.write_ranking_report(ranking, report)
        if plot:
            save_figure(ranking_export.plot_ranking(ranking), plot)
    finally:
        if json:
            for place in ranking.places:
                print_json(place.as_json())
        else:
            print_ranking(ranking)
    if not ranking.complete:
        raise typer.Exit(EXIT_INTERRUPTED)


def _why_no_entry(path: Path) -> str:
    if path.name.startswith("."):
        return "it is hidden"
    return "it is a folder within a folder" if path.is_dir() else "it is not a .seac or .py file"


def _tabulate(options: dict[str, Any], csv: Path | None, plot: Path | None, json: bool) -> None:
    from seac.tools.cli.game_standings import print_standings
    from seac.tools.game import tournament as play_tournament
    from seac.tools.game.tournament_export import plot_tournament, write_tournament_csv

    standings, interrupted = [], False
    try:
        try:
            with progress_bar("Playing"):
                for standing in play_tournament(**options):
                    standings.append(standing)
                    if json:
                        print_json(standing.as_json())
        except KeyboardInterrupt:
            interrupted = True
        if csv and standings:
            write_tournament_csv(standings, csv)
        if plot and standings:
            save_figure(plot_tournament(standings), plot)
    finally:
        if standings and not json:
            print_standings(standings)
    if interrupted:
        raise KeyboardInterrupt


def _players(options: list[str] | None) -> list[str]:
    # Path.is_file would raise on a rule that is longer than a file's name can be.
    lists = ([text] if os.path.isfile(text) else text.split(",") for text in options or [])  # noqa: PTH113
    return [name.strip() for names in lists for name in names]


def _sweeps(options: list[str]) -> dict[str, list[str]]:
    sweeps: dict[str, list[str]] = {}
    for option in options:
        name, equals, listed = option.lower().partition("=")
        name = name.strip().replace("-", "_")
        if not equals or name in sweeps:
            raise SeacError(
                f"--sweep {option}: name each setting once, with its values, as in "
                "--sweep time-constant=2,4,8"
            )
        sweeps[name] = [text.strip() for text in listed.split(",")]
    return sweeps
