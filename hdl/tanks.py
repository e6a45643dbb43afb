"""Where each bit of the mercury memory is kept in its RAM. Plain Python, like isa.py."""

from collections.abc import Sequence

from seac.hdl.isa import MINOR_CYCLE, WORD_BITS, Model


def row_at(cycle: int, model: Model) -> int:
    """The row that is in the amplifiers during that pulse. A line is one column of the rows."""
    minor, pulse = divmod(cycle, MINOR_CYCLE)
    return pulse * model.words_per_line + minor % model.words_per_line


def rows_of(words: Sequence[int], model: Model) -> list[int]:
    """The rows that hold these words, from address 0 on."""
    rows = [0] * MINOR_CYCLE * model.words_per_line
    for address, word in enumerate(words):
        line, place = divmod(address, model.words_per_line)
        for bit in range(WORD_BITS if word else 0):
            rows[row_at(place * MINOR_CYCLE + bit, model)] |= (word >> bit & 1) << line
    return rows
