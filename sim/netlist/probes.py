"""Code that samples signals at every clock, and the records that it writes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seac.sim.netlist.circuit import SLOT_BITS, Circuit, UnsupportedDesignError
from seac.sim.netlist.graph import Vector, resized
from seac.sim.netlist.target import deep_recursion

RECORD_UNIT = 64  # bytes: a packed record is a whole number of these, for comparing many at once

Samples = NDArray[np.void]  # a record for each clock, with a field for each signal


class Probe(NamedTuple):
    bits: Vector
    offset: int  # in bytes, within a record
    size: int


class Layout(NamedTuple):
    probes: tuple[Probe, ...]
    size: int  # of a record


def in_slots(signals: Sequence[Vector]) -> Layout:
    """A record with 64 bits for each signal."""
    if any(len(bits) > SLOT_BITS for bits in signals):
        raise UnsupportedDesignError(f"record signals wider than {SLOT_BITS} bits in slices")
    size = SLOT_BITS // 8
    probes = tuple(Probe(bits, index * size, size) for index, bits in enumerate(signals))
    return Layout(probes, len(probes) * size)


def packed(circuit: Circuit, scope: str) -> tuple[Layout, np.dtype[np.void]]:
    """A small record, and its type, of the signals whose names begin with `scope`. The rest of each
    name is its field's. Signals that are one wire share their bytes."""
    signals = {
        name.removeprefix(scope): bits
        for name, bits in circuit.values.items()
        if name.startswith(scope)
    }
    probes, end = {}, 0
    for bits in sorted(dict.fromkeys(signals.values()), key=len, reverse=True):  # so all align
        probes[bits] = Probe(bits, end, np.min_scalar_type((1 << len(bits)) - 1).itemsize)
        end += probes[bits].size
    layout = Layout(tuple(probes.values()), end + -end % RECORD_UNIT)
    return layout, np.dtype(
        {
            "names": list(signals),
            "formats": [f"u{probes[bits].size}" for bits in signals.values()],
            "offsets": [probes[bits].offset for bits in signals.values()],
            "itemsize": layout.size,
        }
    )


@deep_recursion()
def recording_module(circuit: Circuit, layout: Layout) -> str:
    """`entry(state, clocks, records)` runs like `running_module`'s, for one clock or more. Before
    each clock it writes a record."""
    from seac.sim.netlist.emit import Emitter
    from seac.sim.netlist.unroll import Unroller
    from seac.sim.netlist.widen import widen

    before = [resized(probe.bits, 8 * probe.size) for probe in layout.probes]
    block = Unroller(circuit).unroll({}, 1, before=before, after=[(circuit.pause,)])
    emitter = Emitter(circuit, widen(block))
    *samples, stopped = emitter.body()
    for probe, sample in zip(layout.probes, samples, strict=True):
        place = emitter.instruction(f"getelementptr i8, ptr %record, i64 {probe.offset}")
        emitter.lines.append(f"  store i{8 * probe.size} {sample}, ptr {place}")
    body = "\n".join(emitter.lines)
    return f"""
define i64 @entry(ptr noalias %state, i64 %clocks, ptr noalias %records) nounwind {{
start:
  br label %clock
clock:
  %left = phi i64 [%clocks, %start], [%remaining, %latch]
  %record = phi ptr [%records, %start], [%next_record, %latch]
{body}
  br label %latch
latch:
  %remaining = sub i64 %left, 1
  %next_record = getelementptr i8, ptr %record, i64 {layout.size}
  %finished = icmp eq i64 %remaining, 0
  %leave = or i1 %finished, {stopped}
  br i1 %leave, label %return, label %clock
return:
  ret i64 %remaining
}}"""
