"""Fits the system to a board's clock and pins."""

from collections.abc import Mapping
from typing import Any

from amaranth import (
    ClockDomain,
    ClockSignal,
    DomainRenamer,
    Elaboratable,
    Module,
    Mux,
    ResetSignal,
    Signal,
)
from amaranth.build import ResourceError
from amaranth.lib import io
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In

from seac.hdl.boards.bare import LAMPS, Bare
from seac.hdl.boards.catalogue import Board
from seac.hdl.boards.pll import Pll
from seac.hdl.boards.protocol import BAUD
from seac.hdl.boards.uart import MIN_CLOCKS_PER_BIT

# An iCE40's block RAM reads as zero for about 3 µs after configuration, whatever its PLL says.
SETTLING_MICROSECONDS = 15


class Top(Elaboratable):
    def __init__(self, board: Board, system: Bare, pins: Mapping[str, Any]) -> None:
        self._pins = pins
        self._board = board
        self._system = system

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        board, system = self._board, self._system
        m.domains.unreset = unreset = ClockDomain(reset_less=True)
        m.submodules.system = DomainRenamer(unreset.name)(system)
        m.d.comb += [
            unreset.clk.eq(ClockSignal()),
            system.settling.eq(ResetSignal(allow_reset_less=True)),
        ]
        if board.pll and system.clock_mhz != oscillator_mhz(platform):
            self._multiply_clock(m, platform, board.pll)

        for resource, number, name in board.held_high:
            pin = getattr(platform.request(resource, number, dir="-"), name)
            m.submodules += (buffer := io.Buffer("o", pin))
            m.d.comb += buffer.o.eq(1)
        for name, pin in self._pins.items():
            is_input = system.signature.members[name].flow == In
            m.submodules += (buffer := io.Buffer("i" if is_input else "o", pin))
            signal = getattr(system, name)
            m.d.comb += signal.eq(buffer.i) if is_input else buffer.o.eq(signal)
        return m

    def _multiply_clock(self, m: Module, platform: Any, pll: Pll) -> None:
        """The design waits for the PLL to lock, and then for the block RAM. Amaranth sees to
        the second only when it makes the clock itself."""
        m.domains.sync = sync = ClockDomain()
        locked, steady = Signal(), Signal()
        pin = platform.request(platform.default_clk, dir="-")
        m.submodules.pll = pll.build(
            pin, oscillator_mhz(platform), self._system.clock_mhz, sync.clk, locked
        )
        m.submodules.locked = FFSynchronizer(locked, steady)
        # The top bit of the count ends the wait, so that no comparison is needed.
        clocks = SETTLING_MICROSECONDS * self._system.clock_mhz
        waited, settling = Signal(clocks.bit_length() + 1), Signal(init=1)
        m.d.unreset += [waited.eq(Mux(steady, waited + ~waited[-1], 0)), settling.eq(~waited[-1])]
        m.d.comb += sync.rst.eq(settling)


def request_pins(board: Board, platform: Any, bare: bool) -> dict[str, Any]:
    """The board's pins, by the names of the design's ports. Raises ValueError if it lacks one."""
    try:
        platform.add_resources(board.more_resources)
        wanted = dict(zip(LAMPS, board.lamps, strict=False))
        if board.button and not bare:
            wanted["button"] = board.button
        pins = {name: platform.request(*pin, dir="-") for name, pin in wanted.items()}
        if not bare:
            uart = platform.request("uart", 0, dir="-")
            pins |= {"rx": uart.rx, "tx": uart.tx}
    except ResourceError as error:
        raise ValueError(str(error)) from error
    return pins


def oscillator_mhz(platform: Any) -> int:
    mhz: float = platform.default_clk_frequency / 1e6
    if abs(mhz - round(mhz)) > 1e-6 or mhz * 1e6 < BAUD * MIN_CLOCKS_PER_BIT:
        raise ValueError(f"its oscillator, at {mhz:g} MHz, is too slow or not of whole megahertz")
    return round(mhz)


def clock_choices(board: Board, platform: Any) -> set[int]:
    """In MHz. Raises ValueError if the design cannot go on this board."""
    if platform.toolchain not in ("IceStorm", "Trellis") or platform.family == "machxo2":
        raise ValueError("its FPGA is neither an iCE40 nor an ECP5")
    own = oscillator_mhz(platform)
    return {own, *(board.pll.choices(own) if board.pll else ())}


def choose_clock(board: Board, platform: Any, mhz: int | None) -> int:
    """`mhz`, or else the board's usual clock. Raises ValueError if the design cannot have it."""
    choices = clock_choices(board, platform)
    wanted = (board.clock_mhz or oscillator_mhz(platform)) if mhz is None else mhz
    if wanted not in choices:
        nearest = sorted(sorted(choices, key=lambda choice: abs(choice - wanted))[:4])
        raise ValueError(
            f"it cannot make a clock of {wanted} MHz; the nearest are {str(nearest)[1:-1]}"
        )
    return wanted
