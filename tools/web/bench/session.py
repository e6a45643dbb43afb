"""A loaded program under the debugger, moved a little at a time so that the page stays alive."""

import time
from collections.abc import Iterable
from contextlib import suppress

from seac.sim.machine import Stop
from seac.sim.progress import listening
from seac.tools.debug import Stride, open_debugger
from seac.tools.debug.game_view import game_state
from seac.tools.debug.report import stop_news
from seac.tools.debug.scope import MOST_PULSES, PulseSampler
from seac.tools.debug.view import format_clock
from seac.tools.game import Settings
from seac.tools.web.bench.work import Files, OpenProgram, game_program
from seac.tools.web.slices import Slicer

_SLICE_SECONDS = 0.006  # leaves most of a frame for the picture
_LONGEST_MOVE_SECONDS = 0.1  # for when a program suddenly becomes slow to simulate


class Session:
    """With no work, the program is Kirsch's game."""

    def __init__(self, work: OpenProgram | None = None, files: Files | None = None) -> None:
        self.work = work
        self.program = work.build(files or {}) if work else game_program(Settings())
        self.tape = work.words_on_tape() if work else []
        self.debugger = open_debugger(self.program, model=(work and work.model) or None)
        self.first_state = self.debugger.snapshot()
        self.debugger.feed(self.tape)
        self.scope = self.debugger.scope = PulseSampler(self.debugger.machine)
        self._slicer = Slicer(_SLICE_SECONDS)
        self._order_lines = self._find_order_lines()
        self._marked: set[int] = set()  # the lines that were given a breakpoint in the margin

    def restart(self) -> None:
        """Go back to the beginning, and keep the breakpoints."""
        self.debugger.load(self.first_state)
        self.debugger.feed(self.tape)

    def extend_tape(self, tape: list[int]) -> bool:
        """Take up a longer tape without starting again, if it begins as the present one does."""
        if tape[: len(self.tape)] != self.tape:
            return False
        self.debugger.feed(tape[len(self.tape) :])
        self.tape = tape
        return True

    def advance(self, pulses: int | None) -> None:
        """Go on by that many pulses or, for None, by as many as fit in a frame."""
        if pulses is None:
            self._slicer.run(self.advance)
            return
        deadline = time.perf_counter() + _LONGEST_MOVE_SECONDS

        def watch_the_time() -> None:
            if time.perf_counter() > deadline:
                raise KeyboardInterrupt

        # A cancelled move finishes its order, which a short one must not be made to do.
        listener = watch_the_time if pulses > MOST_PULSES else None
        with suppress(KeyboardInterrupt), listening(listener):
            self.debugger.step(pulses, Stride.PULSE)

    def set_breakpoints(self, lines: Iterable[int]) -> None:
        """A line that makes no order passes its breakpoint to the next that does."""
        debugger, known = self.debugger, sorted(self._order_lines)
        wanted = {next((each for each in known if each >= line), 0) for line in lines} - {0}
        present = self._breakpoint_lines()
        for line in present.keys() - wanted:
            debugger.clear(present[line])
        for line in wanted - present.keys():
            self._marked.add(line)
            debugger.breakpoints.update(self._order_lines[line])

    def line_of(self, address: int) -> int | None:
        """The line of the visitor's own file that made this word."""
        where = self.debugger.view.source_of(address)
        return where.line if where and self.work and where.file == self.work.name else None

    def status(self) -> dict[str, object]:
        debugger, machine, view = self.debugger, self.debugger.machine, self.debugger.view
        stop = None if debugger.stop == Stop.LIMIT else debugger.stop
        game = game_state(debugger.assembly, machine.memory())
        order = view.order_text(machine.examine(machine.next), machine.next)
        return {
            "cycles": machine.cycles,
            "orders": machine.orders,
            "clock": format_clock(machine.cycles),
            "order": f"{view.place(machine.next)}: {order}",
            "line": self.line_of(machine.next),
            "stop": stop,
            "news": self.news(),
            "overflow": machine.overflow,
            "wordsUnread": machine.words_unread,
            "wordsPrinted": debugger.words_printed,
            "breakpoints": sorted(self._breakpoint_lines()),
            "score": game and f"Animal {game.animal_score:,}, opponent {game.opponent_score:,}",
        }

    def news(self) -> str:
        """Why the machine stopped by itself."""
        if self.debugger.stop == Stop.INPUT:
            return "The tape has run out. Add words to it in the Workbench, and run on."
        return stop_news(self.debugger) or ""

    def _find_order_lines(self) -> dict[int, list[int]]:
        """Where control enters each line of the visitor's file. A macro's line has many places."""
        assembly, holds_order = self.program.assembly, self.debugger.view.holds_order
        return {
            line: orders
            for (file, line), starts in (assembly.line_starts.items() if assembly else ())
            if self.work and file == self.work.name and (orders := [*filter(holds_order, starts)])
        }

    def _breakpoint_lines(self) -> dict[int, list[int]]:
        """Those set in the margin, and any set by a command."""
        breakpoints, orders = self.debugger.breakpoints, self._order_lines
        self._marked = {line for line in self._marked if breakpoints.intersection(orders[line])}
        lines = {line: orders[line] for line in self._marked}
        for address in breakpoints.difference(*lines.values()):
            if line := self.line_of(address):
                lines[line] = [*lines.get(line, []), address]
        return lines
