"""From a program and a board's name to a bitstream."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from seac.hdl.isa import SEAC, Model
from seac.sim.errors import SeacError, require_extra
from seac.sim.image import Image
from seac.tools.common.files import check_output, whole_binary_file
from seac.tools.fpga import flow
from seac.tools.fpga.programmer import program_board
from seac.tools.fpga.recipes import FAMILY_OPTIONS, PLACER_OPTIONS, TRUST_MEMORIES
from seac.tools.fpga.usage import MACHINE_UNITS, MARK_REGISTERS, Usage

if TYPE_CHECKING:
    from seac.hdl.boards.catalogue import Board

_LOGS = {flow.YOSYS_LOG: "yosys.log", flow.NEXTPNR_LOG: "nextpnr.log"}
_MARGIN = 0.9  # the highest clock moves by several percent from one placing to the next


@dataclass(frozen=True)
class Build:
    board: "Board"
    bitstream: Path
    clock_mhz: int
    units: Mapping[str, Usage]
    tools: Mapping[str, str]  # the packages that built it, and their releases
    model: Model = SEAC

    @property
    def total(self) -> Usage:
        return Usage.sum(self.units.values())

    @property
    def machine(self) -> Usage:
        """The share of the machine's own units."""
        return Usage.sum(self.units[name] for name in MACHINE_UNITS)

    def flash(self) -> None:
        """Hand the bitstream to the board's programmer."""
        program_board(self.board, self.bitstream)


def synthesize(
    board: "str | Board",
    folder: Path | str,
    program: Image | None = None,
    *,
    clock_mhz: int | None = None,
    flat_out: bool = False,
    bare: bool = False,
    model: Model | str | None = None,
) -> Build:
    """Build a bitstream that runs `program`, by default Kirsch's game. `folder` gets it, with
    Yosys's netlist and the tools' logs. `bare` leaves out the serial line and the button.

    Without `clock_mhz`, a design that misses the board's usual clock is built for a lower one.
    """
    board, model = find_board(board), Model.cast(model)
    design = plan_build(board, program, clock_mhz, flat_out, bare, model)
    tools = design.tools
    folder = _make_folder(Path(folder))
    check_output(bitstream := folder / design.bitstream)
    products = flow.implement(design)
    build = Build(board, bitstream, design.clock_mhz, flow.usage_of(products), tools, model)
    if clock_mhz is None and (lower := _lower_clock(build)):
        return synthesize(
            board, folder, program, clock_mhz=lower, flat_out=flat_out, bare=bare, model=model
        )
    for name, copy in _LOGS.items():
        _write(folder / copy, products[name])
    _check_clock(build)
    for name in (flow.NETLIST, flow.SVF, design.bitstream):
        if name in products:
            _write(folder / name, products[name])
    return build


def find_board(board: "str | Board") -> "Board":
    if not isinstance(board, str):
        return board
    require_extra("fpga", "amaranth_boards")
    from seac.hdl.boards.catalogue import BOARDS

    if (found := BOARDS.get(board.strip().lower())) is None:
        raise SeacError(f"there is no board {board!r}: choose from {', '.join(BOARDS)}")
    return found


def plan_build(
    board: "Board",
    program: Image | None = None,
    clock_mhz: int | None = None,
    flat_out: bool = False,
    bare: bool = False,
    model: Model = SEAC,
) -> flow.BuildInputs:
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
        from seac.tools.fpga.games import board_game

        program = board_game(model=model)
    basics = program.memory(), program.start, clock_mhz, flat_out
    if bare:
        system = Bare(*basics, model=model)
    else:
        system = System(*basics, model=model, text_units=program.text_units)
    plan = platform.prepare(
        Top(board, system, pins),
        flow.TOP,
        emit_src=False,  # line numbers and paths would change the result, and miss the cache
        script_after_read=f"{MARK_REGISTERS}; {TRUST_MEMORIES}",
        **FAMILY_OPTIONS[platform.toolchain],
        nextpnr_opts=f"--timing-allow-fail --write {flow.ROUTED} "
        f"--report {flow.TIMING} --detailed-timing-report {PLACER_OPTIONS[platform.toolchain]}",
    )
    return flow.BuildInputs(plan.files, clock_mhz)


def _lower_clock(build: Build) -> int | None:
    """If the build misses its clock, one that the board can make and the design should meet."""
    from seac.hdl.boards.top import clock_choices

    if build.total.fmax_mhz >= build.clock_mhz:
        return None
    choices = clock_choices(build.board, build.board.platform())
    return max((mhz for mhz in choices if mhz <= build.total.fmax_mhz * _MARGIN), default=None)


def _check_clock(build: Build) -> None:
    if (reached := build.total.fmax_mhz) >= build.clock_mhz:
        return
    slowest = min(build.units, key=lambda unit: build.units[unit].fmax_mhz)
    advice = f"Try a clock of {lower} MHz, or see" if (lower := _lower_clock(build)) else "See"
    raise SeacError(
        f"the design misses its clock of {build.clock_mhz} MHz: it reaches {reached:g} MHz, held "
        f"back by the unit {slowest}. No bitstream was written. "
        f"{advice} {build.bitstream.parent / _LOGS[flow.NEXTPNR_LOG]}"
    )


def _make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SeacError(f"{folder}: cannot make this folder: {error.strerror}") from error
    return folder.resolve()


def _write(path: Path, content: bytes) -> None:
    with whole_binary_file(path) as file:
        file.write(content)
