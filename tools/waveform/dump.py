"""Samples into a file. Wires go as they are, and what is worked out from them is spelt here."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from seac.sim.netlist.probes import RECORD_UNIT, Samples
from seac.tools.waveform.changes import SLACK, Bytes, Changes, SampleField, VariableKind
from seac.tools.waveform.signals import UNKNOWN, Trace
from seac.tools.waveform.wave_file import Variable, WaveFile

_CODE = np.dtype(np.uint64)  # of a spelling: its start, and above that its length
_REMEMBERED_SPELLINGS = 1 << 12  # for each trace


class Dump:
    """`strict` makes each string a vector of its characters, as Verilog itself does."""

    def __init__(
        self,
        file: WaveFile,
        traces: Sequence[Trace],
        record: np.dtype[np.void],
        strict: bool,
    ) -> None:
        assert record.fields
        self._file = file
        self._spelt = [trace for trace in traces if not trace.is_wire]
        self._spellers: list[Callable[[int], bytes]] = []
        self._last_spellings: list[bytes] | None = None
        variables: dict[SampleField, Variable] = {}
        for trace in traces:
            width = trace.width_in_file(strict)
            if trace.is_wire:
                number, offset, *_ = record.fields[trace.sources[0]]
                field = SampleField(
                    VariableKind.VECTOR if trace.width > 1 else VariableKind.BIT,
                    offset,
                    number.itemsize,
                )
            else:
                field = SampleField(
                    VariableKind.SPELT, len(self._spellers) * _CODE.itemsize, _CODE.itemsize
                )
                speller = partial(self._spell, trace, width)
                self._spellers.append(lru_cache(_REMEMBERED_SPELLINGS)(speller))
            variable = Variable([], field.kind, width, width or trace.width)
            variables.setdefault(field, variable).names.append(trace.name)
        tags = file.declare(list(variables.values()), [trace.name for trace in traces])
        digits = [
            variable.longest if file.pads_vectors and variable.kind == VariableKind.VECTOR else 1
            for variable in variables.values()
        ]
        self._changes = Changes(file.functions, zip(variables, digits, tags, strict=True))

    def write(self, cycle: int, samples: Samples, wanted: slice) -> None:
        """Write some of these pulses. They are either whole minor cycles or part of one."""
        rows = samples.view(np.uint8).reshape(len(samples), -1)[wanted]
        codes, spellings = self._spell_all(samples)
        codes, first_batch = codes[wanted], self._last_spellings is None
        before = ~codes[0]
        for index, last in enumerate(self._last_spellings or ()):
            if last == _spelling(spellings, codes[0, index]):
                before[index] = codes[0, index]
        self._last_spellings = [
            _spelling(spellings, code) for code in codes[-1, : len(self._spelt)]
        ]
        pool: Bytes = np.frombuffer(spellings + bytes(SLACK), np.uint8)
        self._changes.load(cycle + wanted.start, rows, codes.view(np.uint8), pool)
        self._changes.follow(~rows[0] if first_batch else None, before.view(np.uint8))
        self._file.write(self._changes)

    def _spell_all(self, samples: Samples) -> tuple[NDArray[np.uint64], bytes]:
        """A row of codes for each pulse, and the spellings that they point to."""
        if not self._spelt:
            return np.empty((len(samples), 0), _CODE), b""
        pool, runs, some_change = bytearray(), [], np.zeros(len(samples), bool)
        for trace, speller in zip(self._spelt, self._spellers, strict=True):
            values = trace.values(samples)
            changes = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
            spellings = list(map(speller, values[changes].tolist()))
            lengths = np.fromiter(map(len, spellings), np.int64, len(spellings))
            pulses = changes * (len(samples) // len(values))
            runs.append((pulses, lengths.cumsum() - lengths + len(pool) | lengths << 32))
            some_change[pulses] = True
            pool += b"".join(spellings)
        moments = np.flatnonzero(some_change)
        columns = len(runs) + -len(runs) % (RECORD_UNIT // _CODE.itemsize)
        table = np.zeros((len(moments), columns), _CODE)
        for column, (pulses, codes) in enumerate(runs):
            table[:, column] = codes[pulses.searchsorted(moments, "right") - 1]
        return table.repeat(np.diff(moments, append=len(samples)), axis=0), bytes(pool)

    def _spell(self, trace: Trace, width: int | None, value: int) -> bytes:
        if trace.text is None:
            return self._file.spell("x" if value == UNKNOWN else f"{value:b}", width)
        text = trace.shown(value)
        return self._file.spell(f"{int.from_bytes(text.encode()):b}" if width else text, width)


def _spelling(spellings: bytes, code: np.uint64) -> bytes:
    length, start = divmod(int(code), 1 << 32)
    return spellings[start : start + length]
