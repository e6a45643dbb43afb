import secrets
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.tools.cli.common import EngineOption, JsonOption, PortOption, print_json
from seac.tools.cli.exit_codes import EXIT_INTERRUPTED, EXIT_MACHINE_STUCK
from seac.tools.cli.game_options import (
    ClusterOption,
    GameOptions,
    WorkersOption,
    check_game_outputs,
    with_game_options,
)
from seac.tools.cli.tube_options import TubesOption, tubes_from
from seac.tools.cli.waveform_options import WaveformOptions, with_waveform_options

_FRESH_SEEDS = 1_000_000


@with_game_options
@with_waveform_options
def play(
    game: GameOptions,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="Play this many, each with a seed of its own.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the moves and scores of one game.")
    ] = None,
    every: Annotated[
        int | None, typer.Option(metavar="N", help="Trials to a row of --csv (default: 1).")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw one game: .png, .svg or .pdf.")
    ] = None,
    engine: EngineOption = None,
    port: PortOption = None,
    tubes: TubesOption = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    json: JsonOption = False,
    *,
    waveform: WaveformOptions,
) -> None:
    """Play Kirsch's coin-matching game inside the machine.

    The learner wins a trial if the two moves match. With no options this is the paper's 25% game.
    To play it yourself: --opponent human
    """
    started = time.perf_counter()
    from seac.tools.cli.game_output import print_game, print_games
    from seac.tools.cli.game_terminal import play_at_terminal
    from seac.tools.common.figures import save_figure
    from seac.tools.game import GameInterrupted, build_game, export
    from seac.tools.game.game import game_seeds

    settings, seed, tube_model = game.settings(), game.seed, tubes_from(tubes)
    if games is not None and (csv or plot or waveform.path or settings.human):
        raise SeacError("--csv, --plot, --vcd and --opponent human are for one game, not --games")
    if (workers is not None or cluster) and (games is None or port or tubes):
        raise SeacError("--workers and --cluster go with --games, and not with --port or --tubes")
    if every is not None and not csv:
        raise SeacError("--every goes with --csv FILE")
    every = export.check_interval(1 if every is None else every)
    if settings.human and sys.stdin.isatty() and "seed" not in game.given:
        seed = secrets.randbelow(_FRESH_SEEDS)  # or a person could learn its opening by heart
    engine = engine or (Engine.FAST if games not in (None, 1) and not tubes else Engine.RTL)
    built = build_game(settings)
    check_game_outputs(csv, plot, *built.assembly.files)

    if games is not None and not (port or tubes):
        many = built.play_many(games, seed, engine=engine, workers=workers, cluster=cluster)
        with closing(many):
            print_games(built, many, games, seed, json)
        return
    with create_machine(None, engine, port=port, tubes=tube_model) as machine:
        if games is not None:
            in_turn = (built.play(each, machine=machine) for each in game_seeds(seed, games))
            if crashes := print_games(built, in_turn, games, seed, json):
                _report_crash(f"{crashes:,} of the games crashed")
            return
        ready = time.perf_counter()
        try:
            with waveform.hook(built.assembly, csv, plot, quiet=json) as run:
                result = play_at_terminal(
                    built, seed, json=json, machine=machine, run=run, record=bool(csv or plot)
                )
        except GameInterrupted as interrupted:
            result = interrupted.result

    if json:
        print_json(result.as_json())
    else:
        print_game(built, result, engine, ready - started, time.perf_counter() - ready)
    if csv:
        export.write_game_csv(result, csv, every)
    if plot:
        save_figure(export.plot_game(built, result), plot)
    if result.stop == "crashed":
        _report_crash(f"the game crashed after {result.trials:,} trials")
    if result.stop == "interrupted":
        raise typer.Exit(EXIT_INTERRUPTED)


def _report_crash(news: str) -> None:
    print(f"the tubes failed, and {news}", file=sys.stderr)
    raise typer.Exit(EXIT_MACHINE_STUCK)
