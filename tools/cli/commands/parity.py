import re
from pathlib import Path
from typing import Annotated

import typer

from seac.sim.engines import Engine
from seac.sim.errors import SeacError
from seac.tools.cli.common import FastByDefaultOption, JsonOption, ModelOption, PortOption
from seac.tools.cli.game_options import ClusterOption, SeedOption, WorkersOption


def parity(
    net: Annotated[
        str | None, typer.Option(metavar="NAME", help="a1, a2 or a2-no-self (the default).")
    ] = None,
    seed: SeedOption = 0,
    runs: Annotated[
        int | None, typer.Option(metavar="N", help="Make N runs, each with its own seed.")
    ] = None,
    string: Annotated[
        str | None, typer.Option(metavar="BITS", help="Test the net on your own 0s and 1s.")
    ] = None,
    string_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The same, with the string in a file.")
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Draw the activations, or with --runs the trials (png, svg, pdf)."
        ),
    ] = None,
    learner: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="In place of the search: q-learning or kirsch."),
    ] = None,
    length: Annotated[str, typer.Option(metavar="N[-N]", help="Bits in a string.")] = "500-600",
    set_size: Annotated[
        int, typer.Option(min=1, metavar="N", help="Strings to train on, and as many to test on.")
    ] = 100,
    max_trials: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Give up after N draws of the weights.")
    ] = None,
    remember: Annotated[
        bool,
        typer.Option(help="Keep a table of the net's states. It changes only the time taken."),
    ] = True,
    engine: FastByDefaultOption = Engine.FAST,
    model: ModelOption = None,
    port: PortOption = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    json: JsonOption = False,
) -> None:
    """Learn parity by drawing a recurrent net's weights at random."""
    from seac.tools.cli.parity_output import show_contrasts, show_searches
    from seac.tools.common.figures import check_plot
    from seac.tools.parity.bits import parse_bits, read_bits
    from seac.tools.parity.experiment import Experiment
    from seac.tools.parity.settings import Contrast, Net, Task, choose

    task = Task(set_size, *_lengths(length))
    experiment = Experiment(task, seed, runs, engine, model, port, workers, cluster)
    if runs is None and cluster is not None:
        raise SeacError("--cluster shares out many runs: give --runs too")
    if runs is not None and (engine == Engine.BOARD or port is not None):
        raise SeacError("a board makes one run at a time: leave out --runs")
    if learner is not None:
        if not remember or {net, string, string_file, plot, max_trials} != {None}:
            raise SeacError(
                "--net, --string, --string-file, --plot, --max-trials and --no-remember belong to "
                "the search for a net, so they do not go with --learner"
            )
        show_contrasts(experiment, experiment.contrasts(choose(Contrast, learner)), json)
        return
    if string is not None and string_file is not None:
        raise SeacError("give --string or --string-file, not both")
    bits = None if string is None else parse_bits(string, "--string")
    if string_file is not None:
        bits = read_bits(string_file)
    check_plot(plot, string_file)
    chosen = Net.A2_NO_SELF if net is None else choose(Net, net)
    searches = experiment.searches(chosen, bits, max_trials=max_trials, remember=remember)
    show_searches(experiment, searches, bits, plot, json)


def _lengths(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:-\s*([0-9]{1,18})\s*)?", text)
    if match is None:
        raise SeacError(f"--length takes a number or a range such as 20-30, not {text!r}")
    return int(match[1]), int(match[2] or match[1])
