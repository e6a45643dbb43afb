"""Runs Yosys, nextpnr and the packers from their Python packages, whatever PATH holds."""

import subprocess
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from seac.sim.errors import SeacError
from seac.sim.progress import Progress, describing, tick

_LAST_LINES = 5
_TICK_SECONDS = 0.1

_compiling = threading.Lock()
_compiled: set[str] = set()


def run_tool(command: Sequence[str], folder: Path) -> None:
    """The tools see only `folder`, so `command` must name its files without a path."""
    name, *arguments = command
    # A tool's first use compiles it, in a gigabyte or two, so builds must not all do that at once.
    with _compiling, describing(lambda: Progress(f"loading {name}, which is slow the first time")):
        if name not in _compiled:
            _call(name, ["--help"], folder)
            _compiled.add(name)
    with describing(lambda: Progress(name)):
        failed, output = _call(name, arguments, folder)
    if failed:
        lines = output.splitlines()
        errors = [line for line in lines if "ERROR" in line] or lines
        raise SeacError("\n".join([f"{name} failed:", *errors[-_LAST_LINES:]]))


def _call(name: str, arguments: Sequence[str], folder: Path) -> tuple[int, str]:
    """Returns the exit status and the output. A cancelled tool is killed."""
    tool = _find(name)
    call = f"import {tool.module}; {tool.module}.{tool.attr}()"
    with subprocess.Popen(
        [sys.executable, "-P", "-c", call, *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        try:
            while True:
                tick()
                with suppress(subprocess.TimeoutExpired):
                    output, _ = process.communicate(timeout=_TICK_SECONDS)
                    return process.returncode, output
        finally:
            process.kill()


def versions(names: Iterable[str]) -> dict[str, str]:
    """The releases of the packages that hold these tools."""
    packages = (_find(name).dist for name in names)
    return {package.name: package.version for package in packages if package}


def _find(name: str) -> EntryPoint:
    for tool in entry_points(group="console_scripts", name=f"yowasp-{name}"):
        return tool
    raise SeacError(
        f"this needs yowasp-{name}, from the 'fpga' extra: "
        "run pip install '.[fpga]' in the project's folder"
    )
