"""Waveforms of the HDL, as VCD or FST files. docs/waveforms.md describes them."""

from seac.tools.waveform.recording import Waveform, record_waveform
from seac.tools.waveform.signals import list_signals
from seac.tools.waveform.window import Window

__all__ = ["Waveform", "Window", "list_signals", "record_waveform"]
