"""The commands, as typed at the front panel, in a script or down a pipe."""

import inspect
import os
import re
import shlex
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from seac.hdl.isa import MEMORY_WORDS
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.errors import SeacError
from seac.sim.machine import Stop
from seac.sim.words import format_word
from seac.tools.asm.mistakes import quoted, suggestion
from seac.tools.debug import values
from seac.tools.debug.debugger import Debugger, Stride
from seac.tools.debug.report import Reply, latest_printed, paper_line, position, reporting_move
from seac.tools.debug.view import loop_digits
from seac.tools.formats import read_tape
from seac.tools.snapshot_file import check_snapshot_name, read_snapshot, write_snapshot
from seac.tools.waveform.trigger import trial_trigger

MAX_LINE = 1 << 16  # characters
_LISTED_LINES = 11
_LOOPS = ("beta", "accumulator", "multiplier")
_STRIDES = {"order": Stride.ORDER, "minor": Stride.MINOR_CYCLE, "pulse": Stride.PULSE}

Handler = Callable[..., Reply]


class Command(NamedTuple):
    names: list[str]
    arguments: str
    handler: Handler

    @property
    def usage(self) -> str:
        return f"{self.names[0]} {self.arguments}".rstrip()


COMMANDS: dict[str, Command] = {}  # by each of their names


def execute(debugger: Debugger, line: str) -> Reply:
    """Carry out one line. A mistake in it raises `SeacError` and changes nothing."""
    name, *arguments = _split(line) or [""]
    if not name:
        return Reply()
    command = COMMANDS.get(name.lower())
    if command is None:
        hint = suggestion(name.lower(), COMMANDS) or "; help lists them"
        raise SeacError(f"there is no command {quoted(name)}{hint}")
    try:
        inspect.signature(command.handler).bind(debugger, *arguments)
    except TypeError:
        raise SeacError(f"write it as: {command.usage}") from None
    reply = command.handler(debugger, *arguments)
    reply.data = {"command": command.names[0], **reply.data}
    return reply


def _split(line: str) -> list[str]:
    if len(line) > MAX_LINE or "\0" in line:
        raise SeacError(f"a command is a line of UTF-8 text, of {MAX_LINE:,} characters at most")
    words = shlex.shlex("" if line.lstrip().startswith("#") else line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, ";", ""
    words.whitespace += "\xa0"
    try:
        return list(words)
    except ValueError:
        raise SeacError("a quotation mark is not closed") from None


def _command(names: str, arguments: str = "") -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        COMMANDS.update(dict.fromkeys(names.split(), Command(names.split(), arguments, handler)))
        return handler

    return register


def _distance(count: str, unit: str | None) -> tuple[int, Stride]:
    if unit is None and count.lower().removesuffix("s") in _STRIDES:
        count, unit = "1", count
    stride = _STRIDES.get((unit or "order").lower().removesuffix("s"))
    if stride is None:
        raise SeacError("a step is counted in orders, minors or pulses")
    return values.parse_count(count), stride


def _span(debugger: Debugger, place: str, count: str | None) -> range:
    """That many words or, for the bare label of a table, the whole table."""
    first = debugger.address(place)
    if count is not None:
        words = values.parse_count(count)
    else:
        words = 1 if re.search(r"^\d|[+-]", place) else debugger.view.table_length(first)
    return range(first, min(first + words, MEMORY_WORDS))


def _path(file: str) -> Path:
    return Path(os.path.expanduser(file))  # noqa: PTH111 (Path's raises for an unknown ~user)


@_command("step s", "[N] [UNIT]")
def _step(debugger: Debugger, count: str = "1", unit: str | None = None) -> Reply:
    """Carry out N orders, minors (minor cycles) or pulses."""
    with reporting_move(debugger) as reply:
        debugger.step(*_distance(count, unit))
    return reply


@_command("back", "[N] [UNIT]")
def _back(debugger: Debugger, count: str = "1", unit: str | None = None) -> Reply:
    """Undo them."""
    debugger.back(*_distance(count, unit))
    return position(debugger)


@_command("go g run continue c until", "[PLACE]")
def _go(debugger: Debugger, place: str | None = None) -> Reply:
    """Run until the machine stops, or comes to PLACE."""
    with reporting_move(debugger) as reply:
        debugger.go(place)
    return reply


@_command("trial", "[N]")
def _trial(debugger: Debugger, trial: str | None = None) -> Reply:
    """Go to a game's next trial, or forward or back to trial N."""
    if trial is None:
        return _go(debugger, str(trial_trigger(debugger.assembly, 1).address))
    stop = debugger.go_to_trial(values.parse_count(trial))
    reply = position(debugger)
    if stop != Stop.LIMIT:
        reply.lines.insert(0, f"The machine stopped before that trial ({stop}).")
    return reply


@_command("speed", "[SPEED]")
def _speed(debugger: Debugger, speed: str | None = None) -> Reply:
    """That of go: max, 1954, 60x or 1/1000x."""
    if speed is not None:
        debugger.speed = values.parse_speed(speed)
    return Reply([f"speed {values.format_speed(debugger.speed)}"], {"speed": debugger.speed})


@_command("break b", "[PLACE]")
def _break(debugger: Debugger, place: str | None = None) -> Reply:
    """Stop before the order at PLACE."""
    if place is not None:
        debugger.breakpoints.add(debugger.address(place))
    return _marks(debugger)


@_command("watch w", "[PLACE] [N]")
def _watch(debugger: Debugger, place: str | None = None, count: str | None = None) -> Reply:
    """Stop after a store to a word, a table or N words."""
    if place is not None:
        debugger.watchpoints.update(_span(debugger, place, count))
    return _marks(debugger)


@_command("clear delete", "[PLACE] [N]")
def _clear(debugger: Debugger, place: str | None = None, count: str | None = None) -> Reply:
    """Remove breakpoints and watchpoints there, or all."""
    cleared = set(range(MEMORY_WORDS) if place is None else _span(debugger, place, count))
    if place is not None and not cleared & (debugger.breakpoints | debugger.watchpoints):
        raise SeacError(f"there is no breakpoint or watchpoint at {quoted(place)}")
    debugger.breakpoints -= cleared
    debugger.watchpoints -= cleared
    return _marks(debugger)


def _marks(debugger: Debugger) -> Reply:
    breakpoints, watchpoints = sorted(debugger.breakpoints), sorted(debugger.watchpoints)
    lines = [f"break at {debugger.view.place(address)}" for address in breakpoints]
    for _, run in groupby(enumerate(watchpoints), lambda pair: pair[1] - pair[0]):
        first, *more = (address for _, address in run)
        lines.append(f"watch {debugger.view.place(first)}" + (f" to {more[-1]}" if more else ""))
    data: dict[str, object] = {"breakpoints": breakpoints, "watchpoints": watchpoints}
    return Reply(lines or ["There are no breakpoints or watchpoints."], data)


@_command("examine x", "PLACE [N]")
def _examine(debugger: Debugger, place: str, count: str | None = None) -> Reply:
    """Show a word, a table or N words."""
    words = {at: debugger.examine(at) for at in _span(debugger, place, count)}
    return Reply(
        [debugger.view.word_line(*item) for item in words.items()],
        {"address": min(words), "words": [format_word(word) for word in words.values()]},
    )


@_command("deposit d", "PLACE VALUE")
def _deposit(debugger: Debugger, place: str, value: str, *operands: str) -> Reply:
    """Store 3, 1.5, 60000000000+ or add a, b, sum, next."""
    if operands:
        debugger.deposit(place, values.parse_order(" ".join([value, *operands]), debugger.address))
    else:
        debugger.deposit(place, values.parse_value(value))
    return _examine(debugger, place, "1")


@_command("jump", "PLACE")
def _jump(debugger: Debugger, place: str) -> Reply:
    """Take the next order from PLACE."""
    debugger.jump(place)
    return position(debugger)


@_command("where stop")
def _where(debugger: Debugger) -> Reply:
    """Show the order in hand, and the time."""
    return position(debugger)


@_command("list l", "[PLACE]")
def _list(debugger: Debugger, place: str | None = None) -> Reply:
    """Show the source round the order in hand, or PLACE."""
    machine = debugger.machine
    address = machine.next if place is None else debugger.address(place)
    lines = [
        f"{'>' if machine.next in row.addresses else ' '}{row.number:5}  {row.text}".rstrip()
        for row in debugger.view.rows_around(address, machine.memory(), _LISTED_LINES)
    ]
    return Reply(lines, {"lines": lines})


@_command("registers r")
def _registers(debugger: Debugger) -> Reply:
    """Show every register of the HDL."""
    machine = debugger.machine
    if not isinstance(machine, HdlMachine):
        raise SeacError("this engine shows no registers: they need --engine rtl")
    registers = machine.registers()
    registers |= {name: loop_digits(int(registers[name]), machine.cycles) for name in _LOOPS}
    cells = [f"{name:20}{_register(name, value):>13}" for name, value in registers.items()]
    lines = ["      ".join(cells[at : at + 2]) for at in range(0, len(cells), 2)]
    return Reply(lines, {"registers": registers})


def _register(name: str, value: int | str) -> str:
    if isinstance(value, str):
        return value.lower()
    if name in ("order", "io_register"):
        return format_word(value)
    return f"{value:012X}" if name in (*_LOOPS, "shift_register", "pickup") else str(value)


@_command("paper", "[N]")
def _paper(debugger: Debugger, count: str = "20") -> Reply:
    """Show the last N words printed."""
    printed = latest_printed(debugger, values.parse_count(count))
    lines = [*map(paper_line, printed)] or ["Nothing has been printed."]
    return Reply(lines, {"output": [format_word(word) for _, word in printed]})


@_command("mount", "TAPE")
def _mount(debugger: Debugger, tape: str) -> Reply:
    """Add a tape's words after any that are unread."""
    return _add_to_tape(debugger, read_tape(_path(tape)))


@_command("feed", "VALUE...")
def _feed(debugger: Debugger, value: str, *more: str) -> Reply:
    """The same, with the words typed here."""
    return _add_to_tape(debugger, [values.parse_value(each) for each in (value, *more)])


def _add_to_tape(debugger: Debugger, words: list[int]) -> Reply:
    debugger.feed(words)
    unread = len(debugger.machine.snapshot().tape)
    return Reply([f"Words unread on the tape: {unread:,}"], {"unread": unread})


@_command("save", "FILE.snapshot")
def _save(debugger: Debugger, file: str) -> Reply:
    """Write the whole state to a file."""
    path = _path(file)
    check_snapshot_name(path)
    write_snapshot(path, debugger.machine.snapshot())
    return Reply([f"Saved {file}."], {"file": file})


@_command("load", "FILE.snapshot")
def _load(debugger: Debugger, file: str) -> Reply:
    """Take it up again, keeping this program's labels."""
    debugger.load(read_snapshot(_path(file)))
    return position(debugger)


@_command("help h ?")
def _help(debugger: Debugger, topic: str = "") -> Reply:
    """Show this list."""
    commands = [each for name, each in COMMANDS.items() if name == each.names[0]]
    if topic.lower() in COMMANDS:
        commands = [COMMANDS[topic.lower()]]
    lines = [f"{each.usage:21}{each.handler.__doc__}" for each in commands]
    lines.append("A PLACE is an address, a label, label+3 or file.seac:12.")
    return Reply(lines, {"lines": lines})


@_command("quit q exit")
def _quit(debugger: Debugger) -> Reply:
    """Leave."""
    return Reply(quit=True)
