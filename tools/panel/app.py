"""The panel's layout and keys. Every key stands for one of the debugger's commands."""

import asyncio
import signal
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.events import Event, Key
from textual.message import Message
from textual.theme import Theme
from textual.widgets import Footer, Static

from seac.sim.engines.hdl.machine import HdlMachine
from seac.sim.errors import SeacError
from seac.tools.debug import Debugger, Reply
from seac.tools.debug.game_view import game_state, takes_moves
from seac.tools.debug.scope import PulseSampler
from seac.tools.debug.view import printable
from seac.tools.panel import colours
from seac.tools.panel.command_line import CommandLine
from seac.tools.panel.memories import DelayLines, Raster
from seac.tools.panel.panes import Adder, ControlPane, Lamps, Pane, Paper, SourcePane
from seac.tools.panel.worker import FRAME_SECONDS, CommandWorker

_EXIT_INTERRUPTED = 128 + signal.SIGINT
_WIDE = 120  # columns
_SPEEDS = (1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1, 10, 100, None)
_THEME = Theme(
    "seac",
    primary=colours.NEON,
    accent=colours.NEON,
    foreground=colours.TEXT,
    background=colours.BACKGROUND,
    panel=colours.ENAMEL,
    variables={"dim": colours.DIM, "faint": colours.FAINT},
)
_KEYS = (
    "Keys: space runs and stops; s, m and p step an order, a minor cycle and a pulse; S, M and P "
    "step back; t goes to the next trial; 0 and 1 play against the animal; b sets or clears a "
    "breakpoint here; + and - change the speed; PgUp and PgDn scroll this. "
    "After : type any of these."
)
_key = partial(Binding, priority=True)  # so that keys act in the order in which they were typed


class Answered(Message):
    def __init__(self, outcome: Reply | SeacError) -> None:
        super().__init__()
        self.outcome = outcome


class FrontPanel(App[None]):
    """`numbers` are the addresses of a learner's numbers, which the raster shows by value."""

    TITLE = "seac debug"
    CSS_PATH = "panel.tcss"
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (36, "-high")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        _key("space", "go_or_stop", "run"),
        _key("s", "send('step')", "order"),
        _key("m", "send('step minor')", "minor"),
        _key("p", "send('step pulse')", "pulse"),
        _key("S", "send('back')", "back"),
        _key("M", "send('back minor')", show=False),
        _key("P", "send('back pulse')", show=False),
        _key("t", "send('trial')", show=False),
        _key("0", "send('move 0')", show=False),
        _key("1", "send('move 1')", show=False),
        _key("b", "toggle_breakpoint", show=False),
        _key("plus,equals_sign", "change_speed(1)", "speed", key_display="+-"),
        _key("minus", "change_speed(-1)", show=False),
        _key("colon,enter", "type", "command"),
        _key("question_mark", "send('help')", "help"),
        _key("pageup", "scroll_reply(-1)", show=False),
        _key("pagedown", "scroll_reply(1)", show=False),
        _key("q", "quit", "quit"),
        _key("ctrl+c", "interrupt", show=False),
    ]

    def __init__(self, debugger: Debugger, title: str = "", numbers: range = range(0)) -> None:
        super().__init__()
        self.register_theme(_THEME)
        self.theme = _THEME.name
        if isinstance(debugger.machine, HdlMachine):
            debugger.scope = debugger.scope or PulseSampler(debugger.machine)
        self.worker = CommandWorker(debugger, lambda outcome: self.post_message(Answered(outcome)))
        self._debugger = debugger
        self._assembly = debugger.assembly
        self._subject = printable(title)
        self._numbers = numbers
        self._command_line = CommandLine()
        self._drawn = self.worker.frame

    def open(self) -> int:
        """Take over the terminal until the user leaves. Returns the exit status."""
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            return asyncio.run(self.open_async())
        raise SeacError(
            "an event loop is running here: in a terminal, use `await panel.open_async()`; "
            "a notebook has no terminal, so there use `execute(debugger, command)`"
        )

    async def open_async(self) -> int:
        """`open`, for a program whose event loop is running."""
        try:
            await self.run_async()
        finally:
            self.worker.dismiss()
        return self.return_code or 0

    def compose(self) -> ComposeResult:
        shown = self._debugger, self._drawn
        beside: Pane = Paper(*shown)
        below: Pane = DelayLines(*shown)
        if self._drawn.state.text_units and self.size.width < _WIDE:  # text needs the long lines
            beside, below = below, beside
        yield Lamps(*shown)
        with Horizontal(id="middle"):
            with Vertical(id="left"):
                yield SourcePane(*shown)
                yield ControlPane(*shown)
                yield Adder(*shown)
            with Vertical(id="right"):
                yield Raster(*shown, self._numbers)
                yield beside.add_class("beside")
        yield below.add_class("below")
        with VerticalScroll(id="console", can_focus=False):
            first = "0 and 1 play" if takes_moves(self._debugger.assembly) else "Space runs"
            yield Static(Text(f"{first} the machine, s steps it, and ? explains the rest."))
        yield Footer(compact=True)
        yield self._command_line

    def on_mount(self) -> None:
        self.run_worker(self.worker.work, thread=True)
        self.set_interval(FRAME_SECONDS, self._draw_if_changed)
        self._draw()

    def on_unmount(self) -> None:
        self.worker.dismiss()

    async def on_event(self, event: Event) -> None:
        if not isinstance(event, Key) or self._command_line.disabled:
            await super().on_event(event)
        elif command := await self._command_line.take(event):
            self.action_send(command)

    def on_answered(self, event: Answered) -> None:
        outcome = event.outcome
        if isinstance(outcome, SeacError):
            self._say([str(outcome)], colours.ALARM)
        elif outcome.quit:
            self.exit()
        else:
            self._say([_KEYS, ""] * (outcome.data.get("command") == "help") + outcome.lines)
        self._draw()

    def action_send(self, command: str) -> None:
        self._say([command], colours.DIM)
        self.worker.submit(command)

    def action_go_or_stop(self) -> None:
        self.action_send("stop" if self.worker.going else "go")

    def action_interrupt(self) -> None:
        if self.worker.busy:
            self.action_send("stop")
        else:
            self.exit(return_code=_EXIT_INTERRUPTED)

    def action_toggle_breakpoint(self) -> None:
        frame = self.worker.frame
        at = frame.state.next
        self.action_send(f"{'clear' if at in frame.breakpoints else 'break'} {at}")

    def action_change_speed(self, direction: int) -> None:
        speed = self._debugger.speed
        slower = sum(each is not None and (speed is None or each < speed) for each in _SPEEDS)
        index = slower - 1 if direction < 0 else slower + (speed in _SPEEDS)
        self._debugger.speed = _SPEEDS[min(max(index, 0), len(_SPEEDS) - 1)]
        self._draw()

    def action_type(self) -> None:
        self._command_line.enter()

    def action_scroll_reply(self, direction: int) -> None:
        console = self.query_one("#console")
        console.scroll_relative(y=direction * console.size.height, animate=False)

    def _say(self, lines: list[str], style: str = "") -> None:
        console = self.query_one("#console")
        console.query_one(Static).update(Text("\n".join(map(printable, lines)), style))
        console.scroll_home(animate=False)

    def _draw_if_changed(self) -> None:
        if self.worker.frame is not self._drawn:
            self._draw()

    def _draw(self) -> None:
        self._drawn = self.worker.frame
        for pane in self.query(Pane):
            pane.show(self._drawn)
        self.query_one("#console").border_title = Text(self._heading())

    def _heading(self) -> str:
        assembly = self._drawn.view.assembly
        if assembly is not self._assembly:
            return "Another program"
        if (game := game_state(assembly, self._drawn.state.memory)) is None:
            return self._subject
        score = f"{game.animal_score:,} to {game.opponent_score:,}"
        return f"{self._subject}: trial {game.trial:,}, score {score}"
