"""The signals that a waveform can hold: a tidy set in groups, and under `hdl.` all of the HDL's.

Whole words and names are worked out here from the samples, so they cannot affect the machine. Each
depends on one minor cycle alone, and stands beside the serial bits that it is made of.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seac.hdl.isa import (
    ADDRESS_BITS,
    MINOR_CYCLE,
    ORDER_FIELDS,
    WILLIAMS_SLOT,
    WORD_BITS,
    WORDS_PER_LINE,
    Op,
)
from seac.hdl.steps import Step
from seac.sim.engines.hdl.compiled import compiled_harness
from seac.sim.engines.hdl.simulator import Rows
from seac.sim.errors import SeacError
from seac.sim.words import format_word

BLANK = np.uint64(1 << 62)  # in a worked-out signal: there is nothing to show
DEFAULT = "default"
_HDL = "hdl."
_ACTION, _STEP, _PULSE = "control.console.action", "control.step", "timing.time.pulse"
_OPERATIONS = {op.value: op.name.lower() for op in Op}
_FIRST, _LAST = np.s_[:, :1], np.s_[:, -1:]  # pulse of each minor cycle


@dataclass(frozen=True)
class Trace:
    """One line of a waveform. `work_out` gets, for each source, a row for each minor cycle."""

    name: str
    meaning: str
    sources: Sequence[str]  # paths in the HDL
    work_out: Callable[..., Rows] | None = None
    text: Callable[[int], str] | None = None
    width: int | None = None  # if it is not that of the first source
    radix: str = "dec"
    default: bool = True


def _gather(bits: Rows) -> Rows:
    weighted = bits[:, :WORD_BITS] << np.arange(WORD_BITS, dtype=np.uint64)
    word: Rows = weighted.sum(axis=1, keepdims=True)
    return word


def _is(doing: Rows, *steps: Any) -> NDArray[np.bool_]:
    return np.isin(doing[_FIRST], [step.value for step in steps])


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
    use = serving + (serving & storing & (np.arange(MINOR_CYCLE) < WILLIAMS_SLOT))
    return use[:, WILLIAMS_SLOT - 1 :: WILLIAMS_SLOT].repeat(WILLIAMS_SLOT, axis=1)


def _wire(name: str, meaning: str, source: str, **more: Any) -> Trace:
    return Trace(name, meaning, [source], **more)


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


def _tidy_traces(names: Mapping[int, str]) -> list[Trace]:
    def label(address: int) -> str:
        return names.get(address, str(address))

    def operation(code: int) -> str:
        return _OPERATIONS.get(code, "illegal")

    def step(code: int) -> str:
        return str(Step(code).name.lower())

    def passing(line: Rows, minor: Rows) -> Rows:
        return line[_FIRST] * WORDS_PER_LINE + minor[_FIRST]

    uses = ("regenerate", "read", "write")
    in_use = ["control.address", "control.needs_memory"]
    written = ["write_bus", "writing", "read_bus", _ACTION]
    line, minor = "mercury.line", "timing.time.minor"
    return [
        _wire("clock.pulse", "0 to 47; bit n of a word passes in pulse n", _PULSE),
        _wire("clock.minor_cycle", "its number, modulo 8", minor),
        _wire("clock.sign_time", "pulse 0", "timing.time.sign_time"),
        _wire("clock.word_time", "pulses 0 to 44", "timing.time.word_time"),
        _wire("control.order_address", "where the order in hand stands", "control.next"),
        _wire("control.label", "the same, by name", "control.next", text=label),
        Trace(
            "control.operation", "by name", ["control.order", _STEP, _ACTION], _operation, operation
        ),
        _wire("control.step", "what this minor cycle does", _ACTION, text=step),
        _wire("control.address", "of the word wanted; it changes in pulse 46", "control.address"),
        Trace("control.operand", "the word wanted, by name", in_use, _address_in_use, label),
        _wire("control.order_done", "an order's last pulse", "order_done"),
        _wire("control.order", "the order register", "control.order", radix="hex", default=False),
        _wire("bus.read_bus", "serial bits from memory", "read_bus"),
        Trace("bus.word_read", "those bits, whole", ["read_bus", _ACTION], _word_read, format_word),
        _wire("bus.write_bus", "serial bits to memory", "write_bus"),
        _wire("bus.writing", "whether memory takes them", "writing"),
        Trace("bus.word_written", "the word stored", written, _word_written, format_word),
        _wire("arithmetic.adder_x", "the adder's bit from the accumulator", "arithmetic.adder.x"),
        _wire("arithmetic.adder_y", "the adder's bit from beta", "arithmetic.adder.y"),
        _wire("arithmetic.carry", "from the pulse before", "arithmetic.adder.carry"),
        _wire("arithmetic.sum", "of those three", "arithmetic.adder.sum"),
        _loop("beta", "the magnitude of beta"),
        _loop("accumulator", "alpha, the partial product or the remainder"),
        _loop("multiplier", "alpha, giving way to the low product or the quotient"),
        _wire("arithmetic.round", "of a multiplication or division, from 0", "control.rounds"),
        _wire("arithmetic.digit", "whether this round adds beta", "arithmetic.multiplier_digit"),
        _wire("arithmetic.overflow", "the lamp", "overflow"),
        _wire("mercury.line", "the chosen delay line", line),
        _wire("mercury.line_output", "the bit that leaves it", "mercury.bit_out"),
        Trace(
            "mercury.passing", "the address leaving it", [line, minor], passing, width=ADDRESS_BITS
        ),
        Trace("mercury.word_passing", "its word", ["mercury.bit_out"], _gather, format_word),
        Trace(
            "williams.slot", "0 to 3, of 12 µs", [_PULSE], lambda at: at // WILLIAMS_SLOT, width=2
        ),
        Trace(
            "williams.slot_use",
            "read, write or regenerate",
            ["williams.serving", "williams.store"],
            _slot_use,
            uses.__getitem__,
        ),
        _wire("williams.beam", "the spot under the beam (address less 512)", "williams.beam"),
        _wire("williams.sweep", "the spot to be regenerated next", "williams.sweep"),
        _wire("williams.tube_output", "the bit leaving the shift register", "williams.bit_out"),
        _wire("io.register", "the word in transit", "inout.register", radix="hex", default=False),
        _wire("io.elapsed", "minor cycles of the unit's time", "inout.elapsed", default=False),
        _wire("io.word_printed", "a word goes to its unit", "printer.valid", default=False),
    ]


def choose_traces(
    patterns: Sequence[str], paths: Iterable[str], names: Mapping[int, str]
) -> list[Trace]:
    """The traces that any pattern fits, in their own order. No pattern means the default ones."""
    raw = [_wire(_HDL + path, "", path, radix="hex", default=False) for path in paths]
    traces = _tidy_traces(names) + raw
    chosen = set()
    for pattern in patterns or [DEFAULT]:
        fitting = {trace.name for trace in traces if _fits(trace, pattern.strip().lower())}
        if not fitting:
            raise SeacError(f"no signal fits {pattern!r}: --list-signals shows them all")
        chosen |= fitting
    return [trace for trace in traces if trace.name in chosen]


def _fits(trace: Trace, pattern: str) -> bool:
    """By whole name, by group or, outside `hdl`, by the name within the group."""
    if pattern == DEFAULT:
        return trace.default
    forms = [pattern, f"{pattern}.*"] + [f"*.{pattern}"] * (not trace.name.startswith(_HDL))
    return any(fnmatchcase(trace.name, form.removeprefix("seac.")) for form in forms)


def width_of(trace: Trace, signals: Mapping[str, Any]) -> int:
    return trace.width or int(signals[trace.sources[0]])


def list_signals(patterns: Sequence[str] = ("*",)) -> list[tuple[str, str, str]]:
    """The name, the width in bits (or "text") and the meaning of each signal."""
    signals = compiled_harness().description.signals
    return [
        (trace.name, "text" if trace.text else str(width_of(trace, signals)), trace.meaning)
        for trace in choose_traces(patterns, signals, {})
    ]
