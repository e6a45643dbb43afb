"""The machine, its pace and its lamps: the least that runs on a board."""

from collections.abc import Mapping, Sequence

from amaranth import EnableInserter, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from seac.hdl.computer import Computer
from seac.hdl.isa import PULSES_PER_SECOND, SEAC, Model

LAMPS = ("running", "halted", "overflow")


class Bare(wiring.Component):
    """Runs `memory` from `start` at power-up: a pulse a microsecond, or with `flat_out` a pulse a
    clock. Nothing moves while `settling`. That stands in for a reset, which would cost a cell for
    each register that already has one."""

    def __init__(
        self,
        memory: Sequence[int],
        start: int,
        clock_mhz: int,
        flat_out: bool = False,
        *,
        model: Model = SEAC,
        more_pins: Mapping[str, wiring.Member] | None = None,
    ) -> None:
        super().__init__({"settling": In(1), **dict.fromkeys(LAMPS, Out(1)), **(more_pins or {})})
        self.computer = Computer(memory, start, model=model)
        self.clock_mhz = clock_mhz
        self._flat_out = flat_out
        self._pulse = Signal()  # the clock enable

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.computer = EnableInserter(self._pulse)(self.computer)
        m.d.comb += self.computer.printer.ready.eq(1)
        self._pace(m, hurry=self._flat_out)
        self._light_lamps(m, lit=True)
        return m

    def _pace(self, m: Module, hurry: Value | bool) -> None:
        clocks_per_pulse = self.clock_mhz * 1_000_000 // PULSES_PER_SECOND
        divider = Signal(range(clocks_per_pulse))
        due = divider == clocks_per_pulse - 1
        m.d.sync += [
            divider.eq(Mux(due | self.settling, 0, divider + 1)),
            self._pulse.eq((due | hurry) & ~self.settling),
        ]

    def _light_lamps(self, m: Module, lit: Value | bool) -> None:
        computer = self.computer
        m.d.sync += [
            self.running.eq(~computer.panel.halted & lit),
            self.halted.eq(computer.panel.halted & lit),
            self.overflow.eq(computer.overflow),
        ]
