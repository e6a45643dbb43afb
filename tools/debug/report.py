"""What the debugger says after the machine has moved."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby, islice

from seac.hdl.isa import MINOR_CYCLE, Unit
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.machine import Printed, Stop
from seac.sim.paper import TYPEWRITERS, text_of, typed
from seac.sim.words import format_word
from seac.tools.debug.debugger import Debugger
from seac.tools.debug.game_view import takes_moves
from seac.tools.debug.view import AdderBits, both_ways, format_clock, likeliest_reading

_LONGEST_LINE = 100  # words: no more are looked through for each line of the paper
_NEWS = {
    Stop.HALT: "Halted.",
    Stop.INPUT: "Out of input: mount TAPE or feed VALUE, and go on.",
    Stop.ILLEGAL: "Stopped as illegal.",
    Stop.BREAKPOINT: "Breakpoint.",
    Stop.WATCHPOINT: "Watchpoint.",
    Stop.OVERFLOW: "Overflow.",
}


@dataclass(repr=False)
class Reply:
    """A command's answer: lines for a person, and the same as `data` for a program."""

    lines: list[str] = field(default_factory=list)
    data: dict[str, object] = field(default_factory=dict)
    printed: list[Printed] = field(default_factory=list)  # by the machine, during the command
    text_units: Collection[Unit] = ()
    quit: bool = False

    def __repr__(self) -> str:
        """As the debugger would print it, which is also what a notebook shows."""
        return "\n".join([*printed_lines(self.printed, self.text_units), *self.lines])


class Interrupted(KeyboardInterrupt):
    """A move was cancelled. `reply` says what it printed, and where it came to."""

    def __init__(self, reply: Reply) -> None:
        super().__init__()
        self.reply = reply


def printed_lines(printed: Iterable[Printed], text_units: Collection[Unit]) -> list[str]:
    """Text as it is typed. Any other word, the wire's too, has a line with its unit and value."""
    lines = []
    for is_text, words in groupby(printed, lambda each: each.unit in text_units):
        if is_text:
            lines += typed(words, text_units).splitlines()
        else:
            lines += [
                f"{unit.name.lower():11}  {format_word(word)}  {both_ways(word)}"
                for unit, word in words
            ]
    return lines


def latest_printed(debugger: Debugger, words: int) -> list[Printed]:
    return list(islice(reversed(debugger.paper), min(words, len(debugger.paper))))[::-1]


def printed_on_last(
    debugger: Debugger, lines: int, units: Collection[Unit] = tuple(Unit)
) -> list[Printed]:
    """The words that make the last lines printed on these units."""
    text_units, words, ended = debugger.machine.text_units, [], 0
    for each in islice(reversed(debugger.paper), min(lines * _LONGEST_LINE, len(debugger.paper))):
        if ended >= lines + (each.unit in text_units):
            break
        if each.unit in units:
            words.append(each)
            ended += text_of(each.word).count("\n") if each.unit in text_units else 1
    return words[::-1]


def paper_tail(debugger: Debugger, lines: int) -> list[str]:
    """The last lines of the paper, as typed. For a program that types no text, they show the
    wire's words too, and each word's unit and value."""
    if text_units := debugger.machine.text_units:
        return typed(printed_on_last(debugger, lines, TYPEWRITERS), text_units).splitlines()[
            -lines:
        ]
    return [
        f"{unit.name.lower():4.4} {format_word(word)} {likeliest_reading(word):>12}"
        for unit, word in latest_printed(debugger, lines)
    ]


def stop_news(debugger: Debugger) -> str | None:
    """Why the last move ended, unless it came to where it was sent."""
    if debugger.stop == Stop.BREAKPOINT and debugger.machine.next not in debugger.breakpoints:
        return None
    if debugger.stop == Stop.OVERFLOW and debugger.overflowed_at is not None:
        return f"Overflow in {_order_line(debugger, debugger.overflowed_at)}"
    if debugger.stop == Stop.INPUT and takes_moves(debugger.assembly):
        return "It is your turn: move 0, or move 1."
    return _NEWS.get(debugger.stop) if debugger.stop else None


def position(debugger: Debugger) -> Reply:
    machine, view = debugger.machine, debugger.view
    at, cycles = machine.next, machine.cycles
    source = view.source_of(at)
    when = f"orders {machine.orders:,}, time {format_clock(cycles)}"
    adder = None
    if isinstance(machine, HdlMachine):
        registers, (minor, pulse) = machine.registers(), divmod(cycles, MINOR_CYCLE)
        if pulse or registers["step"] not in ("START", "FETCH"):
            step = str(registers["action"]).lower()
            minor %= machine.model.words_per_line
            when += f", in {step} at pulse {pulse} of minor cycle {minor}"
            adder = AdderBits.of(machine) if machine.snapshot(tape=False).registers else None
    data = {name: getattr(machine, name) for name in ("cycles", "orders", "next", "overflow")}
    data |= {"stop": debugger.stop, "label": view.names.get(at), "source": source and str(source)}
    if debugger.stop == Stop.OVERFLOW:
        data["overflowed_at"] = debugger.overflowed_at
    lamp = ", overflow" * machine.overflow
    lines = [_order_line(debugger, at), when + lamp]
    if adder:
        lines.append(f"adder: {adder}")
        data["adder"] = adder._asdict()
    return Reply(lines, data)


@contextmanager
def reporting_move(debugger: Debugger) -> Iterator[Reply]:
    """Fill in the reply to whatever move the block makes."""
    reply, before = Reply(), (debugger.words_printed, _watched(debugger))
    try:
        yield reply
    except KeyboardInterrupt:
        _report_move(debugger, reply, *before)
        raise Interrupted(reply) from None
    _report_move(debugger, reply, *before)


def _report_move(
    debugger: Debugger, reply: Reply, printed_before: int, watched_before: Mapping[int, int]
) -> None:
    where = position(debugger)
    count = max(debugger.words_printed - printed_before, 0)
    reply.printed, reply.text_units = latest_printed(debugger, count), debugger.machine.text_units
    if count > len(reply.printed):
        reply.lines.append(f"Those are the last {len(reply.printed):,} of {count:,} words printed.")
    changes = {
        address: (watched_before[address], word)
        for address, word in _watched(debugger).items()
        if word != watched_before[address]
    }
    news = stop_news(debugger)
    if debugger.stop == Stop.WATCHPOINT and not changes:
        news = "Watchpoint: a watched word was stored again with the value that it had."
    reply.lines += [news] if news else []
    reply.lines += [
        f"{debugger.view.place(address)} was {_word(old)} and is {_word(new)}"
        for address, (old, new) in changes.items()
    ]
    reply.lines += where.lines
    reply.data = where.data | {
        "output": [format_word(word) for _, word in reply.printed],
        "changed": {str(address): format_word(new) for address, (_, new) in changes.items()},
    }


def _order_line(debugger: Debugger, address: int) -> str:
    view, source = debugger.view, debugger.view.line_of(address)
    order = f"{view.place(address)}: {view.order_text(debugger.machine.examine(address), address)}"
    return order + (f"  ({source})" if source else "")


def _word(word: int) -> str:
    return f"{format_word(word)} ({likeliest_reading(word)})"


def _watched(debugger: Debugger) -> Mapping[int, int]:
    memory = debugger.machine.memory() if debugger.watchpoints else []
    return {address: memory[address] for address in sorted(debugger.watchpoints)}
