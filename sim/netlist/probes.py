"""The records in which signals are sampled, one for each clock. recorder.py writes them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seac.sim.netlist.circuit import SLOT_BITS, Circuit, UnsupportedDesignError
from seac.sim.netlist.graph import Vector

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
