"""What the machine is doing in the present pulse, in the terms that the drawing uses."""

from functools import cached_property

import numpy as np

from seac.hdl.isa import MINOR_CYCLE, WILLIAMS_BASE, Op, Work
from seac.hdl.steps import READ_STEPS, WRITE_STEPS, Step
from seac.tools.debug import Debugger
from seac.tools.debug.frame import Frame

_PAPER_LINES = 3


class Moment:
    def __init__(self, debugger: Debugger) -> None:
        self.frame = frame = Frame.of(debugger, paper_lines=_PAPER_LINES)
        self.view, self.state, self.order = frame.view, frame.state, frame.order
        self.pulses = frame.pulses
        self._registers = frame.registers or {}
        self.step = Step[str(self._registers["step"])]  # that is under way, or waited for

    def register(self, name: str) -> int:
        return int(self._registers[name])

    @property
    def between_orders(self) -> bool:
        return self.state.registers is None and self.state.reading is None

    @property
    def work(self) -> Work | None:
        """The kind of the present order, unless it is illegal."""
        return Op(self.order.op).work if self.order.legal else None

    @cached_property
    def address(self) -> int | None:
        """That of the word in use. The control's own register moves on before the pulses end."""
        address, pulse = self.frame.address_in_use, self.frame.pulse
        if address is not None and 0 < pulse <= len(self.pulses):
            return int(self.pulses["address"][-pulse])
        return address

    @property
    def in_mercury(self) -> bool:
        return self.address is not None and self.address < WILLIAMS_BASE

    @property
    def in_williams(self) -> bool:
        return self.address is not None and self.address >= WILLIAMS_BASE

    @property
    def mercury_address(self) -> int:
        """The one that matters most: in use, or else soon to be, or else the present order's."""
        order = self.order
        addresses = (self.address, *order.stores, *order.reads, self.state.next, *order.exits)
        return next((at for at in addresses if at is not None and at < WILLIAMS_BASE), 0)

    @cached_property
    def wait(self) -> int:
        """The pulses until the word in use begins to leave its delay line."""
        if self.address is None or not self.in_mercury:
            return 0
        return max(self.distance(self.address), 0)

    def distance(self, address: int) -> int:
        """How far a mercury word's first bit has to go. While the word is leaving, 0 or less."""
        words = self.state.model.words_per_line
        return (address - self.frame.minor_cycle) % words * MINOR_CYCLE - self.frame.pulse

    @property
    def memory_use(self) -> str | None:
        if self.wait:
            return "wait"
        return "read" if self.step in READ_STEPS else "write" if self.step in WRITE_STEPS else None

    def bus_use(self, reading: tuple[Step, ...], writing: tuple[Step, ...] = ()) -> str | None:
        """That of a unit which takes a word from the bus in some steps, and gives one in others."""
        return self.memory_use if self.step in reading + writing else None

    def trace(self, wire: str, during: str | None = None) -> str:
        """The last minor cycle's worth of a wire, by pulse. It is blank where `during` is low."""
        marks = self.pulses[wire].astype(np.uint8) + ord("0")
        if during:
            marks[self.pulses[during] == 0] = ord(" ")
        latest = marks.tobytes().decode().rjust(MINOR_CYCLE)
        older = MINOR_CYCLE - self.frame.pulse
        return latest[older:] + latest[:older]

    def full_place(self, address: int) -> str:
        name = self.view.names.get(address)
        return f"address {address}" + (f" ({name})" if name else "")

    def place(self, address: int) -> str:
        """An address as the commentary names it."""
        name = self.view.short_name(address)
        return f"word {name}" if name == str(address) else name
