from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seac.sim.engines import Engine
from seac.sim.errors import SeacError
from seac.tools.cli.common import (
    EngineOption,
    JsonOption,
    MaxCyclesOption,
    MaxOrdersOption,
    ModelOption,
    TapeOption,
    print_json,
    print_table,
    progress_bar,
)
from seac.tools.cli.exit_codes import EXIT_INTERRUPTED, EXIT_MACHINE_STUCK
from seac.tools.cli.game_options import GameOptions, with_game_options
from seac.tools.cli.source_options import OptimizeOption, SetOption, parameters_from, print_remarks
from seac.tools.common.files import check_output, write_text
from seac.tools.common.units import format_cycles
from seac.tools.formats import read_tape
from seac.tools.programs import load_program

if TYPE_CHECKING:
    from seac.tools.profiling import Profile, Time

_ENDINGS = {
    "halt": ("It halted", 0),
    "limit": ("It reached the limit", 0),
    "input": ("It ran out of input", EXIT_MACHINE_STUCK),
    "illegal": ("It stopped as illegal", EXIT_MACHINE_STUCK),
    "interrupted": ("It was interrupted", EXIT_INTERRUPTED),
}
_ROUTINE_COLUMNS = ("routine", "orders", "time", "share", "waiting", "arithmetic", "printing")
_LINE_COLUMNS = ("line", "orders", "time", "share", "wait", "arith", "print", "source")


@with_game_options
def profile(
    game: GameOptions,
    program: Annotated[
        Path | None,
        typer.Argument(metavar="[PROGRAM]", help="Source, an image or a snapshot; else a game."),
    ] = None,
    tape: TapeOption = None,
    max_orders: MaxOrdersOption = None,
    max_cycles: MaxCyclesOption = None,
    lines: Annotated[
        int,
        typer.Option(min=0, metavar="N", help="Show this many of the slowest lines; 0 for all."),
    ] = 20,
    settings: SetOption = None,
    optimize: OptimizeOption = True,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the profile, for `seac asm --profile`."),
    ] = None,
    engine: EngineOption = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show where a program or a game spends its 1954 time.

    It is given by routine and by line.
    """
    from seac.tools.profiling import ProfileSoFar, profile_game, profile_program

    if program is not None and game.given:
        raise SeacError("give a PROGRAM or a game's options, not both")
    if program is None and (tape or settings or max_orders is not None or max_cycles is not None):
        raise SeacError("--input, --set and the limits go with a PROGRAM; end a game with --trials")
    if save is not None and (program is None or program.suffix.lower() != ".seac"):
        raise SeacError("--save is for placing source, so it needs a .seac PROGRAM")
    loaded = None
    if program is not None:
        parameters = parameters_from(settings)
        loaded = load_program(program, parameters=parameters, optimize=optimize, model=model)
        print_remarks(loaded.assembly)
        check_output(save, program, tape, *loaded.includes)
    words = read_tape(tape) if tape else ()
    engine = engine or Engine.RTL
    try:
        with progress_bar("Profiling"):
            if loaded is None:
                from seac.tools.game import build_game

                built = build_game(game.settings(), optimize=optimize, model=model)
                found = profile_game(built, game.seed, engine=engine)
            else:
                found = profile_program(
                    loaded,
                    tape=words,
                    max_orders=max_orders,
                    max_cycles=max_cycles,
                    engine=engine,
                    model=model,
                )
    except ProfileSoFar as interrupt:
        found = interrupt.profile
    if save is not None:
        write_text(save, found.traffic().format())
    if as_json:
        _print_records(found)
    else:
        _print_tables(found, lines or None)
    raise typer.Exit(_ENDINGS[found.stop][1])


def _print_records(found: "Profile") -> None:
    def record(kind: str, name: str, time: "Time", **more: str) -> None:
        print_json({"kind": kind, "name": name, "cycles": time.cycles, **asdict(time), **more})

    record("total", "total", found.total, stop=found.stop)
    for row in found.by_routine():
        record("routine", row.name, row.time)
    for row in found.by_line():
        record("line", row.name, row.time, text=row.text)


def _print_tables(found: "Profile", most_lines: int | None) -> None:
    total = found.total

    def cells(time: "Time") -> list[str]:
        parts = (time.waiting, time.arithmetic, time.printing)
        share = f"{time.cycles / total.cycles:.1%}"
        split = [f"{part / (time.cycles or 1):.0%}" if part else "" for part in parts]
        return [f"{time.orders:,}", format_cycles(time.cycles), share, *split]

    ending = _ENDINGS[found.stop][0]
    print(f"{ending} after {total.orders:,} orders, which took {format_cycles(total.cycles)}.")
    if not total.cycles:
        return
    if found.assembly is not None and found.assembly.note:
        print(f"The words are in source order, because {found.assembly.note}.")
    print()
    routines = [[row.name, *cells(row.time)] for row in found.by_routine() if found.assembly]
    print_table(_ROUTINE_COLUMNS, [*routines, ["all", *cells(total)]])
    print()
    rows = found.by_line()
    shown = [[row.name, *cells(row.time), row.text] for row in rows[:most_lines]]
    print_table(_LINE_COLUMNS, shown, text_columns=(0, len(_LINE_COLUMNS) - 1))
    if len(rows) > len(shown):
        print(f"... and {len(rows) - len(shown)} quicker lines; --lines 0 shows all.")
