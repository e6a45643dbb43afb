"""--vcd and the options that go with it, for every command that runs one machine."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from seac.sim.errors import SeacError
from seac.tools.cli.common import print_table
from seac.tools.cli.option_groups import Command, optional, with_options
from seac.tools.common.files import check_output

if TYPE_CHECKING:
    from seac.sim.machine import Machine
    from seac.tools.asm import Assembly
    from seac.tools.waveform import Waveform


def _list_signals(asked: bool | None) -> None:
    if asked:
        from seac.tools.waveform import list_signals

        print_table(["signal", "bits", "meaning"], list_signals(), text_columns=(0, 2))
        raise typer.Exit


def _flag(name: str, meaning: str, **more: Any) -> Any:
    return Annotated[bool | None, typer.Option(name, help=meaning, **more)]


def _as_option(name: str) -> str:
    return "--" + name.replace("_", "-")


_OPTIONS = {
    "vcd": optional(
        Path, "FILE", "Write a waveform (.vcd, .vcd.gz or .fst), and a layout for GTKWave."
    ),
    "from_cycle": optional(int, "N", "Start the waveform at this pulse."),
    "from_label": optional(str, "NAME", "Start it with the order at this label or address."),
    "from_store": optional(str, "NAME", "Start it with an order that stores to this word."),
    "from_trial": optional(int, "N", "In a game, start it with this trial."),
    "from_value": optional(
        str, "TEST", "Start it when a word or a signal has a value, as in 'n>=5' or 'step=compute'."
    ),
    "from_overflow": _flag("--from-overflow", "Start it with an order that overflows."),
    "occurrence": optional(int, "N", "Start it the Nth time that this happens, not the first."),
    "history": optional(int, "N", "Show this many pulses before that start too."),
    "to_cycle": optional(int, "N", "End the waveform before this pulse. The run goes on."),
    "for_cycles": optional(int, "N", "End it after this many pulses."),
    "for_orders": optional(int, "N", "End it after this many orders."),
    "signals": optional(list[str], "PATTERNS", "What it holds, such as 'control,bus.*,carry'."),
    "vcd_limit": optional(float, "MB", "End it at this size (default: 100, if it has no end)."),
    "vcd_strict": _flag("--vcd-strict", "Keep to IEEE 1364, which has no string variables."),
    "list_signals": _flag(
        "--list-signals", "List what --signals can name.", callback=_list_signals, is_eager=True
    ),
}


class WaveformOptions:
    """Those that the user typed. `path` is None if no waveform is wanted."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._window = dict(given)
        self.path: Path | None = self._window.pop("vcd", None)
        if self._window and self.path is None:
            raise SeacError(f"{_as_option(next(iter(given)))} goes with --vcd FILE")
        typed = ",".join(self._window.pop("signals", []))
        self._signals = typed.replace(",", " ").split()
        self._megabytes = self._window.pop("vcd_limit", None)
        self._strict = bool(self._window.pop("vcd_strict", None))

    def bound(self, from_cycle: int | None, to_cycle: int | None) -> None:
        """For a command that has these two options for other things as well."""
        self._window |= {"from_cycle": from_cycle, "to_cycle": to_cycle}

    @contextmanager
    def observing(
        self,
        machine: "Machine",
        assembly: "Assembly | None",
        *other_files: Path | None,
        quiet: bool = False,
    ) -> Iterator[None]:
        """Meanwhile the waveform, if one is wanted, observes the machine's runs."""
        if self.path is None:
            yield
            return
        from seac.tools.waveform import Window, record_waveform

        check_output(self.path, *other_files, *(assembly.files if assembly else ()))
        try:
            window = Window(**self._window)
        except SeacError as error:  # it names its own fields
            fields = rf"\b({'|'.join(_OPTIONS)})\b"
            raise SeacError(re.sub(fields, lambda name: _as_option(name[0]), str(error))) from None
        waveform = None
        try:
            with record_waveform(
                self.path,
                window,
                signals=self._signals,
                assembly=assembly,
                megabytes=self._megabytes,
                strict=self._strict,
            ) as waveform:
                waveform.attach(machine)
                with machine.observed_by(waveform):
                    yield
        finally:
            if waveform and waveform.layout:
                self._report(waveform, quiet)

    def _report(self, waveform: "Waveform", quiet: bool) -> None:
        cycles = waveform.cycles
        held = f"{self.path} holds pulses {cycles.start:,} to {cycles.stop - 1:,}"
        if not cycles:
            news = f"{self.path} is empty: the run did not pass through the window."
        elif waveform.capped:
            news = (
                f"{held} only: it reached its size limit of {waveform.max_bytes / 1e6:g} MB. "
                "Choose a window (--from-cycle, --to-cycle), or raise --vcd-limit."
            )
        elif quiet:
            return
        else:
            news = f"{held}. To see them: gtkwave {waveform.layout}"
        print(news, file=sys.stderr)


def with_waveform_options(command: Command) -> Command:
    """Give a command these options, gathered into its parameter `waveform`."""
    return with_options(command, "waveform", _OPTIONS, WaveformOptions)
