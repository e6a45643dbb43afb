from pathlib import Path
from textwrap import fill
from typing import Annotated

import typer

from seac.sim.engines import Engine
from seac.sim.errors import SeacError
from seac.tools.cli.common import JsonOption, TapeOption, print_json, print_table, progress_bar
from seac.tools.cli.exit_codes import EXIT_MACHINE_STUCK
from seac.tools.common.files import check_output
from seac.tools.formats import read_tape
from seac.tools.programs import load_program


def throughput(
    program: Annotated[
        Path | None,
        typer.Option(
            "--program", metavar="PROGRAM", help="Time your own source, image or snapshot."
        ),
    ] = None,
    tape: TapeOption = None,
    max_orders: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Stop your program here (default: 1,000,000)."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page with charts.")
    ] = None,
    engine: Annotated[
        Engine,
        typer.Option(case_sensitive=False, help="rtl: the HDL, compiled. fast: word by word."),
    ] = Engine.RTL,
    as_json: JsonOption = False,
) -> None:
    """Time orders and programs, beside the published figures.

    The programs are a prime test and Kirsch's games, or your own.
    """
    from seac.tools.reproduce.chapters.throughput import chapter_of
    from seac.tools.reproduce.report import check_report, write_report
    from seac.tools.throughput import measure_program, measure_throughput
    from seac.tools.throughput.account import account

    if program is None and (tape is not None or max_orders is not None):
        raise SeacError("--input and --max-orders go with --program")
    if report is not None:
        check_report(report)
        includes = load_program(program, optimize=False).includes if program else ()
        check_output(report, program, tape, *includes)
    with progress_bar("Timing", None if program else 1) as update:
        if program is None:
            result = measure_throughput(engine, progress=lambda share: update(share, ""))
        else:
            words = read_tape(tape) if tape else ()
            result = measure_program(program, tape=words, max_orders=max_orders, engine=engine)
        if report is not None:
            command = f"seac throughput --program {program.name}" if program else "seac throughput"
            write_report(report, [chapter_of(result)], None, command)
    if as_json:
        for figure in result.figures():
            print_json(figure.as_json())
    else:
        for block in account(result):
            print(fill(block if isinstance(block, str) else block.caption, 80), end="\n\n")
            if not isinstance(block, str):
                text = [n for n, name in enumerate(block.headings) if not n or name == "source"]
                print_table(block.headings, block.rows, text_columns=text)
                print()
    if result.compared.profile.stop in ("input", "illegal"):
        raise typer.Exit(EXIT_MACHINE_STUCK)
