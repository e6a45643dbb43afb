"""From a design's files to a placed and routed one. No build is made twice."""

import io
import json
import re
import tempfile
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seac.sim.errors import SeacError
from seac.sim.netlist.cache import cached
from seac.tools.fpga.usage import LOGIC_CELLS, RAM_BLOCKS, Usage, usage_by_unit
from seac.tools.fpga.yowasp import run_tool, versions

TOP = "seac"
NETLIST = f"{TOP}.json"
YOSYS_LOG, NEXTPNR_LOG = f"{TOP}.rpt", f"{TOP}.tim"
ROUTED, TIMING = "routed.json", "timing.json"
SVF = f"{TOP}.svf"  # some programmers want this in place of the bitstream
_BITSTREAMS = {"icepack": f"{TOP}.bin", "ecppack": f"{TOP}.bit"}
_PLAIN_NAMES = dict.fromkeys(LOGIC_CELLS, "logic cells") | dict.fromkeys(RAM_BLOCKS, "block RAMs")


class DoesNotFit(SeacError):
    def __init__(self, shortage: str, logic_cells: int, ram_blocks: int) -> None:
        super().__init__(
            f"the design does not fit this board: it needs {shortage}. "
            "A bare build, of the machine alone, is the smallest"
        )
        self.shortage, self.logic_cells, self.ram_blocks = shortage, logic_cells, ram_blocks


@dataclass(frozen=True)
class BuildInputs:
    """What the tools are given."""

    files: Mapping[str, str]
    clock_mhz: int

    @property
    def commands(self) -> list[list[str]]:
        """Yosys's, nextpnr's and the packer's."""
        return list(json.loads(self.files[f"build_{TOP}.json"])["commands"])

    @property
    def tools(self) -> dict[str, str]:
        return versions(command[0] for command in self.commands)

    @property
    def bitstream(self) -> str:
        return _BITSTREAMS[self.commands[-1][0]]


def implement(design: BuildInputs) -> dict[str, bytes]:
    """The files that the tools make, by name. Raises `DoesNotFit`."""
    key = json.dumps([design.files, design.tools], sort_keys=True).encode()
    with zipfile.ZipFile(io.BytesIO(cached("fpga", key, lambda: _run_tools(design)))) as archive:
        products = {name: archive.read(name) for name in archive.namelist()}
    if too_big := _too_big(products[NEXTPNR_LOG]):
        raise too_big
    return products


def usage_of(products: Mapping[str, bytes]) -> dict[str, Usage]:
    def read(name: str) -> Any:
        return json.loads(products[name])

    (routed,) = read(ROUTED)["modules"].values()
    return usage_by_unit(read(NETLIST)["modules"][TOP], routed, read(TIMING))


def _run_tools(design: BuildInputs) -> bytes:
    """Returns their products as a zip archive. Not fitting is a result, and so is kept too."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for file, text in design.files.items():
            (scratch / file).write_text(text, "utf-8")
        try:
            for command in design.commands:
                run_tool(command, scratch)
        except SeacError:
            log = scratch / NEXTPNR_LOG
            if not (log.exists() and _too_big(log.read_bytes())):
                raise
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in (YOSYS_LOG, NEXTPNR_LOG, NETLIST, ROUTED, TIMING, SVF, design.bitstream):
                if (scratch / file).exists():
                    archive.write(scratch / file, file)
        return packed.getvalue()


def _too_big(log: bytes) -> DoesNotFit | None:
    """From the table in nextpnr's log, of the cells used and the cells that the chip has."""
    rows = re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", log.decode(errors="replace"))
    table = {_PLAIN_NAMES.get(kind, kind): (int(used), int(most)) for kind, used, most in rows}
    lacking = [
        f"{used:,} {kind} of {most:,}" for kind, (used, most) in table.items() if used > most
    ]
    if not lacking:
        return None
    return DoesNotFit(" and ".join(lacking), table["logic cells"][0], table["block RAMs"][0])
