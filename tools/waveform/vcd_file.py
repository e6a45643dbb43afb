"""Samples into a VCD file. pyvcd writes the header and the values; numpy finds the changes."""

import io
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from vcd.writer import VCDWriter

from seac.hdl.isa import MINOR_CYCLE
from seac.sim.engines.hdl.simulator import Rows
from seac.tools.waveform.signals import BLANK, Trace, width_of

TOP_SCOPE = "seac"
_UNKNOWN = BLANK + np.uint64(1)  # worked out from a minor cycle that the run holds only part of
_END_ROOM = 24  # bytes for the last timestamp


class VcdFile:
    """Takes samples of `sources`, and writes those of the cycles from `first` up to `end`."""

    def __init__(
        self,
        file: BinaryIO,
        traces: Sequence[Trace],
        signals: Mapping[str, Any],
        first: int,
        end: int,
        max_bytes: int,
    ) -> None:
        self.sources = list(dict.fromkeys(path for trace in traces for path in trace.sources))
        self.first = self.written_to = first
        self.end = end
        self.full = False
        self.size = 0
        self._file = file
        self._traces = traces
        self._max_bytes = max_bytes
        self._failure: OSError | None = None
        self._held = np.empty((0, len(self.sources)), np.uint64)  # of an unfinished minor cycle
        self._held_from = 0
        self._last_values: list[np.uint64] = []
        self._header = io.StringIO()
        self._writer = VCDWriter(
            self._header, "1 us", date="", version="seac", init_timestamp=first
        )
        self._variables = []
        for trace in traces:
            *groups, name = trace.name.split(".")
            kind, size = ("string", 1) if trace.text else ("wire", width_of(trace, signals))
            self._variables.append(
                self._writer.register_var([TOP_SCOPE, *groups], name, kind, size)
            )

    def add(self, cycle: int, rows: Rows) -> None:
        if not len(self._held):
            self._held_from = cycle
        self._held = np.concatenate([self._held, rows])
        if head := -self._held_from % MINOR_CYCLE:
            if len(self._held) < head:
                return
            self._release(head)
        self._release(len(self._held) - len(self._held) % MINOR_CYCLE)

    def finish(self) -> None:
        """End the file one pulse after the last one written."""
        if self._failure:
            raise self._failure
        self._release(len(self._held))
        if self.size:
            self._put(f"#{self.written_to}\n".encode())
        else:
            self._put_header()

    def _release(self, count: int) -> None:
        """Write either whole minor cycles or part of one."""
        rows, cycle = self._held[:count], self._held_from
        self._held, self._held_from = self._held[count:], cycle + count
        wanted = slice(max(self.written_to - cycle, 0), max(self.end - cycle, 0))
        if self.full or not len(rows[wanted]):
            return
        samples = dict(zip(self.sources, np.ascontiguousarray(rows.T), strict=True))
        columns = [_values(trace, samples)[wanted] for trace in self._traces]
        if not self.size:
            for index, variable in enumerate(self._variables):
                self._writer.change(
                    variable, self.first, self._spell(index, int(columns[index][0]))
                )
            self._put_header()
            self._last_values = [column[0] for column in columns]
        self._put_changes(cycle + wanted.start, columns)

    def _put_changes(self, cycle: int, columns: Sequence[Rows]) -> None:
        changed = np.zeros((len(columns[0]), 1 + len(columns)), bool)
        for index, (column, last) in enumerate(zip(columns, self._last_values, strict=True), 1):
            changed[:, index] = np.diff(column, prepend=last) != 0
        changed[:, 0] = changed.any(axis=1)
        pulses, owners = changed.nonzero()
        # Column 0 holds the timestamps, so the lines are in the file's order already.
        lines = np.empty(len(pulses), object)
        for index in np.flatnonzero(changed.any(axis=0)).tolist():
            own = np.flatnonzero(owners == index)
            if index:
                lines[own] = self._lines(index - 1, columns[index - 1][pulses[own]])
            else:
                lines[own] = [f"#{time}" for time in (pulses[own] + cycle).tolist()]
        text = "\n".join([*lines.tolist(), ""]).encode()

        self._last_values = [column[-1] for column in columns]
        self.written_to = cycle + len(changed)
        room = max(self._max_bytes - self.size - _END_ROOM, 0)
        if len(text) > room:
            cut = text.rfind(b"\n#", 0, room) + 1
            self.full, self.written_to = True, int(text[cut + 1 : text.index(b"\n", cut)])
            text = text[:cut]
        self._put(text)

    def _lines(self, index: int, values: Rows) -> NDArray[Any]:
        distinct, places = np.unique(values, return_inverse=True)
        line = self._variables[index].format_value
        spelt = [line(self._spell(index, value), False) for value in distinct.tolist()]
        return np.array(spelt, object)[places]

    def _spell(self, index: int, value: int) -> int | str:
        trace = self._traces[index]
        if trace.work_out and value >= BLANK:
            return "-" if value == BLANK else "?" if trace.text else "x"
        return trace.text(value) if trace.text else value

    def _put_header(self) -> None:
        self._writer.close()
        self._put(self._header.getvalue().encode())

    def _put(self, data: bytes) -> None:
        try:
            self._file.write(data)
        except OSError as error:
            self._failure = error  # the file has a gap now, and must not be kept
            raise
        self.size += len(data)


def _values(trace: Trace, samples: Mapping[str, Rows]) -> Rows:
    sources = [samples[path] for path in trace.sources]
    if trace.work_out is None:
        return sources[0]
    minor_cycles, part = divmod(len(sources[0]), MINOR_CYCLE)
    if part:
        return np.full(part, _UNKNOWN)
    values = trace.work_out(*(source.reshape(minor_cycles, MINOR_CYCLE) for source in sources))
    return np.broadcast_to(values, (minor_cycles, MINOR_CYCLE)).ravel()
