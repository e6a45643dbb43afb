import sys
from pathlib import Path
from typing import Annotated

import typer

from seac.sim.engines import Engine
from seac.sim.errors import SeacError, require_extra
from seac.tools.cli.common import EngineOption, JsonOption, ModelOption, PortOption, TapeOption
from seac.tools.cli.exit_codes import EXIT_INTERRUPTED, EXIT_MACHINE_STUCK
from seac.tools.cli.game_options import GameOptions, with_game_options
from seac.tools.cli.signals import told_to_end
from seac.tools.cli.source_options import OptimizeOption, SetOption, parameters_from
from seac.tools.cli.tube_options import TubesOption, tubes_from
from seac.tools.common.files import read_text
from seac.tools.formats import read_tape
from seac.tools.programs import Program, load_program


@with_game_options
def debug(
    program: Annotated[
        Path | None,
        typer.Argument(metavar="[PROGRAM]", help="Source, an image or a snapshot; else a game."),
    ] = None,
    *,
    tape: TapeOption = None,
    script: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Carry out the commands in this file.")
    ] = None,
    commands: Annotated[
        list[str] | None,
        typer.Option("--command", "-c", metavar="TEXT", help="Carry out this one. Repeatable."),
    ] = None,
    panel: Annotated[
        bool | None,
        typer.Option(help="Open the panel even after those; or use a plain prompt in its place."),
    ] = None,
    game: GameOptions,
    settings: SetOption = None,
    optimize: OptimizeOption = True,
    engine: EngineOption = None,
    port: PortOption = None,
    tubes: TubesOption = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Open the front panel on a program or a game.

    Its commands also work from a script or a pipe. With --engine board, and no program or game
    named, it takes the board as it stands.
    """
    from seac.sim.machine import Stop
    from seac.tools.cli.debug_lines import piped_lines, run_prompt, run_script
    from seac.tools.debug import open_debugger

    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    scripted = script is not None or bool(commands)
    if panel is None:
        panel = at_terminal and not scripted and not as_json
    if panel and (as_json or not at_terminal):
        raise SeacError("the panel needs a terminal, and cannot go with --json")
    if panel:
        require_extra("panel", "textual")
    if program is None and settings:
        raise SeacError("--set goes with a PROGRAM")
    if program is not None and game.given:
        raise SeacError("give a PROGRAM or a game's options, not both")

    loaded, title, numbers, speed = None, f"the board at {port}", range(0), None
    if program is not None:
        parameters = parameters_from(settings)
        loaded = load_program(program, parameters=parameters, optimize=optimize, model=model)
        title = program.name
    elif engine != Engine.BOARD or game.given:
        from seac.tools.game import build_game
        from seac.tools.game.describe import describe_players

        built = build_game(game.settings(), optimize=optimize, model=model)
        loaded = Program(built.image(game.seed), built.assembly)
        title, numbers = describe_players(built.settings), built.conditioning
        if not (scripted or built.settings.human):
            speed = 1  # flat out, a game is over before anything can be seen
    words = read_tape(tape) if tape else []
    lines = read_text(script).split("\n") if script else []

    with open_debugger(
        loaded, engine or Engine.RTL, port=port, tubes=tubes_from(tubes), model=model
    ) as debugger:
        debugger.feed(words)
        done = run_script(debugger, str(script), lines, as_json)
        done = done or run_script(debugger, "--command", commands or [], as_json)
        if panel and not done:
            from seac.tools.panel import FrontPanel

            debugger.speed = speed or debugger.speed
            status = FrontPanel(debugger, title, numbers).open()
            raise typer.Exit(EXIT_INTERRUPTED if told_to_end() else status)
        if not scripted and sys.stdin.isatty():
            run_prompt(debugger, as_json)
            return
        if not scripted:
            run_script(debugger, "<stdin>", piped_lines(), as_json)
        if debugger.stop in (Stop.ILLEGAL, Stop.INPUT):
            raise typer.Exit(EXIT_MACHINE_STUCK)
