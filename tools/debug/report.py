"""What the debugger says after the machine has moved."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from seac.hdl.isa import MINOR_CYCLE, WORDS_PER_LINE
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.machine import Printed, Stop
from seac.sim.words import format_word
from seac.tools.debug.debugger import Debugger
from seac.tools.debug.view import both_ways, format_clock, likeliest_reading

_NEWS = {
    Stop.HALT: "Halted.",
    Stop.INPUT: "Out of input: mount TAPE or feed VALUE, and go on.",
    Stop.ILLEGAL: "Stopped as illegal.",
    Stop.BREAKPOINT: "Breakpoint.",
    Stop.WATCHPOINT: "Watchpoint.",
}


@dataclass(repr=False)
class Reply:
    """A command's answer: lines for a person, and the same as `data` for a program."""

    lines: list[str] = field(default_factory=list)
    data: dict[str, object] = field(default_factory=dict)
    printed: list[Printed] = field(default_factory=list)  # by the machine, during the command
    quit: bool = False

    def __repr__(self) -> str:
        """As the debugger would print it, which is also what a notebook shows."""
        return "\n".join([*map(paper_line, self.printed), *self.lines])


def paper_line(printed: Printed) -> str:
    return f"{printed.unit.name.lower():11}  {format_word(printed.word)}  {both_ways(printed.word)}"


def latest_printed(debugger: Debugger, count: int) -> list[Printed]:
    return list(islice(reversed(debugger.paper), min(count, len(debugger.paper))))[::-1]


def position(debugger: Debugger) -> Reply:
    machine, view = debugger.machine, debugger.view
    at, cycles = machine.next, machine.cycles
    source = view.source_of(at)
    order = f"{view.place(at)}: {view.order_text(machine.examine(at))}"
    when = f"orders {machine.orders:,}, time {format_clock(cycles)}"
    if isinstance(machine, HdlMachine):  # not by a snapshot, which would copy a long tape
        registers, (minor, pulse) = machine.registers(), divmod(cycles, MINOR_CYCLE)
        if pulse or registers["step"] not in ("START", "FETCH"):
            step = str(registers["action"]).lower()
            when += f", in {step} at pulse {pulse} of minor cycle {minor % WORDS_PER_LINE}"
    data = {name: getattr(machine, name) for name in ("cycles", "orders", "next", "overflow")}
    data |= {"stop": debugger.stop, "label": view.names.get(at), "source": source and str(source)}
    lamp = ", overflow" * machine.overflow
    return Reply([order + (f"  ({source.brief})" if source else ""), when + lamp], data)


@contextmanager
def reporting_move(debugger: Debugger) -> Iterator[Reply]:
    """Fill in the reply to whatever move the block makes."""
    reply = Reply()
    printed_before, watched_before = debugger.words_printed, _watched(debugger)
    yield reply
    where = position(debugger)
    count = max(debugger.words_printed - printed_before, 0)
    reply.printed = latest_printed(debugger, count)
    if count > len(reply.printed):
        reply.lines.append(f"Those are the last {len(reply.printed):,} of {count:,} words printed.")
    changes = {
        address: (watched_before[address], word)
        for address, word in _watched(debugger).items()
        if word != watched_before[address]
    }
    news = _NEWS.get(debugger.stop) if debugger.stop else None
    if debugger.stop == Stop.WATCHPOINT and not changes:
        news = "Watchpoint: a watched word was stored again with the value that it had."
    if debugger.stop == Stop.BREAKPOINT and debugger.machine.next not in debugger.breakpoints:
        news = None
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


def _word(word: int) -> str:
    return f"{format_word(word)} ({likeliest_reading(word)})"


def _watched(debugger: Debugger) -> Mapping[int, int]:
    memory = debugger.machine.memory() if debugger.watchpoints else []
    return {address: memory[address] for address in sorted(debugger.watchpoints)}
