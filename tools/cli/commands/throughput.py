import shlex
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

import typer

from seac.hdl.isa import SEAC
from seac.sim.engines import Engine
from seac.sim.errors import SeacError
from seac.tools.cli.common import (
    JsonOption,
    ModelOption,
    TapeOption,
    print_json,
    print_table,
    progress_bar,
)
from seac.tools.cli.exit_codes import EXIT_MACHINE_STUCK
from seac.tools.cli.source_options import SetOption, parameters_from
from seac.tools.common.files import check_output, printable
from seac.tools.formats import read_tape

if TYPE_CHECKING:
    from seac.tools.throughput import Throughput


def throughput(
    program: Annotated[
        Path | None,
        typer.Option(
            "--program", metavar="PROGRAM", help="Time your own source, image or snapshot."
        ),
    ] = None,
    settings: SetOption = None,
    tape: TapeOption = None,
    max_orders: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Stop your program here (default: 1,000,000)."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page with charts.")
    ] = None,
    engine: Annotated[
        Engine | None,
        typer.Option(
            case_sensitive=False,
            help="rtl: the HDL, compiled (the default for single orders and your own program). "
            "fast: word by word (the default for the long programs).",
        ),
    ] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Time orders and programs, beside the published figures.

    The programs are a prime test, Kirsch's games and two tables of the 1950s, or your own.
    """
    from seac.tools.reproduce.report import check_report
    from seac.tools.throughput import measure_program, measure_throughput

    if program is None and (settings or tape is not None or max_orders is not None):
        raise SeacError("--set, --input and --max-orders go with --program")
    if report is not None:
        check_report(report)
        check_output(report, program, tape)
    words = read_tape(tape) if tape else ()
    with progress_bar("Timing"):
        if program is None:
            result = measure_throughput(engine, model=model)
        else:
            result = measure_program(
                program,
                tape=words,
                max_orders=max_orders,
                engine=engine or Engine.RTL,
                parameters=parameters_from(settings),
                model=model,
            )
        if report is not None:
            _write_report(report, result, program, settings or [])
    if as_json:
        for figure in result.figures():
            print_json(figure.as_json())
    else:
        _print_account(result)
    if result.compared.profile.stop in ("input", "illegal"):
        raise typer.Exit(EXIT_MACHINE_STUCK)


def _write_report(
    path: Path, result: "Throughput", program: Path | None, settings: list[str]
) -> None:
    from seac.tools.reproduce.chapters.throughput import chapter_of
    from seac.tools.reproduce.report import write_report

    if assembly := result.compared.profile.assembly:
        check_output(path, *assembly.files)
    command = ["seac", "throughput"]
    command += ["--program", printable(program.name)] if program else []
    command += [part for setting in settings for part in ("--set", setting)]
    command += ["--model", str(result.model)] if result.model != SEAC else []
    write_report(path, [chapter_of(result)], None, shlex.join(command))


def _print_account(result: "Throughput") -> None:
    from seac.tools.reproduce.chapters.throughput_account import account

    for block in account(result):
        print(fill(block if isinstance(block, str) else block.caption, 80), end="\n\n")
        if not isinstance(block, str):
            text = [n for n, name in enumerate(block.headings) if not n or name == "source"]
            print_table(block.headings, block.rows, text_columns=text)
            print()
