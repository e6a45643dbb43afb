"""The .gtkw file with which GTKWave opens a waveform laid out."""

import math
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from vcd.gtkw import GTKWColor, GTKWSave

from seac.hdl.isa import MINOR_CYCLE
from seac.tools.common.files import whole_file
from seac.tools.waveform.signals import Trace
from seac.tools.waveform.wave_file import TOP_SCOPE

SUFFIX = ".gtkw"
_SIGNATURE = "Laid out by seac, which replaces this file only while it has this line."
_WINDOW = (1500, 1120)  # pixels
_WAVE_PIXELS = 1150
_MOST_PULSES_SHOWN = 10 * MINOR_CYCLE  # beyond this, whole words no longer fit beside their bits
_PIXELS_AT_ZOOM_0 = 200  # GTKWave's, for one unit of time


def write_layout(vcd: Path, traces: Sequence[Trace], cycles: range, strict: bool) -> Path:
    """Write it beside the waveform, unless the user has saved a layout of their own there."""
    path = (vcd.with_suffix("") if vcd.suffix.lower() == ".gz" else vcd).with_suffix(SUFFIX)
    if path.is_file() and _SIGNATURE.encode() not in path.read_bytes():
        return path
    with whole_file(path) as file:
        layout = GTKWSave(file)
        layout.comment(_SIGNATURE)
        layout.dumpfile(str(vcd))
        layout.savefile(str(path))
        layout.timestart(cycles.start)
        layout.size(*_WINDOW)
        shown = min(max(len(cycles), MINOR_CYCLE), _MOST_PULSES_SHOWN)
        layout.zoom_markers(math.log2(_WAVE_PIXELS / shown / _PIXELS_AT_ZOOM_0))
        layout.signals_width(260)
        layout.sst_expanded(False)
        for group, members in groupby(traces, lambda trace: trace.name.rpartition(".")[0]):
            with layout.group(group):
                for trace in members:
                    width = trace.width_in_file(strict) or 1
                    layout.trace(
                        f"{TOP_SCOPE}.{trace.name}" + f"[{width - 1}:0]" * (width > 1),
                        alias=trace.name.rpartition(".")[2],
                        color=GTKWColor.yellow if trace.text else GTKWColor.normal,
                        datafmt="ascii" if trace.text and strict else trace.radix,
                    )
    return path
