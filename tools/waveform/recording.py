"""An observer that lets a machine run at full speed outside a window, and samples it inside."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from seac.hdl.isa import MINOR_CYCLE
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.errors import SeacError
from seac.sim.machine import NO_LIMIT, Machine, Stop
from seac.sim.netlist.probes import Samples
from seac.sim.observer import Needs, Observer, Slice
from seac.tools.common.files import check_output, whole_binary_file
from seac.tools.waveform.dump import Dump
from seac.tools.waveform.layout import SUFFIX, write_layout
from seac.tools.waveform.opening import Opening, opening_of
from seac.tools.waveform.signals import Trace, all_traces, choose_traces
from seac.tools.waveform.vcd_file import VcdFile
from seac.tools.waveform.wave_file import WaveFile
from seac.tools.waveform.window import Window

if TYPE_CHECKING:
    from seac.tools.asm import Assembly

MEGABYTE = 1_000_000
DEFAULT_MEGABYTES = 100  # for a window without an end
_ORDER_DONE = "order_done"
# A viewer would take a file of such a name for a format that we do not write.
_OTHER_FORMATS = (".lxt", ".lxt2", ".lx2", ".vzt", ".ghw", ".fsdb", ".wlf", ".vpd", ".evcd")
_OTHER_COMPRESSION = (".bz2", ".xz", ".zst", ".lz4", ".zip", ".7z")

Piece = tuple[int, Samples]  # whole minor cycles or part of one, with its first cycle


class Waveform(Observer):
    """A waveform being written. `record_waveform` makes one."""

    def __init__(
        self,
        file: WaveFile,
        window: Window,
        patterns: Sequence[str],
        assembly: "Assembly | None",
        strict: bool,
    ) -> None:
        self.max_bytes = file.max_bytes
        self.cycles = range(0)  # the pulses in the file
        self.layout: Path | None = None  # the .gtkw file, once it is written
        self._file, self._window = file, window
        self._patterns, self._assembly, self._strict = patterns, assembly, strict
        self._machine: HdlMachine | None = None
        self._traces: list[Trace] = []
        self._sources: Sequence[str] = ()
        self._opening = Opening(0)
        self._dump: Dump | None = None
        self._minor_cycles = _MinorCycles()
        self._history: deque[Piece] = deque()
        self._has_run = False
        self._sampling_from: int | None = None  # in this slice
        self._end = window.to_cycle or NO_LIMIT
        self._orders_left = window.for_orders

    @property
    def capped(self) -> bool:
        """Whether the limit on its size ended it."""
        return self._file.full

    def run(self, machine: Machine, **options: Any) -> Stop:
        """`machine.run`, with this observing. It may be called again, and suits `play(run=)`."""
        self.attach(machine)
        with machine.observed_by(self):
            return machine.run(**options)

    def attach(self, machine: Machine) -> None:
        """Check the signals and the window against the machine now, and not when it first runs."""
        if machine is self._machine:
            return
        if self._machine:
            raise SeacError("a waveform shows one run of one machine")
        if not isinstance(machine, HdlMachine):
            raise SeacError(
                "a waveform needs the engine rtl or amaranth: fast works a word at a time and has "
                "no pulses or wires to show, and a board does not send its own"
            )
        names = self._assembly.names if self._assembly else {}
        known = all_traces(machine.signals, names, machine.model)
        self._traces = choose_traces(self._patterns, known)
        self._opening = opening_of(self._window, self._assembly, known, machine.cycles)
        sources = [path for trace in self._traces for path in trace.sources]
        self._sources = list(dict.fromkeys([*sources, *self._opening.sources, _ORDER_DONE]))
        started = time.perf_counter()
        self._dump = Dump(self._file, self._traces, machine.sample_record, self._strict)
        machine.compile_seconds += time.perf_counter() - started
        self._machine = machine

    def before_slice(self, machine: Machine) -> Needs:
        """Sampling takes in whole minor cycles, so that whole words can be shown."""
        self.attach(machine)
        self._has_run, self._sampling_from, history = True, None, self._window.history or 0
        if self.capped or machine.cycles >= self._end + -self._end % MINOR_CYCLE:
            return Needs()
        orders = self._opening.approach(machine, history + MINOR_CYCLE)
        if self._opening.found and self._window.for_cycles:
            self._end = min(self._end, self._opening.cycle + self._window.for_cycles)
        start = (self._opening.cycle - history) // MINOR_CYCLE * MINOR_CYCLE
        if machine.cycles < start:
            self._history.clear()
            return Needs(orders, start)
        self._sampling_from = machine.cycles
        return Needs(orders, self._end + -self._end % MINOR_CYCLE, signals=self._sources)

    def after_slice(self, machine: Machine, done: Slice) -> None:
        if self._sampling_from is not None and done.samples is not None:
            for piece in self._minor_cycles.add(self._sampling_from, done.samples):
                self._take(*piece)

    def _take(self, cycle: int, samples: Samples) -> None:
        """Pulses wait until the machine has come to the opening, which it may never do."""
        opening, waiting, history = self._opening, self._history, self._window.history or 0
        if not opening.found:
            opening.inspect(cycle, samples)
        waiting.append((cycle, samples))
        if opening.found and opening.cycle < min(cycle + len(samples), self._end):
            self._find_end(cycle, samples)
            while waiting:
                self._write(*waiting.popleft(), first=opening.cycle - history)
        while waiting and waiting[0][0] + len(waiting[0][1]) <= cycle + len(samples) - history:
            waiting.popleft()

    def _find_end(self, cycle: int, samples: Samples) -> None:
        self._end = min(self._end, self._opening.cycle + (self._window.for_cycles or NO_LIMIT))
        if self._orders_left:
            ends = np.flatnonzero(samples[_ORDER_DONE]) + cycle + 1
            ends = ends[ends > self._opening.cycle][: self._orders_left]
            self._orders_left -= len(ends)
            if not self._orders_left:
                self._end = min(self._end, int(ends[-1]))

    def _write(self, cycle: int, samples: Samples, first: int) -> None:
        start, end = max(cycle, first, self.cycles.stop), min(cycle + len(samples), self._end)
        if self._dump and start < end and not self.capped:
            self._dump.write(cycle, samples, slice(start - cycle, end - cycle))
            self.cycles = range(self.cycles.start if self.cycles else start, self._file.end)

    def _finish(self, path: Path, keep: Callable[[], None]) -> None:
        for piece in self._minor_cycles.rest():
            self._take(*piece)
        self._file.finish(self.cycles.stop)
        keep()
        if path.is_file():
            self.layout = write_layout(path, self._traces, self.cycles, self._strict)


class _MinorCycles:
    """Cuts samples at the ends of minor cycles, and holds back one that is unfinished."""

    def __init__(self) -> None:
        self._held: Piece | None = None

    def add(self, cycle: int, samples: Samples) -> Iterator[Piece]:
        if self._held and self._held[0] + len(self._held[1]) == cycle:
            cycle, held = self._held
            joined = np.concatenate([held.view(np.uint8), samples.view(np.uint8)])
            samples = joined.view(samples.dtype)
        head = -cycle % MINOR_CYCLE
        whole = len(samples) - (len(samples) - head) % MINOR_CYCLE if len(samples) >= head else 0
        self._held = (cycle + whole, samples[whole:]) if whole < len(samples) else None
        for start, end in ((0, min(head, whole)), (head, whole)):
            if start < end:
                yield cycle + start, samples[start:end]

    def rest(self) -> list[Piece]:
        return [self._held] if self._held else []


def _format_of(path: Path) -> Callable[[BinaryIO, int], WaveFile]:
    *_, inner, last = ["", "", *map(str.lower, path.suffixes)]
    if last == SUFFIX:
        raise SeacError(f"{path}: that name is for the layout; end the waveform's in .vcd")
    if last in _OTHER_FORMATS + _OTHER_COMPRESSION or (
        last == ".gz" and inner in (".fst", *_OTHER_FORMATS)
    ):
        raise SeacError(f"{path}: a waveform's name ends in .vcd, .vcd.gz or .fst")
    if last != ".fst":
        return partial(VcdFile, compressed=last == ".gz")
    from seac.tools.waveform.fst_file import FstFile, check_fst_available

    check_fst_available(path)
    return FstFile


@contextmanager
def record_waveform(
    path: Path | str,
    window: Window | None = None,
    *,
    signals: Sequence[str] = (),
    assembly: "Assembly | None" = None,
    megabytes: float | None = None,
    strict: bool = False,
) -> Iterator[Waveform]:
    """Write what the waveform observes to a .vcd, .vcd.gz or .fst file, with a GTKWave layout.

    `signals` are patterns, and `assembly` has the labels. `strict` keeps to IEEE 1364, which has
    no string variables. However the block ends, the pulses seen so far make a whole file.
    """
    path, window = Path(path), window or Window()
    open_file = _format_of(path)
    check_output(path)
    if megabytes is not None and not 0 < megabytes < NO_LIMIT / MEGABYTE:
        raise SeacError(f"the limit must be a number of megabytes above 0, not {megabytes}")
    unlimited = window.has_end and megabytes is None
    max_bytes = NO_LIMIT if unlimited else int((megabytes or DEFAULT_MEGABYTES) * MEGABYTE)
    patterns = [signals] if isinstance(signals, str) else signals
    with ExitStack() as draft:
        file = open_file(draft.enter_context(whole_binary_file(path)), max_bytes)
        waveform = Waveform(draft.enter_context(closing(file)), window, patterns, assembly, strict)
        try:
            yield waveform
        except BaseException:
            if waveform._has_run:
                waveform._finish(path, keep=draft.close)
            raise
        if waveform._machine is None:
            raise SeacError(f"{path}: nothing was recorded: run the machine with waveform.run")
        waveform._finish(path, keep=draft.close)
