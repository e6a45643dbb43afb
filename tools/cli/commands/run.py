import sys
import time
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.sim.progress import listening
from seac.tools.cli.common import (
    EngineOption,
    JsonOption,
    MaxCyclesOption,
    MaxOrdersOption,
    ModelOption,
    PortOption,
    ProgramArgument,
    TapeOption,
    progress_bar,
)
from seac.tools.cli.exit_codes import EXIT_INTERRUPTED, EXIT_MACHINE_STUCK
from seac.tools.cli.source_options import OptimizeOption, SetOption, parameters_from, print_remarks
from seac.tools.cli.streams import output_fault
from seac.tools.cli.tube_options import TubesOption, tubes_from
from seac.tools.cli.waveform_options import WaveformOptions, with_waveform_options
from seac.tools.common.files import check_output
from seac.tools.formats import read_tape
from seac.tools.programs import load_program

_EXIT_CODES = {"halt": 0, "limit": 0, "interrupted": EXIT_INTERRUPTED}


@with_waveform_options
def run(
    program: ProgramArgument,
    *,
    tape: TapeOption = None,
    max_orders: MaxOrdersOption = None,
    max_cycles: MaxCyclesOption = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Print only what the typewriters type.")
    ] = False,
    dump: Annotated[bool, typer.Option("--dump", help="Show the memory at the end.")] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE.snapshot", help="Save the state at the end.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Run fast in step, and stop if the two differ.")
    ] = False,
    settings: SetOption = None,
    optimize: OptimizeOption = True,
    trace: Annotated[bool, typer.Option("--trace", help="Print a line for each order.")] = False,
    from_order: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Start --trace with this order.")
    ] = None,
    to_order: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="End it with this one.")
    ] = None,
    from_cycle: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Start --trace or --vcd at this pulse.")
    ] = None,
    to_cycle: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="End it there. The run goes on.")
    ] = None,
    waveform: WaveformOptions,
    engine: EngineOption = None,
    port: PortOption = None,
    tubes: TubesOption = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run source, an image or a snapshot.

    It goes on until it halts, reaches a limit or runs out of input.
    """
    from tempfile import TemporaryFile

    from seac.sim.lockstep import Divergence, Lockstep
    from seac.tools.cli.run_report import JsonReport, PaperReport, Report, RunSummary, TextReport
    from seac.tools.running import FirstOverflow, describing_run

    if save:
        from seac.tools.snapshot_file import check_snapshot_name, write_snapshot

        check_snapshot_name(save)
    if (engine == Engine.BOARD) != (port is not None):
        raise SeacError("--engine board and --port DEVICE go together")
    if paper and (as_json or trace or dump):
        raise SeacError("--paper prints the paper alone, so leave out --json, --trace and --dump")
    if check and engine == Engine.FAST:
        raise SeacError("--check compares the HDL with the fast engine, so choose another --engine")
    if not trace and (from_order, to_order) != (None, None):
        raise SeacError("--from-order and --to-order go with --trace")
    if not (trace or waveform.path) and (from_cycle, to_cycle) != (None, None):
        raise SeacError("--from-cycle and --to-cycle go with --vcd FILE or --trace")
    waveform.bound(from_cycle, to_cycle)
    loaded = load_program(
        program, parameters=parameters_from(settings), optimize=optimize, model=model
    )
    check_output(save, tape, *loaded.includes, kind=".snapshot")
    print_remarks(loaded.assembly)
    words = read_tape(tape) if tape else []
    with ExitStack() as stack:
        machine = stack.enter_context(
            create_machine(
                loaded.state, engine or Engine.RTL, port=port, tubes=tubes_from(tubes), model=model
            )
        )
        machine.feed(words)
        report: Report = PaperReport(machine) if paper else TextReport(machine, dump)
        if as_json:
            report = JsonReport(machine, dump, stack.enter_context(TemporaryFile("w+")))
        first_overflow = FirstOverflow(engine or Engine.RTL)
        stack.enter_context(machine.observed_by(first_overflow, *([Lockstep()] if check else [])))
        if trace:
            from seac.tools.profiling import OrderTrace

            log = OrderTrace(
                machine, sys.stdout, loaded.assembly,
                orders=(from_order, to_order), cycles=(from_cycle, to_cycle), as_json=as_json,
            )  # fmt: skip
            stack.enter_context(machine.observed_by(log))
        stack.enter_context(
            waveform.observing(machine, loaded.assembly, program, tape, save, quiet=as_json)
        )
        started = time.perf_counter()
        try:
            with (
                nullcontext() if trace and sys.stdout.isatty() else progress_bar("Running"),
                describing_run(machine, max_orders, max_cycles),
                listening(_stop_if_unread if max_orders is max_cycles is None else None),
                listening(report.drain),
            ):
                stop: str = machine.run(max_orders=max_orders, max_cycles=max_cycles)
        except KeyboardInterrupt:
            stop = "interrupted"
        except Divergence as divergence:
            print(divergence, file=sys.stderr)
            stop = "diverged"
        seconds = time.perf_counter() - started
        if save:
            write_snapshot(save, machine.snapshot())
        report.drain()
        report.finish(RunSummary(machine, stop, seconds, first_overflow, loaded.assembly))
    raise typer.Exit(_EXIT_CODES.get(stop, EXIT_MACHINE_STUCK))


def _stop_if_unread() -> None:
    """Without a limit the run may never end, so it is saved where it stands."""
    if output_fault():
        print("Nothing takes the output any more, so the run stops here.", file=sys.stderr)
        raise KeyboardInterrupt
