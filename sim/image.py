"""A program ready to load."""

from collections.abc import Mapping
from dataclasses import dataclass

from seac.hdl.isa import MEMORY_WORDS, Unit
from seac.sim.words import check_address, check_word


@dataclass(frozen=True)
class Image:
    """Words by address, and where to start. Words not listed are zero."""

    start: int
    words: Mapping[int, int]
    text_units: frozenset[Unit] = frozenset()  # that type words as text: see sim/paper.py

    def memory(self) -> list[int]:
        cells = [0] * MEMORY_WORDS
        for address, word in self.words.items():
            cells[check_address(address)] = check_word(word)
        return cells
