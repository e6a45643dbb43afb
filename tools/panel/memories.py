"""The panel's pictures of the two memories."""

from functools import lru_cache

from rich.style import Style
from rich.text import Text
from textual.color import Color

from seac.hdl.isa import MINOR_CYCLE, WILLIAMS_BASE, WILLIAMS_SPOTS, WORD_BITS
from seac.hdl.tube_model import RASTER_WIDTH
from seac.sim.words import format_word, to_float
from seac.tools.asm import format_order
from seac.tools.debug import Debugger
from seac.tools.debug.frame import Frame
from seac.tools.panel import colours
from seac.tools.panel.panes import Pane

_RASTER_ROWS = WILLIAMS_SPOTS // RASTER_WIDTH
_SHADES = 24
_DARK_GLASS = "#06080A"
_BEAM = "#ffffff"
_LINE_LABEL = 5  # columns


@lru_cache(maxsize=256)
def _glow(colour: str, shade: int) -> str:
    return Color.parse(_DARK_GLASS).blend(Color.parse(colour), shade / _SHADES).hex


def _number_colour(number: float) -> str:
    strength = min(abs(number), 1) ** 0.5  # so that a first small step can be seen
    return _glow(colours.MINUS if number < 0 else colours.PLUS, round(strength * _SHADES))


@lru_cache(maxsize=256)
def _large_spot(colour: str) -> tuple[str, Style]:
    dark = colour == _DARK_GLASS
    return "· " if dark else "● ", Style(
        color=colours.FAINT if dark else colour, bgcolor=_DARK_GLASS
    )


@lru_cache(maxsize=4096)
def _two_spots(above: str, below: str) -> tuple[str, Style]:
    return "▀", Style(color=above, bgcolor=below)


class Raster(Pane):
    """A spot for each word, as bright as it has ones. A learner's numbers are shown by value."""

    def __init__(self, debugger: Debugger, frame: Frame, numbers: range) -> None:
        self._own_numbers, self._own_view = numbers, frame.view
        super().__init__(debugger, frame)

    @property
    def _numbers(self) -> range:
        return self._own_numbers if self.frame.view is self._own_view else range(0)

    def title(self) -> str:
        return "Williams tubes"

    def render(self) -> Text:
        spots = [self._colour(WILLIAMS_BASE + spot) for spot in range(WILLIAMS_SPOTS)]
        rows = [spots[row * RASTER_WIDTH :][:RASTER_WIDTH] for row in range(_RASTER_ROWS)]
        # A character is twice as high as it is wide: a spot takes two of them, or half of one.
        if self.size.width >= 2 * RASTER_WIDTH and self.size.height > _RASTER_ROWS:
            cells = [[_large_spot(colour) for colour in row] for row in rows]
        else:
            pairs = zip(rows[::2], rows[1::2], strict=True)
            cells = [list(map(_two_spots, upper, lower)) for upper, lower in pairs]
        return self.stack([*(Text.assemble(*row) for row in cells), self._legend()])

    def _colour(self, address: int) -> str:
        word = self.frame.state.memory[address]
        if address in self._numbers:
            return _number_colour(to_float(word))
        if address == self.frame.address_in_use:
            return _BEAM
        brightness = 0.25 + word.bit_count() / WORD_BITS if word else 0
        beside_numbers = 0.7 if self._numbers else 1
        return _glow(colours.PHOSPHOR, round(min(brightness, 1) * beside_numbers * _SHADES))

    def _legend(self) -> Text:
        sweep = f"sweep at {WILLIAMS_BASE + self.frame.state.regeneration}"
        if not self._numbers:
            return Text(sweep if self.frame.registers else "", colours.DIM)
        scale = Text.assemble(*(("█", _number_colour(step / 4)) for step in range(-4, 5)))
        return Text.assemble("-1 ", scale, " +1 conditioning", style=colours.DIM)


class DelayLines(Pane):
    """The lines that the present order uses. Words drift left, to the amplifier, and go round."""

    def title(self) -> str:
        return "Mercury delay lines"

    def render(self) -> Text:
        return self.stack([self._line(line) for line in self.frame.lines_in_use(self.size.height)])

    def _line(self, line: int) -> Text:
        frame, words = self.frame, self.frame.state.model.words_per_line
        cell = max((self.size.width - _LINE_LABEL) // words, 2)
        addresses, revolution = range(line * words, (line + 1) * words), words * MINOR_CYCLE
        ring = Text().join(self._word(address, cell) for address in addresses)
        gone = frame.state.cycles % revolution * len(ring) // revolution
        colour = colours.NEON if frame.address_in_use in addresses else colours.DIM
        return Text.assemble((f"{line:3} ◀", colour), ring[gone:], ring[:gone])

    def _word(self, address: int, cell: int) -> Text:
        word, room = self.frame.state.memory[address], cell - 1
        text = self.frame.view.short_name(address)
        if text == str(address):  # it has no name
            is_order = self.frame.view.holds_order(address)
            text = format_order(word).split()[0] if is_order else format_word(word) * bool(word)
        if address == self.frame.address_in_use:
            style = f"bold {colours.BACKGROUND} on {colours.NEON}"
        else:
            style = f"{colours.TEXT if word else colours.DIM} on {colours.ENAMEL}"
        return Text.assemble((f"{text:^{room}.{room}}", style), " ")
