from dataclasses import asdict
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

import typer

from seac.hdl.isa import SEAC
from seac.sim.errors import SeacError
from seac.tools.cli.common import JsonOption, ModelOption, print_json, print_table, progress_bar
from seac.tools.cli.game_options import GameOptions, with_game_options
from seac.tools.cli.source_options import SetOption, parameters_from

if TYPE_CHECKING:
    from seac.tools.fpga.synth import Build


@with_game_options
def synth(
    *,
    board: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="icebreaker or ulx3s (the 25F; or ulx3s-12f, -45f, -85f)."
        ),
    ],
    program: Annotated[
        Path | None,
        typer.Option(
            "--program",
            metavar="PROGRAM",
            help="Source or an image, to run at power-up. The default is Kirsch's game.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="Where to put it. [default: build/NAME]"
        ),
    ] = None,
    clock: Annotated[
        int | None,
        typer.Option(metavar="MHZ", help="The FPGA's clock, if not the board's usual one."),
    ] = None,
    flat_out: Annotated[
        bool | None,
        typer.Option(
            "--flat-out/--paced",
            help="Run a pulse a clock, or at a true 1 MHz (default: paced, unless a person plays).",
        ),
    ] = None,
    bare: Annotated[
        bool, typer.Option("--bare", help="Leave out the serial line and the button.")
    ] = False,
    flash: Annotated[
        bool, typer.Option("--flash", help="Hand the bitstream to the board's programmer.")
    ] = False,
    model: ModelOption = None,
    settings: SetOption = None,
    game: GameOptions,
    as_json: JsonOption = False,
) -> None:
    """Build an FPGA bitstream, and report its size and speed.

    It runs a PROGRAM or a game. With --opponent human, you play from a serial terminal.
    """
    from seac.tools.fpga.games import board_game
    from seac.tools.fpga.programmer import check_programmer
    from seac.tools.fpga.synth import find_board, synthesize
    from seac.tools.programs import load_image

    target = find_board(board)
    if program is None and settings:
        raise SeacError("--set goes with --program")
    if program is not None and game.given:
        raise SeacError("give --program or a game's options, not both")
    person_plays = program is None and game.settings().human
    if person_plays and bare:
        raise SeacError("a person plays over the serial line, which --bare leaves out")
    if flash:
        check_programmer(target)
    if program is None:
        image = board_game(game.settings(), game.seed, model=model)
    else:
        image = load_image(program, model=model, parameters=parameters_from(settings))
    flat_out = person_plays if flat_out is None else flat_out
    with progress_bar("Building"):
        build = synthesize(
            target,
            output or Path("build", board.strip().lower()),
            image,
            clock_mhz=clock,
            flat_out=flat_out,
            bare=bare,
            model=model,
        )
    if as_json:
        print_json(
            {
                "bitstream": str(build.bitstream),
                **asdict(build.total),
                "clock_mhz": build.clock_mhz,
                "model": str(build.model),
                "machine": asdict(build.machine),
                "units": {name: asdict(usage) for name, usage in build.units.items()},
                "tools": build.tools,
            }
        )
    else:
        _describe(build, flat_out)
    if flash:
        build.flash()
    if not as_json:
        _say_what_next(build, bare, flash)


def _describe(build: "Build", flat_out: bool) -> None:
    rows = {**build.units, "the machine's units": build.machine, "the whole design": build.total}
    print_table(
        ("unit", "logic cells", "block RAMs", "highest clock, MHz"),
        (
            (name, f"{usage.logic_cells:,}", str(usage.ram_blocks), f"{usage.fmax_mhz:.1f}")
            for name, usage in rows.items()
        ),
    )
    pace = "flat out" if flat_out else "at a true 1 MHz"
    print(f"\nThe clock is {build.clock_mhz} MHz, and the program runs {pace}.")
    if build.model != SEAC:
        print(f"The model is {build.model}.")
    print("Built with", ", ".join(f"{name} {release}" for name, release in build.tools.items()))
    print(f"Bitstream: {build.bitstream}")


def _say_what_next(build: "Build", bare: bool, flashed: bool) -> None:
    from seac.hdl.boards.protocol import BAUD

    board = build.board
    meanings = "is lit while the machine runs", "while it stands still", "after an overflow"
    lamps = (f"{board.label(pin)} {what}" for pin, what in zip(board.lamps, meanings, strict=True))
    controls = f"On the board, {', '.join(lamps)}."
    if board.button and not bare:
        controls += f" Press {board.label(board.button)} to start the program again."
    print(f"\n{fill(controls, 80)}")

    model = "" if build.model == SEAC else f" --model {build.model}"
    steps = {} if flashed else {"To put it on the board": "the same command, with --flash"}
    if not bare:
        steps["To see what it prints, and to type"] = f"pyserial-miniterm PORT {BAUD}"
        steps["To look into it"] = f"seac debug --engine board --port PORT{model}"
        steps["To play any other game on it"] = f"seac play --engine board --port PORT{model}"
        steps["To find its PORT"] = "pyserial-ports -v"
    if steps:
        print("", *(f"{aim + ':':37}{command}" for aim, command in steps.items()), sep="\n")
