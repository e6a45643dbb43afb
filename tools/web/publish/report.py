"""The report of `seac reproduce`. It is slow to make, so it is kept until its sources change."""

import shutil

from seac.sim.netlist.target import digest_of
from seac.tools.web.publish.folders import OUTPUT, ROOT, WORK

_SOURCES = (
    *("hdl/*.py", "sim/*.py", "sim/engines/fast/*.py", "firmware/**/*.seac", "constraints.txt"),
    *(f"tools/{part}/**/*.py" for part in ("asm", "common", "formula", "game", "parity")),
    *("tools/throughput/*.py", "tools/reproduce/**/*.py", "tools/reproduce/*.jinja"),
)


def write_report() -> None:
    sources = [path for pattern in _SOURCES for path in ROOT.glob(pattern)]
    kept = WORK / f"report-{digest_of(sources)}.html"
    if not kept.exists():
        from seac.tools import reproduce

        print("Playing the report's games", flush=True)
        plan = reproduce.Plan()
        WORK.mkdir(parents=True, exist_ok=True)
        reproduce.write_report(kept, list(reproduce.reproduce(plan)), plan)
    shutil.copyfile(kept, OUTPUT / "report.html")
