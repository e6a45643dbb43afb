"""The signals that a waveform can hold: a tidy set in groups, and under `hdl.` all of the HDL's.

Whole words and names are worked out here from the samples, so they cannot affect the machine. Each
depends on one minor cycle alone, and stands beside the serial bits that it is made of.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seac.hdl.isa import (
    ADDRESS_BITS,
    MEMORY_WORDS,
    MINOR_CYCLE,
    ORDER_FIELDS,
    WILLIAMS_SLOT,
    WORD_BITS,
    Model,
    Op,
)
from seac.hdl.steps import Step
from seac.sim.engines.hdl.compiled import compiled_harness
from seac.sim.engines.hdl.simulator import Rows
from seac.sim.errors import SeacError
from seac.sim.netlist.probes import Samples
from seac.sim.words import format_word
from seac.tools.asm.mistakes import suggestion

BLANK = np.uint64(1 << 62)  # in a worked-out signal: there is nothing to show
UNKNOWN = BLANK + np.uint64(1)  # the run holds only part of that minor cycle
DEFAULT = "default"
_HDL = "hdl."
_ACTION, _STEP, _PULSE = "control.console.action", "control.step", "timing.time.pulse"
_OPERATIONS = {op.value: op.name.lower() for op in Op}
_WORD_TEXT = len(format_word(0))
_FIRST, _LAST = np.s_[:, :1], np.s_[:, -1:]  # pulse of each minor cycle


@dataclass(frozen=True)
class Trace:
    """One line of a waveform. `work_out` gets, for each source, a row for each minor cycle.
    It returns such rows too, with one value for the minor cycle or for each equal part of it."""

    name: str
    meaning: str
    sources: Sequence[str]  # paths in the HDL
    work_out: Callable[..., Rows] | None = None
    text: Callable[[int], str] | None = None
    width: int = 0  # in bits, or the most bytes of a text; if 0, that of the first source
    radix: str = "dec"
    default: bool = True

    @property
    def is_wire(self) -> bool:
        return self.work_out is None and self.text is None

    def width_in_file(self, strict: bool) -> int | None:
        """In bits, or None for a string."""
        return self.width if self.text is None else 8 * self.width if strict else None

    def values(self, samples: Samples) -> Rows:
        """Those in whole minor cycles, or in part of one. Each lasts for as many pulses."""
        if self.work_out is None:
            return samples[self.sources[0]].astype(np.uint64)
        if len(samples) % MINOR_CYCLE:
            return np.full(1, UNKNOWN)
        sources = (samples[path].reshape(-1, MINOR_CYCLE) for path in self.sources)
        return self.work_out(*sources).astype(np.uint64).ravel()

    def shown(self, value: int) -> str:
        if self.work_out and value >= BLANK:
            return "-" if value == BLANK else "?"
        return self.text(value) if self.text else str(value)


def _gather(bits: Rows) -> Rows:
    word = np.zeros((len(bits), 64), np.uint8)
    word[:, :WORD_BITS] = bits[:, :WORD_BITS]
    return np.packbits(word, bitorder="little").view(np.uint64)[:, None]


def _is(doing: Rows, *steps: Step) -> NDArray[np.bool_]:
    return np.asarray((doing[_FIRST] == [step.value for step in steps]).any(axis=1, keepdims=True))


def _word_read(bus: Rows, action: Rows) -> Rows:
    reading = _is(action, Step.FETCH, Step.READ_BETA, Step.READ_ALPHA, Step.READ_OUT)
    return np.where(reading, _gather(bus), BLANK)


def _word_written(bus: Rows, writing: Rows, old: Rows, action: Rows) -> Rows:
    word = _gather(np.where(writing, bus, old))
    return np.where(_is(action, Step.WRITE, Step.WRITE_IN), word, BLANK)


def _operation(order: Rows, step: Rows, action: Rows) -> Rows:
    op = ORDER_FIELDS["op"]
    unfetched = _is(step, Step.START) | _is(step, Step.FETCH) & _is(action, Step.WAIT)
    return np.where(unfetched, BLANK, (order[_LAST] & op.mask) >> op.shift)


def _address_in_use(address: Rows, needs_memory: Rows) -> Rows:
    return np.where(needs_memory[_FIRST], address[_FIRST], BLANK)


def _slot_use(serving: Rows, storing: Rows) -> Rows:
    """A slot is given away in its last pulse."""
    last_pulses = np.s_[:, WILLIAMS_SLOT - 1 :: WILLIAMS_SLOT]
    use = serving[last_pulses].copy()
    use[_FIRST] += use[_FIRST] & storing[last_pulses][_FIRST]
    return use


def _wire(name: str, meaning: str, source: str, **more: Any) -> Trace:
    return Trace(name, meaning, [source], **more)


def _word(name: str, meaning: str, sources: Sequence[str], work_out: Callable[..., Rows]) -> Trace:
    return Trace(name, meaning, sources, work_out, format_word, _WORD_TEXT)


def _loop(name: str, meaning: str) -> Trace:
    """A loop's digits are in their places as a minor cycle begins."""
    return _wire(
        f"arithmetic.{name}",
        f"{meaning}, as the minor cycle begins",
        f"arithmetic.{name}",
        work_out=lambda loop: loop[_FIRST] >> 1,
        width=MINOR_CYCLE - 1,
        radix="hex",
    )


def _tidy_traces(names: Mapping[int, str], model: Model) -> list[Trace]:
    labels = ["".join(names.get(at, str(at)).split()) for at in range(MEMORY_WORDS)]
    by_label: dict[str, Any] = {
        "text": labels.__getitem__,
        "width": max(len(each.encode()) for each in labels),
    }

    def operation(code: int) -> str:
        return _OPERATIONS.get(code, "illegal")

    def step(code: int) -> str:
        return str(Step(code).name.lower())

    def passing(line: Rows, minor: Rows) -> Rows:
        return line[_FIRST].astype(np.uint64) * model.words_per_line + minor[_FIRST]

    uses = ("regenerate", "read", "write")
    in_use = ["control.address", "control.needs_memory"]
    written = ["write_bus", "writing", "read_bus", _ACTION]
    line, minor = "mercury.line", "timing.time.minor"
    return [
        _wire("clock.pulse", "0 to 47; bit n of a word passes in pulse n", _PULSE),
        _wire("clock.minor_cycle", "which word of each delay line is leaving it", minor),
        _wire("clock.sign_time", "pulse 0", "timing.time.sign_time"),
        _wire("clock.word_time", "pulses 0 to 44", "timing.time.word_time"),
        _wire("control.order_address", "where the present order stands", "control.next"),
        _wire("control.label", "the same, by name", "control.next", **by_label),
        Trace(
            "control.operation",
            "by name",
            ["control.order", _STEP, _ACTION],
            _operation,
            operation,
            max(map(len, ["illegal", *_OPERATIONS.values()])),
        ),
        _wire(
            "control.step",
            "what this minor cycle does",
            _ACTION,
            text=step,
            width=max(map(len, Step.__members__)),
        ),
        _wire(
            "control.address",
            "of the word to be read or written; it changes in pulse 46",
            "control.address",
        ),
        Trace("control.operand", "that word, by name", in_use, _address_in_use, **by_label),
        _wire("control.order_done", "an order's last pulse", "order_done"),
        _wire("control.order", "the order register", "control.order", radix="hex", default=False),
        _wire("bus.read_bus", "serial bits from memory", "read_bus"),
        _word("bus.word_read", "those bits, whole", ["read_bus", _ACTION], _word_read),
        _wire("bus.write_bus", "serial bits to memory", "write_bus"),
        _wire("bus.writing", "whether memory takes them", "writing"),
        _word("bus.word_written", "the word stored", written, _word_written),
        _wire("arithmetic.adder_x", "the adder's bit from the accumulator", "arithmetic.adder.x"),
        _wire("arithmetic.adder_y", "the adder's bit from beta", "arithmetic.adder.y"),
        _wire("arithmetic.carry", "from the pulse before", "arithmetic.adder.carry"),
        _wire("arithmetic.sum", "of those three", "arithmetic.adder.sum"),
        _loop("beta", "the magnitude of beta"),
        _loop("accumulator", "alpha, the partial product or the remainder"),
        _loop("multiplier", "alpha, giving way to the low product or the quotient"),
        _wire(
            "arithmetic.round",
            "of a multiplication or division, from 0",
            "control.rounds",
            work_out=lambda rounds: rounds[_FIRST],
        ),
        _wire(
            "arithmetic.digit",
            "how many times this round adds beta",
            "arithmetic.multiplier_digit",
            work_out=lambda digit: digit[_LAST],
        ),
        _wire("arithmetic.overflow", "the lamp", "overflow"),
        _wire("mercury.line", "the chosen delay line", line),
        _wire("mercury.line_output", "the bit that leaves it", "mercury.bit_out"),
        Trace(
            "mercury.passing", "the address leaving it", [line, minor], passing, width=ADDRESS_BITS
        ),
        _word("mercury.word_passing", "its word", ["mercury.bit_out"], _gather),
        Trace(
            "williams.slot",
            "0 to 3, of 12 µs",
            [_PULSE],
            lambda at: at[:, ::WILLIAMS_SLOT] // WILLIAMS_SLOT,
            width=2,
        ),
        Trace(
            "williams.slot_use",
            "read, write or regenerate",
            ["williams.serving", "williams.store"],
            _slot_use,
            uses.__getitem__,
            max(map(len, uses)),
        ),
        _wire("williams.beam", "the spot under the beam (address less 512)", "williams.beam"),
        _wire("williams.sweep", "the spot to be regenerated next", "williams.sweep"),
        _wire(
            "williams.shift_register",
            "a word on its way from or to the tubes",
            "williams.shift_register",
            radix="hex",
        ),
        _wire("williams.tube_output", "the bit leaving the shift register", "williams.bit_out"),
        _wire("io.register", "the word in transit", "inout.register", radix="hex", default=False),
        _wire("io.elapsed", "minor cycles of the unit's time", "inout.elapsed", default=False),
        _wire("io.word_printed", "a word goes to its unit", "printer.valid", default=False),
    ]


def all_traces(widths: Mapping[str, int], names: Mapping[int, str], model: Model) -> list[Trace]:
    """`widths` are those of the HDL's signals, and `names` those of a program's addresses."""
    raw = [
        _wire(_HDL + re.sub(r"[^\w.]", "_", path), "", path, radix="hex", default=False)
        for path, width in widths.items()
        if width
    ]
    return [
        replace(trace, width=trace.width or widths[trace.sources[0]])
        for trace in _tidy_traces(names, model) + raw
    ]


def choose_traces(patterns: Sequence[str], traces: Sequence[Trace]) -> list[Trace]:
    """The traces that any pattern fits, in their own order. No pattern means the default ones."""
    chosen = set()
    for pattern in patterns or [DEFAULT]:
        fitting = {trace.name for trace in traces if _fits(trace, pattern.strip().lower())}
        if not fitting:
            names = [trace.name for trace in traces]
            names += [name.partition(".")[2] for name in names if not name.startswith(_HDL)]
            raise SeacError(f"no signal fits {pattern!r}{suggestion(pattern, names)}")
        chosen |= fitting
    return [trace for trace in traces if trace.name in chosen]


def _fits(trace: Trace, pattern: str) -> bool:
    """By whole name, by group or, outside `hdl`, by the name within the group."""
    if pattern == DEFAULT:
        return trace.default
    forms = [pattern, f"{pattern}.*"] + [f"*.{pattern}"] * (not trace.name.startswith(_HDL))
    return any(fnmatchcase(trace.name.lower(), form.removeprefix("seac.")) for form in forms)


def list_signals(
    patterns: Sequence[str] = ("*",), model: Model | str | None = None
) -> list[tuple[str, str, str]]:
    """The name, the width in bits (or "text") and the meaning of each signal."""
    model = Model.cast(model)
    traces = all_traces(compiled_harness(model).description.signals, {}, model)
    return [
        (trace.name, "text" if trace.text else str(trace.width), trace.meaning)
        for trace in choose_traces(patterns, traces)
    ]
