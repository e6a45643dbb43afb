"""The panel's panes of words: lamps, source, control and paper. Each draws a `Frame`."""

from rich.table import Table
from rich.text import Text
from textual.widget import Widget

from seac.hdl.isa import MINOR_CYCLE, WORD_BITS, Access
from seac.tools.asm import format_order
from seac.tools.debug import Debugger
from seac.tools.debug.frame import Frame
from seac.tools.debug.values import format_speed
from seac.tools.debug.view import format_clock, likeliest_reading, printable
from seac.tools.panel import colours

_ROOM_FOR_INDENTS = 70  # columns
_ADDER_ROWS = ("x", "y", "carry", "sum")
_LAMP_COLOURS = {"run": colours.PHOSPHOR, "illegal": colours.ALARM, "overflow": colours.ALARM}


class Pane(Widget):
    def __init__(self, debugger: Debugger, frame: Frame) -> None:
        super().__init__()
        self.debugger = debugger
        self.show(frame)

    def show(self, frame: Frame) -> None:
        self.frame = frame
        self.border_title = Text(printable(self.title()))
        self.refresh()

    def title(self) -> str:
        return ""

    def stack(self, lines: list[Text]) -> Text:
        """Lines that are cut to the pane's width, never wrapped."""
        for line in lines:
            line.truncate(self.size.width, overflow="ellipsis")
        return Text("\n").join(lines)


class Lamps(Pane):
    def render(self) -> Table:
        frame = self.frame
        lamps = Text.assemble((" SEAC ", f"bold {colours.BACKGROUND} on {colours.NEON}"))
        for name, lit in frame.lamps.items():
            style = f"bold {_LAMP_COLOURS.get(name, colours.NEON)}" if lit else colours.DIM
            lamps.append(f" {'●' if lit else '○'} {name.upper()}", style)
        clock = Text.assemble(
            ("1954 time ", colours.DIM), (f"{format_clock(frame.state.cycles)} ", "bold")
        )
        row = Table.grid(expand=True)
        row.add_column(no_wrap=True)
        row.add_column(no_wrap=True, justify="right")
        row.add_row(lamps, clock)
        return row


class SourcePane(Pane):
    def title(self) -> str:
        return self.frame.view.line_of(self.frame.state.next) or "Memory, read as orders"

    def render(self) -> Text:
        state, width = self.frame.state, self.size.width
        lines = []
        for row in self.frame.view.rows_around(state.next, state.memory, self.size.height):
            present = state.next in row.addresses
            text = row.text if width >= _ROOM_FOR_INDENTS else _tightened(row.text)
            code, semicolon, comment = text.partition(";")
            line = Text.assemble(
                ("●" if self.frame.breakpoints.intersection(row.addresses) else " ", colours.ALARM),
                (
                    f"{row.number:3}{'▶' if present else ' '}",
                    colours.NEON if present else colours.DIM,
                ),
                (code, f"bold {colours.NEON}" if present else ""),
                (semicolon + comment, colours.DIM),
            )
            if present:
                line.style = f"on {colours.ENAMEL}"
                line.pad_right(width - line.cell_len)
            lines.append(line)
        return self.stack(lines)


def _tightened(line: str) -> str:
    """Keep the column of labels, and give up the others."""
    label, colon, rest = line.partition(":")
    if not colon or " " in label or ";" in label:
        label, colon, rest = "", "", line
    indent = 0 if not colon and not line.startswith(" ") else 7
    return (
        f"{label + colon:{indent}} {' '.join(rest.split())}" if indent else " ".join(rest.split())
    )


class ControlPane(Pane):
    def title(self) -> str:
        speed = format_speed(self.debugger.speed)
        return f"Control: {self.frame.state.orders:,} orders, speed {speed}"

    def render(self) -> Text:
        frame, order = self.frame, self.frame.order
        names = {address: frame.view.short_name(address) for address in order[1:5]}
        lines = [
            _labelled(("at", str(frame.state.next))).append(
                f"  {format_order(order.encode(), names)}", "bold"
            )
        ]
        steps = order.steps() if order.legal else ()
        fields = sorted({step.field for step in steps if isinstance(step, Access)})
        words = {"αβγ"[field]: frame.state.memory[order.addresses[field]] for field in fields}
        lines.append(
            _labelled(*((k, f"{likeliest_reading(word):12}") for k, word in words.items()))
        )
        if frame.registers is None:
            return self.stack([*lines, Text("This engine shows only whole orders.", colours.DIM)])
        return self.stack([*lines, self._step(), self._bits(), self._loops()])

    def _step(self) -> Text:
        frame = self.frame
        return Text.assemble(
            (f"{frame.doing:15}", colours.PHOSPHOR),
            _labelled(("minor", f"{frame.minor_cycle:<2}"), ("pulse", f"{frame.pulse:2}")),
        )

    def _bits(self) -> Text:
        """The word in use, or else the accumulator: sign first, and the passing bit marked."""
        frame, registers = self.frame, self.frame.state.registers
        word = frame.loop("accumulator") << 1
        if frame.address_in_use is not None:
            word = frame.state.memory[frame.address_in_use]
        passing = registers and registers["action"] not in ("START", "WAIT", "DEVICE")
        bits = Text()
        for place in range(WORD_BITS):
            lit = word >> place & 1
            style = colours.NEON if lit else colours.FAINT
            marked = passing and place == frame.pulse
            bits.append("●" if lit else "·", f"{style} reverse" if marked else style)
        return bits

    def _loops(self) -> Text:
        loops = {"B": "beta", "A": "accumulator", "M": "multiplier"}
        return _labelled(*((k, f"{self.frame.loop(name):012X}") for k, name in loops.items()))


def _labelled(*fields: tuple[str, str]) -> Text:
    return Text(" ").join(Text.assemble((f"{k} ", colours.DIM), value) for k, value in fields)


class Adder(Pane):
    """The coming pulse and, where there is room, a column for each one of this minor cycle."""

    def title(self) -> str:
        return "Adder, lowest digit first"

    def render(self) -> Text:
        adder = self.frame.adder
        now = Text(
            f"adder {adder or 'at rest'}",
            colours.PHOSPHOR if adder and adder.enable else colours.DIM,
        )
        rows = [self._row(name) for name in _ADDER_ROWS] if self.size.height > 1 else []
        return self.stack([now, *rows])

    def _row(self, name: str) -> Text:
        frame = self.frame
        passed = frame.pulse or (0 if frame.adder else MINOR_CYCLE)
        seen = frame.pulses[max(len(frame.pulses) - passed, 0) :]
        row = Text(f"{name:6}{' ' * (passed - len(seen))}", colours.DIM)
        for bit, adding in zip(seen[name].tolist(), seen["adding"].tolist(), strict=True):
            row.append(
                str(bit), colours.FAINT if not adding else colours.NEON if bit else colours.DIM
            )
        if frame.adder:
            row.append(str(getattr(frame.adder, name)), f"{colours.NEON} reverse")
        return row


class Paper(Pane):
    def title(self) -> str:
        return f"Paper: {self.frame.words_printed:,}   Tape: {self.frame.words_unread:,}"

    def render(self) -> Text:
        width, height = max(self.size.width, 1), self.size.height
        lines = [  # a line that is too long for the pane goes on in the next
            line[at : at + width]
            for line in self.frame.paper
            for at in range(0, len(line) or 1, width)
        ]
        sheet = [Text(line) for line in ([""] * height + lines)[len(lines) :]]
        for line in sheet:
            line.pad_right(self.size.width - line.cell_len)
            line.stylize(f"{colours.INK} on {colours.PAPER}")
        return self.stack(sheet)
