"""Shares out a routed design's cells and delays among its units.

Synthesis merges the units' logic, so only registers and RAMs have an owner. Every other cell is
counted with the nearest of those that it feeds.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass
from typing import Any

Json = Mapping[str, Any]

MACHINE_UNITS = ("timing", "mercury", "williams", "arithmetic", "inout", "control", "console")
BOARD_UNITS = ("link", "teletype", "responder", "meter", "restart")
GLUE = "glue"
LOGIC_CELLS = ("ICESTORM_LC", "TRELLIS_COMB")
RAM_BLOCKS = ("ICESTORM_RAM", "DP16KD")

# For Yosys, before it flattens the design and forgets whose each register is.
MARK_REGISTERS = "; ".join(
    f'setattr -set unit "{unit}" *.{unit}*/t:$dff' for unit in MACHINE_UNITS + BOARD_UNITS
)


@dataclass(frozen=True)
class Usage:
    logic_cells: int
    ram_blocks: int
    fmax_mhz: float  # for a unit, from the slowest path that ends in it

    @classmethod
    def sum(cls, parts: Iterable["Usage"]) -> "Usage":
        cells, blocks, clocks = zip(*map(astuple, parts), strict=True)
        return cls(sum(cells), sum(blocks), min(clocks))


def usage_by_unit(netlist: Json, routed: Json, timing: Json) -> dict[str, Usage]:
    """From Yosys's top module, nextpnr's, and nextpnr's detailed report."""
    owners = _owners(netlist, routed)
    cells = Counter((owners[name], cell["type"]) for name, cell in routed["cells"].items())
    arrivals: dict[str, float] = {}
    for net in timing["detailed_net_timings"]:
        for end in net["endpoints"]:
            if net["event"] == end["event"] != "<async>":
                unit = owners[end["cell"]]
                arrivals[unit] = max(arrivals.get(unit, 0), *end["delay"])
    # nextpnr gives arrivals without the set-up time, so each unit gets that of the slowest.
    (clock,) = timing["fmax"].values()
    set_up = 1000 / clock["achieved"] - max(arrivals.values())
    return {
        unit: Usage(
            sum(cells[unit, kind] for kind in LOGIC_CELLS),
            sum(cells[unit, kind] for kind in RAM_BLOCKS),
            round(1000 / (arrivals[unit] + set_up), 2),
        )
        for unit in (*MACHINE_UNITS, *BOARD_UNITS, GLUE)
        if unit in arrivals
    }


def _owners(netlist: Json, routed: Json) -> dict[str, str]:
    """The unit of each routed cell."""
    unit_of_bit = {
        cell["connections"]["Q"][0]: cell["attributes"].get("unit", GLUE)
        for cell in netlist["cells"].values()
        if "Q" in cell["connections"]
    }
    unit_of_name = {name: unit_of_bit[bit] for name, bit in _nets(netlist) if bit in unit_of_bit}
    cells = routed["cells"]
    drivers = {bit: name for name, cell in cells.items() for bit in _bits(cell, "output")}
    owners = {
        drivers[bit]: unit_of_name[name]
        for name, bit in _nets(routed)
        if name in unit_of_name and bit in drivers
    }
    owners |= {name: _unit_in(name) for name, cell in cells.items() if cell["type"] in RAM_BLOCKS}
    frontier = deque(owners)
    while frontier:
        name = frontier.popleft()
        for bit in _bits(cells[name], "input"):
            if bit in drivers and drivers[bit] not in owners:
                owners[drivers[bit]] = owners[name]
                frontier.append(drivers[bit])
    return dict.fromkeys(cells, GLUE) | owners


def _unit_in(path: str) -> str:
    return next(
        (part for part in path.split(".")[:-1] if part in MACHINE_UNITS + BOARD_UNITS), GLUE
    )


def _nets(module: Json) -> Iterator[tuple[str, int]]:
    """Each one-bit net under each of its names, as nextpnr spells them."""
    for name, net in module["netnames"].items():
        for index, bit in enumerate(net["bits"]):
            yield f"{name}[{index}]", bit
            if len(net["bits"]) == 1:
                yield name, bit


def _bits(cell: Json, direction: str) -> Iterator[int]:
    for port, bits in cell["connections"].items():
        if cell["port_directions"][port] == direction:
            yield from bits
