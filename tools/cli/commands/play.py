import secrets
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.tools.cli.common import EngineOption, JsonOption, ModelOption, PortOption, print_json
from seac.tools.cli.exit_codes import EXIT_INTERRUPTED, EXIT_MACHINE_STUCK
from seac.tools.cli.game_options import (
    ClusterOption,
    GameOptions,
    WorkersOption,
    with_game_options,
)
from seac.tools.cli.tube_options import TubesOption, tubes_from
from seac.tools.cli.waveform_options import WaveformOptions, with_waveform_options
from seac.tools.common.figures import check_plot, save_figure
from seac.tools.common.files import check_output

_FRESH_SEEDS = 1_000_000
_CONDITIONING_EVERY = 100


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
    conditioning: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the learner's numbers as they change, as CSV."),
    ] = None,
    every: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Trials to a row of --csv (default: 1) and of --conditioning (default: 100).",
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw one game: .png, .svg or .pdf.")
    ] = None,
    engine: EngineOption = None,
    model: ModelOption = None,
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
    from seac.tools.cli.source_options import print_remarks
    from seac.tools.game import GameInterrupted, build_game, export
    from seac.tools.game.game import game_seeds
    from seac.tools.game.settings import check_interval

    settings, seed, tube_model = game.settings(), game.seed, tubes_from(tubes)
    if games is not None and (csv or conditioning or plot or waveform.path or settings.human):
        raise SeacError(
            "--csv, --conditioning, --plot, --vcd and --opponent human are for one game, "
            "not --games"
        )
    if (workers is not None or cluster) and (games is None or port or tubes):
        raise SeacError("--workers and --cluster go with --games, and not with --port or --tubes")
    if every is not None and not (csv or conditioning):
        raise SeacError("--every goes with --csv FILE or --conditioning FILE")
    if (engine == Engine.BOARD) != (port is not None):
        raise SeacError("--engine board and --port DEVICE go together")
    every = None if every is None else check_interval(every)
    if settings.human and sys.stdin.isatty() and "seed" not in game.given:
        seed = secrets.randbelow(_FRESH_SEEDS)  # or a person could learn its opening by heart
    engine = engine or (Engine.FAST if games not in (None, 1) and not tubes else Engine.RTL)
    built = build_game(settings, model=model)
    print_remarks(built.assembly)
    if conditioning and not built.conditioning:
        raise SeacError("--conditioning needs a learner with a table labelled conditioning")
    check_output(conditioning, csv, plot, *built.assembly.files)
    check_output(csv, plot, *built.assembly.files)
    check_plot(plot, *built.assembly.files)

    if games is not None and not (port or tubes):
        many = built.play_many(games, seed, engine=engine, workers=workers, cluster=cluster)
        with closing(many):
            print_games(built, many, games, seed, json)
        return
    with create_machine(None, engine, port=port, tubes=tube_model, model=model) as machine:
        if games is not None:
            in_turn = (built.play(each, machine=machine) for each in game_seeds(seed, games))
            if crashes := print_games(built, in_turn, games, seed, json):
                _report_crash(f"{crashes:,} of the games crashed")
            return
        ready, compiled = time.perf_counter(), machine.compile_seconds
        try:
            with waveform.observing(machine, built.assembly, csv, conditioning, plot, quiet=json):
                result = play_at_terminal(
                    built,
                    seed,
                    json=json,
                    machine=machine,
                    record=bool(csv or plot),
                    conditioning_every=(every or _CONDITIONING_EVERY) if conditioning else None,
                )
        except GameInterrupted as interrupted:
            result = interrupted.result
        ready += machine.compile_seconds - compiled  # a long run compiles more as it goes
        seconds = time.perf_counter() - ready

    try:
        if csv:
            export.write_game_csv(result, csv, every or 1)
        if conditioning:
            export.write_conditioning_csv(built, result, conditioning)
        if plot:
            save_figure(export.plot_game(built, result), plot)
    finally:
        if json:
            print_json(result.as_json())
        else:
            print_game(built, result, engine, ready - started, seconds)
    if result.stop == "crashed":
        _report_crash(f"the game crashed after {result.trials:,} trials")
    if result.stop == "interrupted":
        raise typer.Exit(EXIT_INTERRUPTED)


def _report_crash(news: str) -> None:
    print(f"the tubes failed, and {news}", file=sys.stderr)
    raise typer.Exit(EXIT_MACHINE_STUCK)
