"""Tells whether a memory holds the program that some labels belong to. A snapshot does not say."""

from collections.abc import Sequence

from seac.hdl.isa import Order
from seac.tools.asm import Assembly, Kind


class KnownCode:
    """The orders and literals that no order of the program stores to, with each value that they
    have been seen to hold. Moving any word that the program uses changes one of them."""

    def __init__(self, assembly: Assembly) -> None:
        image = assembly.image.memory()
        orders = [at for at, line in assembly.lines.items() if line.kind == Kind.ORDER]
        changing = {target for at in orders for target in Order.decode(image[at]).stores}
        self._seen = {
            at: {image[at]}
            for at, line in assembly.lines.items()
            if line.kind != Kind.DATA and at not in changing
        }

    def learn(self, memory: Sequence[int]) -> None:
        """This memory is the program's, whatever a run or a deposit has made of it."""
        for address, words in self._seen.items():
            words.add(memory[address])

    def fits(self, memory: Sequence[int]) -> bool:
        return all(memory[address] in words for address, words in self._seen.items())
