"""Makes a serial terminal the machine's typewriter and keyboard, while there is no host."""

from collections.abc import Collection

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from seac.hdl.isa import FRACTION_BITS, MAGNITUDE_BITS, Unit
from seac.hdl.layouts import PRINTED

ASCII_BITS = 7
DIGIT_BITS = 4
TYPE_AHEAD = 512  # keys that can wait for the program to read them
NEW_LINE, CARRIAGE_RETURN = b"\n\r"


class Teletype(wiring.Component):
    """Types each word from `printer` as sim/paper.py does, the wire's too, and only then takes it.
    It begins no word while `paused`. Keys wait in a queue, whose first is on `reader`."""

    def __init__(self, text_units: Collection[Unit]) -> None:
        super().__init__(
            {
                "printer": In(stream.Signature(PRINTED)),
                "text": Out(stream.Signature(ASCII_BITS)),
                "paused": In(1),
                "typing": Out(1),
                "key": In(stream.Signature(ASCII_BITS, always_ready=True)),
                "reader": Out(stream.Signature(ASCII_BITS)),
            }
        )
        self._text_units = sorted(text_units)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.keys = keys = SyncFIFOBuffered(width=ASCII_BITS, depth=TYPE_AHEAD + 1)
        m.d.comb += [
            keys.w_data.eq(self.key.payload),
            keys.w_en.eq(self.key.valid & self.key.payload.any()),  # a host begins with a zero
        ]
        wiring.connect(m, keys.r_stream, wiring.flipped(self.reader))
        self._type(m)
        return m

    def _type(self, m: Module) -> None:
        place, code, last = self._spell(m)
        returned = Signal()  # a terminal needs a carriage return before a new line
        with m.FSM():
            with m.State("IDLE"), m.If(self.printer.valid & ~self.paused):
                m.d.sync += [place.eq(0), self.typing.eq(1)]
                m.next = "PICK"
            with m.State("PICK"):
                m.next = "SPELL"
            with m.State("SPELL"):
                m.next = "OFFER"
            with m.State("OFFER"):
                m.d.sync += [self.text.payload.eq(code), self.text.valid.eq(code.any())]
                with m.If(code == NEW_LINE):
                    m.d.sync += returned.eq(~returned)
                    with m.If(~returned):
                        m.d.sync += self.text.payload.eq(CARRIAGE_RETURN)
                with m.Elif(code.matches("00-----", "1111111")):  # it could command the terminal
                    m.d.sync += self.text.payload.eq(ord("?"))
                m.next = "SEND"
            with m.State("SEND"), m.If(self.text.ready | ~self.text.valid):
                m.d.sync += [self.text.valid.eq(0), place.eq(place + ~returned)]
                with m.If(last & ~returned):
                    m.d.sync += self.printer.ready.eq(1)
                    m.next = "TAKE"
                with m.Else():
                    m.next = "PICK"
            with m.State("TAKE"), m.If(~self.printer.valid):
                m.d.sync += [self.printer.ready.eq(0), self.typing.eq(0)]
                m.next = "IDLE"

    def _spell(self, m: Module) -> tuple[Signal, Signal, Signal]:
        """Returns a place in the word and, two clocks after it is set, the character there and
        whether it is the last."""
        word = self.printer.payload.word
        digits = _pieces(word[1:], DIGIT_BITS, MAGNITUDE_BITS)
        characters = _pieces(word[1:], ASCII_BITS, FRACTION_BITS)
        place = Signal(range(len(digits) + 2))
        digit = Signal(DIGIT_BITS, reset_less=True)
        code = Signal(ASCII_BITS, reset_less=True)
        last, is_text = Signal(), Signal()

        m.d.sync += is_text.eq(self.printer.payload.unit.matches(*self._text_units))
        with m.Switch(place):
            for index, piece in enumerate(digits):
                with m.Case(index):
                    m.d.sync += digit.eq(piece)
        with m.If(is_text):
            m.d.sync += last.eq(place == len(characters) - 1)
            with m.Switch(place[: len(characters).bit_length()]):
                for index, piece in enumerate(characters):
                    with m.Case(index):
                        m.d.sync += code.eq(piece)
        with m.Elif(place == len(digits) + 1):
            m.d.sync += [code.eq(NEW_LINE), last.eq(1)]
        with m.Elif(place == len(digits)):
            m.d.sync += code.eq(Mux(word[0], ord("-"), ord("+")))
        with m.Else(), m.Switch(digit):
            for value in range(1 << DIGIT_BITS):
                with m.Case(value):
                    m.d.sync += [code.eq(ord(f"{value:X}")), last.eq(0)]
        return place, code, last


def _pieces(magnitude: Value, width: int, bits: int) -> list[Value]:
    """Its lowest `bits`, in pieces of that width, the highest first."""
    return [magnitude[low : low + width] for low in reversed(range(0, bits, width))]
