"""A design's `Print` and `Assert` statements, which the host carries out for the compiled code."""

from collections.abc import Callable
from typing import NamedTuple

from seac.sim.netlist.graph import Bit, Vector


class Operand(NamedTuple):
    bits: Vector
    signed: bool
    format: str

    def text(self, number: int) -> str:
        width = len(self.bits)
        if self.format.endswith("s"):
            characters = number.to_bytes(width // 8, "little").replace(b"\0", b"")
            return format(characters.decode(errors="replace"), self.format)
        negative = self.signed and number >> width - 1
        return format(number - (negative << width), self.format)


class Message(NamedTuple):
    """A Print, or an Assert that fails. Registers hold what the last clock had to say."""

    due: Bit
    parts: list[str | Operand]
    fatal: bool

    def deliver(self, read: Callable[[Vector], int]) -> None:
        text = "".join(p if isinstance(p, str) else p.text(read(p.bits)) for p in self.parts)
        if self.fatal:
            raise AssertionError(text)
        print(text, end="")
