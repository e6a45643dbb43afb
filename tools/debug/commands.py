"""The commands, as typed at the front panel, in a script or down a pipe."""

import inspect
import os
import re
import shlex
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from seac.hdl.isa import MEMORY_WORDS
from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.errors import SeacError
from seac.sim.machine import Stop
from seac.sim.paper import typed
from seac.sim.words import format_word, from_int
from seac.tools.asm.mistakes import quoted, suggestion
from seac.tools.common.files import check_output
from seac.tools.debug import values
from seac.tools.debug.debugger import Debugger, Stride
from seac.tools.debug.game_view import game_state, takes_moves
from seac.tools.debug.lookahead import trial_trigger
from seac.tools.debug.report import (
    Interrupted,
    Reply,
    position,
    printed_lines,
    printed_on_last,
    reporting_move,
)
from seac.tools.debug.view import loop_digits
from seac.tools.formats import parse_value, read_tape
from seac.tools.snapshot_file import check_snapshot_name, read_snapshot, write_snapshot

MAX_LINE = 1 << 16  # characters
_LISTED_LINES = 11
_LOOPS = ("beta", "accumulator", "multiplier")
_STRIDES = {"order": Stride.ORDER, "minor": Stride.MINOR_CYCLE, "pulse": Stride.PULSE}
_ANOTHER_PROGRAM = (
    "That is another program, or this one with other settings, so the labels are set aside and "
    "the breakpoints cleared. To have labels, open the debugger as it was when you saved."
)

Handler = Callable[..., Reply]


class DebuggerCommand(NamedTuple):
    names: list[str]
    arguments: str
    handler: Handler

    @property
    def usage(self) -> str:
        return f"{self.names[0]} {self.arguments}".rstrip()

    def misuse(self) -> SeacError:
        return SeacError(f"write it as: {self.usage}")


COMMANDS: dict[str, DebuggerCommand] = {}  # by each of their names


def execute(debugger: Debugger, line: str) -> Reply:
    """Carry out one line. A mistake in it raises `SeacError` and changes nothing. A cancelled
    move raises `Interrupted`."""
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
        raise command.misuse() from None
    try:
        reply = command.handler(debugger, *arguments)
    except KeyboardInterrupt as cancelled:
        reply = cancelled.reply if isinstance(cancelled, Interrupted) else position(debugger)
        reply.data = {"command": command.names[0], **reply.data}
        raise Interrupted(reply) from None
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
        COMMANDS.update(
            dict.fromkeys(names.split(), DebuggerCommand(names.split(), arguments, handler))
        )
        return handler

    return register


def _distance(count: str, unit: str | None) -> tuple[int, Stride]:
    if unit is None and count.lower().removesuffix("s") in _STRIDES:
        count, unit = "1", count
    stride = _STRIDES.get((unit or "order").lower().removesuffix("s"))
    if stride is None:
        raise SeacError("a step is counted in orders, minors or pulses")
    return values.parse_count(count), stride


def _span(debugger: Debugger, place: str, count: str | None = None) -> list[int]:
    """That many words or, for the bare label of a table, the whole table. A line of source stands
    for every word that it made."""
    firsts = debugger.addresses(place)
    if count is not None:
        words = values.parse_count(count)
    else:
        words = 1 if re.search(r"^\d|[+:-]", place) else debugger.view.table_length(firsts[0])
    spans = (range(first, min(first + words, MEMORY_WORDS)) for first in firsts)
    return list(dict.fromkeys(address for span in spans for address in span))


def _split_condition(words: Sequence[str]) -> tuple[Sequence[str], str | None]:
    """What comes before `if`, and what comes after it. The first word may be a label `if`."""
    for at, word in enumerate(words):
        if at and word.lower() == "if":
            return words[:at], " ".join(words[at + 1 :])
    return words, None


def _means_overflow(debugger: Debugger, words: Sequence[str]) -> bool:
    """The `on` is needed only by a program that has a label `overflow`."""
    text, labels = " ".join(words).lower(), debugger.assembly.symbols if debugger.assembly else {}
    return text == "on overflow" or (text == "overflow" and text not in labels)


def _path(file: str) -> Path:
    return Path(os.path.expanduser(file))  # noqa: PTH111 (Path's raises for an unknown ~user)


@_command("step s", "[N] [UNIT]")
def _step(debugger: Debugger, count: str = "1", unit: str | None = None) -> Reply:
    """Go on by N orders, minors (minor cycles) or pulses."""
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
    """Go to a game's next trial, or to trial N."""
    if trial is None:
        return _go(debugger, str(min(trial_trigger(debugger.assembly).addresses)))
    stop = debugger.go_to_trial(values.parse_count(trial))
    reply = position(debugger)
    if stop != Stop.LIMIT:
        reply.lines.insert(0, f"The machine stopped before that trial ({stop}).")
    return reply


@_command("move", "0|1")
def _move(debugger: Debugger, move: str) -> Reply:
    """Play against the animal, as the opponent human."""
    if not takes_moves(debugger.assembly):
        raise SeacError("only a game whose opponent is human takes your moves")
    if move not in ("0", "1"):
        raise SeacError(f"a move is 0 or 1, not {quoted(move)}")
    if debugger.stop == Stop.HALT:
        raise SeacError("the game is over")
    debugger.feed([from_int(int(move))])
    reply = _go(debugger)
    game = game_state(debugger.assembly, debugger.machine.memory())
    stop = reply.data["stop"]
    if game and stop in (Stop.INPUT, Stop.HALT):
        winner = "The animal wins" if game.animal_move == game.opponent_move else "You win"
        reply.lines = [
            f"You played {game.opponent_move} and the animal {game.animal_move}. {winner}.",
            f"The animal has {game.animal_score:,} and you have {game.opponent_score:,}. "
            + ("The game is over." if stop == Stop.HALT else "Your move."),
        ]
        reply.printed = []
        reply.data |= game._asdict()
    return reply


@_command("speed", "[SPEED]")
def _speed(debugger: Debugger, speed: str | None = None) -> Reply:
    """That of go: max, 1954, 60x or 1/1000x."""
    if speed is not None:
        debugger.speed = values.parse_speed(speed)
    return Reply([f"speed {values.format_speed(debugger.speed)}"], {"speed": debugger.speed})


@_command("break b", "[PLACE] [if TEST]")
def _break(debugger: Debugger, *words: str) -> Reply:
    """Stop before the order at PLACE, or on overflow."""
    places, condition = _split_condition(words)
    if _means_overflow(debugger, words):
        debugger.stop_on_overflow = True
    elif len(places) > 1:
        raise COMMANDS["break"].misuse()
    elif places:
        debugger.break_at(places[0], condition)
    return _marks(debugger)


@_command("watch w", "[PLACE] [N] [if TEST]")
def _watch(debugger: Debugger, *words: str) -> Reply:
    """Stop after a store to a word, a table or N words."""
    span, condition = _split_condition(words)
    if len(span) > 2:
        raise COMMANDS["watch"].misuse()
    if span:
        debugger.watch(_span(debugger, *span), condition)
    return _marks(debugger)


@_command("clear delete", "[PLACE] [N]")
def _clear(debugger: Debugger, place: str | None = None, count: str | None = None) -> Reply:
    """Remove the marks there, or on overflow, or all."""
    marked = debugger.breakpoints | debugger.watchpoints
    if place is None:
        debugger.clear(marked)
        debugger.stop_on_overflow = False
    elif _means_overflow(debugger, [place] if count is None else [place, count]):
        debugger.stop_on_overflow = False
    elif cleared := marked.intersection(_span(debugger, place, count)):
        debugger.clear(cleared)
    else:
        raise SeacError(f"there is no breakpoint or watchpoint at {quoted(place)}")
    return _marks(debugger)


def _marks(debugger: Debugger) -> Reply:
    breakpoints, watchpoints = sorted(debugger.breakpoints), sorted(debugger.watchpoints)
    break_tests = {at: f" if {each.text}" for at, each in debugger.break_conditions.items()}
    watch_tests = {at: f" if {each.text}" for at, each in debugger.watch_conditions.items()}
    lines = [f"break at {debugger.view.place(at)}{break_tests.get(at, '')}" for at in breakpoints]
    runs = groupby(enumerate(watchpoints), lambda at: (at[1] - at[0], watch_tests.get(at[1], "")))
    for (_, test), run in runs:
        first, *more = (address for _, address in run)
        lines.append(f"watch {debugger.view.place(first)}{f' to {more[-1]}' if more else ''}{test}")
    lines += ["break on overflow"] * debugger.stop_on_overflow
    data: dict[str, object] = {
        "breakpoints": breakpoints,
        "watchpoints": watchpoints,
        "break_conditions": {str(at): each.text for at, each in debugger.break_conditions.items()},
        "watch_conditions": {str(at): each.text for at, each in debugger.watch_conditions.items()},
        "on_overflow": debugger.stop_on_overflow,
    }
    return Reply(lines or ["There are no breakpoints or watchpoints."], data)


@_command("examine x", "PLACE [N], ...")
def _examine(debugger: Debugger, *words: str) -> Reply:
    """Show a word, a table or N words, at each place."""
    addresses = [at for span in values.parse_spans(words) for at in _span(debugger, *span)]
    if not addresses:
        raise COMMANDS["examine"].misuse()
    if len(addresses) > MEMORY_WORDS:
        addresses = list(dict.fromkeys(addresses))
    found = [(address, debugger.examine(address)) for address in addresses]
    return Reply(
        [debugger.view.word_line(*each) for each in found],
        {
            "address": addresses[0],
            "addresses": addresses,
            "words": [format_word(word) for _, word in found],
        },
    )


@_command("deposit d", "PLACE VALUE")
def _deposit(debugger: Debugger, place: str, value: str, *operands: str) -> Reply:
    """Store 3, 1.5, 60000000000+ or add a, b, sum, next."""
    if operands:
        debugger.deposit(place, values.parse_order(" ".join([value, *operands]), debugger.address))
    else:
        debugger.deposit(place, parse_value(value))
    return _examine(debugger, str(debugger.address(place)), "1")


@_command("jump", "PLACE")
def _jump(debugger: Debugger, place: str) -> Reply:
    """Take the next order from PLACE."""
    debugger.jump(place)
    return position(debugger)


@_command("where stop")
def _where(debugger: Debugger) -> Reply:
    """Show the present order, and the time."""
    return position(debugger)


@_command("list l", "[PLACE]")
def _list(debugger: Debugger, place: str | None = None) -> Reply:
    """Show the source round the present order, or PLACE."""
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
        raise SeacError("this engine shows no registers: they need the rtl one")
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
    """Show the last N lines printed."""
    lines = values.parse_count(count)
    printed, text_units = printed_on_last(debugger, lines), debugger.machine.text_units
    paper = typed(printed, text_units).splitlines(keepends=True)[-lines:]
    return Reply(
        printed_lines(printed, text_units)[-lines:] or ["Nothing has been printed."],
        {"output": [format_word(word) for _, word in printed], "paper": "".join(paper)},
    )


@_command("mount", "TAPE")
def _mount(debugger: Debugger, tape: str) -> Reply:
    """Add a tape's words after any that are unread."""
    return _add_to_tape(debugger, read_tape(_path(tape)))


@_command("feed", "VALUE...")
def _feed(debugger: Debugger, value: str, *more: str) -> Reply:
    """The same, with the words typed here."""
    return _add_to_tape(debugger, [parse_value(each) for each in (value, *more)])


def _add_to_tape(debugger: Debugger, words: list[int]) -> Reply:
    debugger.feed(words)
    unread = debugger.machine.words_unread
    return Reply([f"Words unread on the tape: {unread:,}"], {"unread": unread})


@_command("save", "FILE.snapshot")
def _save(debugger: Debugger, file: str) -> Reply:
    """Write the whole state to a file."""
    path = _path(file)
    check_snapshot_name(path)
    check_output(path, kind=".snapshot")
    write_snapshot(path, debugger.snapshot())
    return Reply([f"Saved {file}."], {"file": file})


@_command("load", "FILE.snapshot")
def _load(debugger: Debugger, file: str) -> Reply:
    """Take it up again, with its own model and tubes."""
    labelled = debugger.assembly is not None
    debugger.load(read_snapshot(_path(file)))
    reply = position(debugger)
    reply.data["labelled"] = debugger.assembly is not None
    if labelled and debugger.assembly is None:
        reply.lines.insert(0, _ANOTHER_PROGRAM)
    return reply


@_command("help h ?")
def _help(debugger: Debugger, topic: str = "") -> Reply:
    """Show this list."""
    commands = [each for name, each in COMMANDS.items() if name == each.names[0]]
    if topic.lower() in COMMANDS:
        commands = [COMMANDS[topic.lower()]]
    lines = [f"{each.usage:28}{each.handler.__doc__}" for each in commands]
    lines.append("A PLACE is an address, a label, label+3 or file.seac:12.")
    lines.append("A TEST is such as count >= 5, or x < y and n != 0.")
    return Reply(lines, {"lines": lines})


@_command("quit q exit")
def _quit(debugger: Debugger) -> Reply:
    """Leave."""
    return Reply(quit=True)
