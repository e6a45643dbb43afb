"""Times every command and its Python call, start-up included, on a job and on one ten times as big.

A command that release 0.1.0 had is timed there too, in turns.

Usage: python tests/benchmarks/commands.py [NAME ...]
"""

import shlex
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from timing import PROJECT, SEAC, Process, best_seconds, release_path, seconds

from seac.tools.cli.common import print_table

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from loops import loop_source

EXAMPLES = PROJECT / "firmware" / "examples"
COMPILE_PYTHON = (
    "import compileall, seac.hdl, seac.sim, seac.tools\n"
    "for each in (seac.hdl, seac.sim, seac.tools): compileall.compile_dir(each.__path__[0])"
)
GAME = "from seac.tools.game import *; "
MACHINE = "from seac.sim.engines import *; from seac.tools.programs import *; "


class Job(NamedTuple):
    """`{n}` stands for the size. A job of one size only has none."""

    size: int | None
    unit: str
    command: str
    python: str | None
    new: bool = False  # since 0.1.0


JOBS = {
    "--help": Job(None, "", "--help", None),
    "asm": Job(
        40, "orders", "asm {n}.seac -o out.img",
        "from seac.tools.asm import *; assemble('{n}.seac')",
    ),
    "disasm": Job(
        40, "orders", "disasm {n}.seac",
        "from seac.tools.asm import *; disassemble(assemble('{n}.seac').image)",
    ),
    "run, one order": Job(
        None, "", "run one.seac", MACHINE + "create_machine(load_image('one.seac')).run()"
    ),
    "run --paper, gauss": Job(
        8, "points", "run gauss.seac --set n={n} --paper", None, new=True
    ),
    "run --paper, wilson": Job(
        200, "as the limit", "run wilson.seac --set limit={n} --paper", None, new=True
    ),
    "run --model": Job(
        10**6, "orders", "run 40.seac --model words-per-line=4 --max-orders {n}",
        "from seac.tools.running import *; "
        "run_program('40.seac', max_orders={n}, model='words-per-line=4')", new=True,
    ),
    "examples": Job(None, "", "examples written", None, new=True),
    "sweep": Job(None, "", "sweep", "from seac.tools.models import *; sweep_models()", new=True),
    "run, long": Job(
        10**6, "orders", "run 40.seac --max-orders {n}",
        MACHINE + "create_machine(load_image('40.seac')).run(max_orders={n})",
    ),
    "run, a tape": Job(
        50_000, "words", "run copy.seac --input {n}.tape --json",
        MACHINE + "from seac.tools.formats import *; m = create_machine(load_image('copy.seac')); "
        "m.feed(read_tape('{n}.tape')); m.run()",
    ),
    "run --check": Job(
        10**5, "orders", "run 40.seac --check --max-orders {n}",
        MACHINE + "from seac.sim.lockstep import *; "
        "run_checked(create_machine(load_image('40.seac')), max_orders={n})",
    ),
    "run --vcd": Job(
        50_000, "pulses", "run 40.seac --vcd out.vcd --max-cycles {n}",
        MACHINE + "from seac.tools.waveform import *\nwith record_waveform('out.vcd') as w: "
        "w.run(create_machine(load_image('40.seac')), max_cycles={n})",
    ),
    "play, default": Job(None, "", "play", GAME + "play()"),
    "play": Job(
        10_000, "trials", "play --opponent seer --trials {n}",
        GAME + "play(Settings('seer', trials={n}))",
    ),
    "play --games": Job(
        200, "games", "play --opponent shannon --games {n}",
        GAME + "list(play_many(Settings('shannon'), {n}))",
    ),
    "tournament": Job(
        50, "games each", "tournament --learner kirsch,seer --opponent echo:3,shannon --games {n}",
        GAME + "list(tournament(['kirsch', 'seer'], ['echo:3', 'shannon'], games={n}))",
    ),
    "tournament, entrants": Job(
        5, "games each", "tournament kirsch seer shannon champion --games {n}", None, new=True
    ),
    "formula": Job(
        500_000, "trials", "formula --opponent rule:a2^o3 --noise 25 --trials {n}",
        "from seac.tools.formula import *; find_formula('rule:a2^o3', noise=25, trials={n})",
    ),
    "reproduce": Job(
        200, "games", "reproduce --games {n}",
        "from seac.tools.reproduce import *; list(reproduce(Plan(games={n})))",
    ),
    "parity": Job(
        100, "runs", "parity --net a2-no-self --seed 9 --runs {n}",
        "from seac.tools.parity import *; list(search_many('a2-no-self', {n}, 9))",
    ),
    "profile": Job(
        10**6, "orders", "profile 40.seac --max-orders {n}",
        "from seac.tools.profiling import *; profile_program('40.seac', max_orders={n})",
    ),
    "debug": Job(
        100, "steps", "debug 40.seac --script {n}.steps",
        "from seac.tools.debug import *; d = open_debugger('40.seac')\n"
        "for _ in range({n}): d.step()",
    ),
    "throughput": Job(
        None, "", "throughput", "from seac.tools.throughput import *; measure_throughput()"
    ),
    "verilog": Job(
        None, "", "verilog -o out.v", "from seac.tools.verilog import *; export_verilog()"
    ),
    "synth": Job(
        None, "", "synth --board icebreaker -o out",
        "from seac.tools.fpga.synth import *; synthesize('icebreaker', 'out')",
    ),
}  # fmt: skip


def write_inputs(folder):
    copier = "top: in wire, 1, x\nout wire, 1, x\ncmp #0, x, top\nadd! x, x, x\nx: .int 0\n"
    (folder / "one.seac").write_text("add! x, x, x\nx: .int 1\n")
    for name in ("gauss.seac", "wilson.seac"):
        shutil.copy(EXAMPLES / name, folder)
    (folder / "copy.seac").write_text(copier)
    for scale in (1, 10):
        orders, words, steps = (JOBS[name].size * scale for name in ("asm", "run, a tape", "debug"))
        (folder / f"{orders}.seac").write_text(loop_source(5000, orders, orders // 4, 10**9))
        lines = (f"{words - count:011X}+\n" for count in range(1, words + 1))
        with (folder / f"{words}.tape").open("w") as tape:
            tape.writelines(lines)  # a child's peak memory starts from this process's
        (folder / f"{steps}.steps").write_text("step\n" * steps)


def row_for(name):
    job, cache = JOBS[name], {"SEAC_CACHE_DIR": f"cache for {name}"}
    sizes = [job.size, job.size * 10] if job.size else [None]
    words = [[*SEAC, *shlex.split(job.command.format(n=size))] for size in sizes]
    commands = [Process(each, **cache) for each in words]
    scripts = [
        Process([sys.executable, "-c", job.python.format(n=size)], **cache)
        for size in sizes
        if job.python
    ]
    old_cache = {"SEAC_CACHE_DIR": f"old cache for {name}", "PYTHONPATH": release_path()}
    old = [] if job.new else [Process(words[0], **old_cache)]
    cold = [seconds(each) for each in (commands[0], *old)]
    warm = best_seconds(commands[0], *old)
    larger, python = ([best_seconds(each)[0] for each in kind] for kind in (commands[1:], scripts))

    def cell(figures, form=".2f"):
        return " / ".join(format(figure, form) for figure in figures)

    return [
        name,
        f"{job.size:,} {job.unit}" if job.size else "",
        cell(cold[:1]),
        cell([warm[0], *larger]),
        cell(python),
        cell((each.megabytes for each in commands), ".0f"),
        cell([cold[1], warm[1]]) if old else "",
        cell([cold[1] / cold[0], warm[1] / warm[0]]) if old else "",
    ]


if __name__ == "__main__":
    with TemporaryDirectory() as name, chdir(name):
        write_inputs(Path(name))
        for variables in ({}, {"PYTHONPATH": release_path()}):  # "cold" is for the engines alone
            Process([sys.executable, "-c", COMPILE_PYTHON], **variables)()
        rows = [row_for(job) for job in sys.argv[1:] or JOBS]
    print("Seconds and megabytes, for the size given / for ten times that.")
    print("The last two columns are for the size given, cold / warm.")
    headings = ["command", "size", "cold", "warm", "Python", "MB", "0.1.0", "times as quick"]
    print_table(headings, rows, text_columns=(0, 1))
