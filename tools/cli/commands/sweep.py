from pathlib import Path
from textwrap import fill
from typing import Annotated

import typer

from seac.hdl.isa import MODELS
from seac.sim.engines import Engine
from seac.sim.errors import SeacError
from seac.tools.cli.common import (
    FastByDefaultOption,
    JsonOption,
    TapeOption,
    print_json,
    print_table,
    progress_bar,
)
from seac.tools.cli.exit_codes import EXIT_MACHINE_STUCK
from seac.tools.cli.source_options import SetOption, parameters_from


def sweep(
    program: Annotated[
        Path | None,
        typer.Option("--program", metavar="PROGRAM", help="Also time your own source or image."),
    ] = None,
    tape: TapeOption = None,
    settings: SetOption = None,
    max_orders: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Stop your program here (default: 10,000,000)."),
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model", metavar="SETTINGS", help="Only SEAC and this model. Repeat it for several."
        ),
    ] = None,
    board: Annotated[
        str | None, typer.Option(metavar="NAME", help="Also build each model for this board.")
    ] = None,
    bare: Annotated[bool, typer.Option("--bare", help="Build the machine alone.")] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Builds at once (default: one a core).")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot time against size: PNG, SVG or PDF.")
    ] = None,
    engine: FastByDefaultOption = Engine.FAST,
    as_json: JsonOption = False,
) -> None:
    """Compare the machines that SEAC might have been.

    Times Kirsch's game and a prime test on each model and, with --board, measures its size.
    """
    from seac.sim.observer import Stop
    from seac.tools.common.figures import check_plot, save_figure
    from seac.tools.formats import read_tape
    from seac.tools.fpga.sweep import add_sizes
    from seac.tools.fpga.synth import find_board
    from seac.tools.models import account, plot_sweep, sweep_models
    from seac.tools.models.timing import MAX_ORDERS

    if program is None and (tape or settings or max_orders):
        raise SeacError("--input, --set and --max-orders go with --program")
    if board is None and (bare or workers):
        raise SeacError("--bare and --workers go with --board")
    target = None if board is None else find_board(board)
    check_plot(plot, program, tape)
    words = read_tape(tape) if tape else ()
    with progress_bar("Sweeping"):
        result = sweep_models(
            program,
            models=models or MODELS,
            parameters=parameters_from(settings),
            tape=words,
            max_orders=max_orders or MAX_ORDERS,
            engine=engine,
        )
        if target:
            result = add_sizes(result, target, bare=bare, workers=workers)
    if as_json:
        for row in result.rows:
            print_json(result.record(row))
    else:
        print_table(*account.table_of(result))
        for paragraph in (*account.notes(result), *account.findings(result)):
            print(f"\n{fill(paragraph, 80, break_on_hyphens=False)}")
    if plot:
        save_figure(plot_sweep(result), plot)
    if result.stop in (Stop.INPUT, Stop.ILLEGAL):
        raise typer.Exit(EXIT_MACHINE_STUCK)
