"""Runs a machine at full speed outside a window, and samples it inside."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from seac.hdl.isa import MINOR_CYCLE
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.errors import SeacError
from seac.sim.machine import NO_LIMIT, Machine, Stop
from seac.sim.observer import Needs, Observer, Slice
from seac.tools.common.files import check_output, whole_binary_file
from seac.tools.waveform.layout import SUFFIX, write_layout
from seac.tools.waveform.signals import Trace, choose_traces
from seac.tools.waveform.trigger import Scout
from seac.tools.waveform.vcd_file import VcdFile
from seac.tools.waveform.window import Window

if TYPE_CHECKING:
    from seac.tools.asm import Assembly

MEGABYTE = 1_000_000
DEFAULT_MEGABYTES = 100  # for a window without an end
_SAMPLED_STRETCH = MINOR_CYCLE << 10


class Waveform(Observer):
    """A waveform being written. `record_waveform` makes one."""

    def __init__(
        self,
        file: BinaryIO,
        window: Window,
        patterns: Sequence[str],
        assembly: "Assembly | None",
        max_bytes: int,
        runner: Callable[..., Stop],
    ) -> None:
        self.max_bytes = max_bytes
        self.layout: Path | None = None  # the .gtkw file, once it is written
        self._file = file
        self._window = window
        self._patterns = patterns
        self._names = assembly.names if assembly else {}
        self._runner = runner
        trigger = window.trigger(assembly)
        self._scout = trigger and Scout(trigger)
        self._machine: HdlMachine | None = None
        self._traces: list[Trace] = []
        self._vcd: VcdFile | None = None
        self._last_order = NO_LIMIT

    @property
    def cycles(self) -> range:
        """The pulses in the file."""
        return range(self._vcd.first, self._vcd.written_to) if self._vcd else range(0)

    @property
    def capped(self) -> bool:
        """Whether the limit on its size ended it."""
        return bool(self._vcd and self._vcd.full)

    def run(self, machine: Machine, **options: Any) -> Stop:
        """`machine.run`, with this observing."""
        with machine.observed_by(self):
            return self._runner(machine, **options)

    def before_slice(self, machine: Machine) -> Needs:
        orders, cycles, vcd = self._next_stretch(self._attach(machine))
        self._slice_start = machine.cycles
        return Needs(orders, cycles, signals=vcd.sources if vcd else ())

    def after_slice(self, machine: Machine, done: Slice) -> None:
        if self._vcd and done.samples is not None:
            self._vcd.add(
                self._slice_start,
                np.stack(
                    [done.samples[path].astype(np.uint64) for path in self._vcd.sources], axis=1
                ),
            )

    def _attach(self, machine: Machine) -> HdlMachine:
        if not isinstance(machine, HdlMachine):
            raise SeacError(
                "a waveform needs --engine rtl or amaranth: fast works a word at a time and has "
                "no pulses or wires to show, and a board does not send its own"
            )
        if self._machine is None:
            self._traces = choose_traces(self._patterns, machine.signals, self._names)
            self._machine = machine
        elif machine is not self._machine:
            raise SeacError("a waveform shows one run of one machine")
        return machine

    def _next_stretch(self, machine: HdlMachine) -> tuple[int, int, VcdFile | None]:
        """The limits of orders and cycles to run to, and the file if the stretch is sampled.

        Sampling takes in whole minor cycles, so that whole words can be shown.
        """
        if self._vcd is None:
            first = max(self._window.from_cycle or 0, machine.cycles)
            if machine.cycles < first - first % MINOR_CYCLE:
                return NO_LIMIT, first - first % MINOR_CYCLE, None
            if self._scout and (orders := self._scout.orders_before(machine)) > machine.orders:
                return orders, NO_LIMIT, None
            self._vcd = self._open(machine, first)
        vcd = self._vcd
        if vcd.full or machine.orders >= self._last_order or vcd.written_to >= vcd.end:
            return NO_LIMIT, NO_LIMIT, None
        # Short stretches, so that sampling ends soon after the file is full.
        end = min(vcd.end, machine.cycles + _SAMPLED_STRETCH)
        return self._last_order, end + -end % MINOR_CYCLE, vcd

    def _open(self, machine: HdlMachine, first: int) -> VcdFile:
        window = self._window
        self._last_order = machine.orders + (window.for_orders or NO_LIMIT)
        end = min(window.to_cycle or NO_LIMIT, first + (window.for_cycles or NO_LIMIT))
        return VcdFile(self._file, self._traces, machine.signals, first, end, self.max_bytes)

    def _finish(self, path: Path, keep: Callable[[], None]) -> None:
        machine = self._machine
        if machine is None:
            return
        vcd = self._vcd or self._open(machine, max(self._window.from_cycle or 0, machine.cycles))
        vcd.finish()
        keep()
        if path.is_file():
            self.layout = write_layout(path, self._traces, machine.signals, self.cycles)


@contextmanager
def record_waveform(
    path: Path | str,
    window: Window | None = None,
    *,
    signals: Sequence[str] = (),
    assembly: "Assembly | None" = None,
    megabytes: float | None = None,
    runner: Callable[..., Stop] = Machine.run,
) -> Iterator[Waveform]:
    """Write what its `run` sees to a VCD file, with a GTKWave layout beside it.

    `signals` are patterns, and `assembly` gives the labels. `runner` stands for `Machine.run`.
    However the block ends, the pulses seen so far make a whole file.
    """
    path, window = Path(path), window or Window()
    check_output(path)
    if path.suffix.lower() == SUFFIX:
        raise SeacError(f"{path}: that name is for the layout; end the waveform's in .vcd")
    if megabytes is not None and not 0 < megabytes < NO_LIMIT / MEGABYTE:
        raise SeacError(f"--vcd-limit must be a number of megabytes above 0, not {megabytes}")
    unlimited = window.has_end and megabytes is None
    max_bytes = NO_LIMIT if unlimited else int((megabytes or DEFAULT_MEGABYTES) * MEGABYTE)
    patterns = [signals] if isinstance(signals, str) else signals
    with ExitStack() as draft:
        file = draft.enter_context(whole_binary_file(path))
        waveform = Waveform(file, window, patterns, assembly, max_bytes, runner)
        try:
            yield waveform
            if waveform._machine is None:
                raise SeacError(f"{path}: nothing was recorded: run the machine with waveform.run")
        finally:
            waveform._finish(path, keep=draft.close)
