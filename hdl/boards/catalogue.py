"""The boards that `seac synth` knows. docs/fpga.md shows how to add one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from amaranth_boards import icebreaker, ulx3s

from seac.hdl.boards.pll import Ecp5Pll, Ice40PadPll, Pll

Pin = tuple[str, int]  # a resource's name and number in amaranth-boards


@dataclass(frozen=True)
class Board:
    platform: type[Any]  # from amaranth-boards, with an iCE40 or an ECP5
    clock_mhz: int | None = None  # by default, its oscillator's
    pll: Pll | None = None  # for any other clock
    lamps: Sequence[Pin] = (("led", 0), ("led", 1), ("led", 2))  # running, halted, overflow
    button: Pin | None = ("button", 0)
    more_resources: Sequence[Any] = ()
    held_high: Sequence[tuple[str, int, str]] = ()  # a resource, and one of its signals
    programmer: str | None = None  # the program that the platform calls
    labels: Mapping[Pin, str] = field(default_factory=dict)  # how a user finds a lamp or button

    def label(self, pin: Pin) -> str:
        return self.labels.get(pin, f"{pin[0].replace('led', 'LED')} {pin[1]}")


_ULX3S = Board(
    ulx3s.ULX3S_25F_Platform,
    clock_mhz=100,
    pll=Ecp5Pll(),
    # If this stays low for a few seconds, some boards' ESP32 loads a bitstream of its own.
    held_high=[("esp32", 0, "gpio0")],
    programmer="openFPGALoader",
    labels={("button", 0): "the first fire button"},
)

BOARDS = {
    "icebreaker": Board(
        icebreaker.ICEBreakerPlatform,
        clock_mhz=24,
        pll=Ice40PadPll(),
        lamps=(("led_g", 0), ("led_r", 0), ("led_r", 1)),
        more_resources=icebreaker.ICEBreakerPlatform.break_off_pmod,
        programmer="iceprog",
        labels={
            ("led_g", 0): "the green LED",
            ("led_r", 0): "the red LED",
            ("led_r", 1): "the red LED of the break-off Pmod",
            ("button", 0): "the user button",
        },
    ),
    "ulx3s": _ULX3S,
    "ulx3s-12f": replace(_ULX3S, platform=ulx3s.ULX3S_12F_Platform),
    "ulx3s-45f": replace(_ULX3S, platform=ulx3s.ULX3S_45F_Platform),
    "ulx3s-85f": replace(_ULX3S, platform=ulx3s.ULX3S_85F_Platform),
}
