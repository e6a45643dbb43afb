"""The calls that look into the loaded machine, change it by hand, or take a file from it."""

from functools import lru_cache
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from seac.hdl.isa import MEMORY_WORDS, Order, Unit
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import Stop
from seac.sim.paper import TYPEWRITERS, typed
from seac.sim.words import format_word
from seac.tools.debug import execute
from seac.tools.debug.commands import COMMANDS
from seac.tools.debug.report import printed_on_last
from seac.tools.debug.view import ProgramView, both_ways
from seac.tools.formats import parse_tape
from seac.tools.snapshot_file import format_snapshot
from seac.tools.waveform import Window, record_waveform
from seac.tools.web.bench.running import session
from seac.tools.web.bench.work import TAPE_NAME
from seac.tools.web.dispatch import exposed

Record = dict[str, object]

PAPER_LINES = 500  # the last are shown, so that endless printing does not grow the page
PAPER_CHARACTERS = 40_000
WIRE_WORDS = 100
WAVEFORM_PULSES = 100_000
# The others could run for ever, or name files, and have buttons.
_COMMANDS = ("break", "watch", "clear", "examine", "deposit", "jump", "where", "registers")


@exposed
def set_breakpoints(lines: list[int]) -> None:
    session().set_breakpoints(lines)


@exposed
def extend_tape(tape: str) -> bool:
    return session().extend_tape(parse_tape(TAPE_NAME, tape))


@exposed
def output() -> Record:
    """The end of the paper, and the last words on the wire."""
    debugger = session().debugger
    printed = printed_on_last(debugger, PAPER_LINES, TYPEWRITERS)
    paper = typed(printed, debugger.machine.text_units)
    wire = printed_on_last(debugger, WIRE_WORDS, [Unit.WIRE])
    shown = len(printed) + len(wire)
    return {
        "paper": paper[-PAPER_CHARACTERS:],
        "wire": "\n".join(f"{format_word(word)}  {both_ways(word)}" for _, word in wire),
        "whole": shown == debugger.words_printed and len(paper) <= PAPER_CHARACTERS,
    }


@exposed
def memory() -> list[Record]:
    """The variables of the visitor's file, the rest of the program, and any other word but 0."""
    debugger = session().debugger
    view, words = debugger.view, debugger.machine.memory()
    assembled = list(debugger.assembly.lines) if debugger.assembly else []
    own = [at for at in assembled if session().line_of(at) and at in view.names]
    variables = [at for at in own if not view.holds_order(at)]
    filled = [at for at, word in enumerate(words) if word]
    return [
        {
            "address": address,
            "name": view.names.get(address, ""),
            "word": format_word(words[address]),
            "meaning": _meaning(view, address, words[address]),
        }
        for address in dict.fromkeys(variables + assembled + filled)
    ]


@lru_cache(maxsize=2 * MEMORY_WORDS)
def _meaning(view: ProgramView, address: int, word: int) -> str:
    """With no source to tell orders from numbers, any word that is a legal order is read as one."""
    is_order = view.holds_order(address) if view.assembly else Order.decode(word).legal
    return view.order_text(word, address) if is_order else both_ways(word)


@exposed
def command(line: str) -> list[str]:
    """One of the debugger's commands that do not move the machine."""
    name = (line.split() or ["help"])[0].lower()
    if name in COMMANDS["help"].names:
        return [
            f"{COMMANDS[each].usage}\n    {COMMANDS[each].handler.__doc__}" for each in _COMMANDS
        ]
    if name not in COMMANDS or COMMANDS[name].names[0] not in _COMMANDS:
        raise SeacError(f"the commands here are {', '.join(_COMMANDS)} and help")
    return execute(session().debugger, line).lines


@exposed
def snapshot_file() -> Record:
    state = session().debugger.snapshot()
    return _file(
        ".snapshot", format_snapshot(state), f"It holds the machine at pulse {state.cycles:,}."
    )


@exposed
def paper_file() -> Record:
    debugger = session().debugger
    lost = debugger.words_printed > len(debugger.paper)
    note = f"It holds the last {len(debugger.paper):,} words." if lost else ""
    return _file(".txt", typed(debugger.paper, debugger.machine.text_units), note)


@exposed
def waveform_file() -> Record:
    """The pulses to come or, if the machine has stopped for good, the first. A copy is run."""
    debugger = session().debugger
    over = debugger.stop in (Stop.HALT, Stop.ILLEGAL, Stop.INPUT)
    machine = create_machine(session().first_state if over else debugger.snapshot())
    machine.feed(session().tape if over else [])
    window = Window(for_cycles=WAVEFORM_PULSES)
    with TemporaryDirectory() as folder:
        path = Path(folder, "waveform.vcd")
        with record_waveform(path, window, assembly=debugger.assembly) as waveform:
            waveform.run(machine, max_cycles=machine.cycles + WAVEFORM_PULSES)
        pulses = waveform.cycles
        note = f"It holds pulses {pulses.start:,} to {pulses.stop:,}."
        return _file(".vcd", path.read_text(encoding="utf-8"), note)


def _file(suffix: str, text: str, note: str) -> Record:
    work = session().work
    return {
        "name": PurePath(work.name if work else "game").stem + suffix,
        "text": text,
        "note": note,
    }
