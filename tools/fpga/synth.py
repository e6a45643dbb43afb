"""From a program and a board's name to a bitstream, and on to the board."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seac.sim.errors import SeacError, require_extra
from seac.sim.image import Image
from seac.tools.common.files import check_output, whole_binary_file
from seac.tools.fpga.recipes import FAMILY_OPTIONS, TRUST_MEMORIES
from seac.tools.fpga.usage import MACHINE_UNITS, MARK_REGISTERS, Usage, usage_by_unit
from seac.tools.fpga.yowasp import run_tool, versions

if TYPE_CHECKING:
    from seac.hdl.boards.catalogue import Board

TOP = "seac"
NETLIST = f"{TOP}.json"
_LOGS = {f"{TOP}.rpt": "yosys.log", f"{TOP}.tim": "nextpnr.log"}
_BITSTREAMS = {"icepack": f"{TOP}.bin", "ecppack": f"{TOP}.bit"}
_ROUTED, _TIMING = "routed.json", "timing.json"


@dataclass(frozen=True)
class Build:
    board: "Board"
    bitstream: Path
    clock_mhz: int
    units: Mapping[str, Usage]
    tools: Mapping[str, str]  # the packages that built it, and their releases

    @property
    def total(self) -> Usage:
        return Usage.sum(self.units.values())

    @property
    def machine(self) -> Usage:
        """The share of the machine's own units."""
        return Usage.sum(self.units[name] for name in MACHINE_UNITS)

    def flash(self) -> None:
        """Hand the bitstream to the programmer that amaranth-boards names for the board."""
        from amaranth.build.run import LocalBuildProducts

        try:
            with _stdout_to_stderr():
                products = LocalBuildProducts(self.bitstream.parent)
                self.board.platform().toolchain_program(products, TOP)
        except OSError as error:
            cause = f"cannot run the board's programmer, {error.filename}: {error.strerror}"
        except subprocess.CalledProcessError as error:
            cause = f"{error.cmd[0]} could not program the board: is it plugged in?"
        except NotImplementedError:
            cause = "amaranth-boards knows no programmer for this board"
        else:
            return
        raise SeacError(f"{cause}\nThe bitstream is {self.bitstream}")


def synthesize(
    board: "str | Board",
    folder: Path | str,
    program: Image | None = None,
    *,
    clock_mhz: int | None = None,
    flat_out: bool = False,
    bare: bool = False,
    progress: Callable[[str], None] = lambda _tool: None,
) -> Build:
    """Build a bitstream that runs `program`, by default Kirsch's game. `folder` gets it, with
    Yosys's netlist and the tools' logs. `bare` leaves out the host link and the button.
    `progress` is told of each tool as it starts."""
    board = find_board(board) if isinstance(board, str) else board
    files, clock_mhz = plan_build(board, program, clock_mhz, flat_out, bare)
    yosys, nextpnr, packer = json.loads(files[f"build_{TOP}.json"])["commands"]
    tools = versions(command[0] for command in (yosys, nextpnr, packer))
    folder = _make_folder(Path(folder))
    bitstream = folder / _BITSTREAMS[packer[0]]
    check_output(bitstream)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for file, text in files.items():
            (scratch / file).write_text(text, "utf-8")
        for command in (yosys, nextpnr, packer):
            progress(command[0])
            _run_step(command, scratch)
        build = Build(board, bitstream, clock_mhz, _read_usage(scratch), tools)
        for file, copy in _LOGS.items():
            _copy(scratch / file, folder / copy)
        _check_clock(build)
        for product in (scratch / NETLIST, *scratch.glob("*.svf")):  # some programmers want SVF
            _copy(product, folder / product.name)
        _copy(scratch / bitstream.name, bitstream)
    return build


def find_board(name: str) -> "Board":
    require_extra("fpga", "amaranth_boards")
    from seac.hdl.boards.catalogue import BOARDS

    if (board := BOARDS.get(name.strip().lower())) is None:
        raise SeacError(f"there is no board {name!r}: choose from {', '.join(BOARDS)}")
    return board


def plan_build(
    board: "Board",
    program: Image | None = None,
    clock_mhz: int | None = None,
    flat_out: bool = False,
    bare: bool = False,
) -> tuple[Mapping[str, str], int]:
    """The tools' input files, by name, and the clock."""
    from seac.hdl.boards.bare import Bare
    from seac.hdl.boards.system import System
    from seac.hdl.boards.top import Top, choose_clock, request_pins

    platform = board.platform()
    try:
        clock_mhz = choose_clock(board, platform, clock_mhz)
        pins = request_pins(board, platform, bare)
    except ValueError as error:
        raise SeacError(f"cannot build for this board: {error}") from error
    if program is None:
        from seac.tools.game import build_game

        program = build_game().image()
    system = (Bare if bare else System)(program.memory(), program.start, clock_mhz, flat_out)
    plan = platform.prepare(
        Top(board, system, pins),
        TOP,
        script_after_read=f"{MARK_REGISTERS}; {TRUST_MEMORIES}",
        **FAMILY_OPTIONS[platform.toolchain],
        nextpnr_opts=f"--timing-allow-fail --write {_ROUTED} "
        f"--report {_TIMING} --detailed-timing-report",
    )
    return plan.files, clock_mhz


def _run_step(command: Sequence[str], scratch: Path) -> None:
    try:
        run_tool(command, scratch)
    except SeacError as error:
        if lacking := re.search(r"no BELs remaining .* '(\w+)'", str(error)):
            raise SeacError(
                f"the design does not fit this board, which has too few {lacking[1]} cells. "
                "The machine alone, from --bare, is the smallest build"
            ) from error
        raise


def _read_usage(scratch: Path) -> dict[str, Usage]:
    def read(name: str) -> Any:
        return json.loads((scratch / name).read_bytes())

    (routed,) = read(_ROUTED)["modules"].values()
    return usage_by_unit(read(NETLIST)["modules"][TOP], routed, read(_TIMING))


def _check_clock(build: Build) -> None:
    if build.total.fmax_mhz < build.clock_mhz:
        slowest = min(build.units, key=lambda unit: build.units[unit].fmax_mhz)
        raise SeacError(
            f"the design misses its clock of {build.clock_mhz} MHz: it reaches "
            f"{build.total.fmax_mhz:g} MHz, held back by the unit {slowest}. No bitstream was "
            f"written. Choose a lower --clock, or see {build.bitstream.parent / 'nextpnr.log'}"
        )


def _make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SeacError(f"{folder}: cannot make this folder: {error.strerror}") from error
    return folder.resolve()


def _copy(source: Path, target: Path) -> None:
    with whole_binary_file(target) as file:
        file.write(source.read_bytes())


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """A programmer's chatter must not get among our JSON."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)
