"""Words in and out of the simulated memories, directly, in no simulated time."""

from collections.abc import Sequence

import numpy as np

from seac.hdl.computer import Computer
from seac.hdl.fallible_tubes import FallibleWilliams
from seac.hdl.isa import (
    MERCURY_LINES,
    MINOR_CYCLE,
    WILLIAMS_BASE,
    WORD_BITS,
    WORD_MASK,
    WORDS_PER_LINE,
)
from seac.hdl.mercury import row_at, rows_of
from seac.sim.engines.hdl.simulator import EVERY_ROW, Simulator

_BITS = np.arange(WORD_BITS, dtype=np.uint64)
_LINES = np.arange(MERCURY_LINES, dtype=np.uint64)


class HdlMemory:
    def __init__(self, computer: Computer, simulator: Simulator) -> None:
        self._mercury = computer.mercury
        self._williams = computer.williams
        self._simulator = simulator

    def read_all(self) -> list[int]:
        rows = self._simulator.read_rows(self._mercury.tanks, EVERY_ROW)
        by_place = rows.reshape(MINOR_CYCLE, WORDS_PER_LINE)[:WORD_BITS].T
        mercury = ((by_place >> _LINES[:, None, None] & 1) << _BITS).sum(axis=2).ravel()
        williams = self._simulator.read_rows(self._williams.tubes, EVERY_ROW) & WORD_MASK
        words: list[int] = np.concatenate([mercury, williams]).tolist()
        return words

    def write_all(self, words: Sequence[int], cycles: int) -> None:
        self._simulator.write_rows(self._mercury.tanks, EVERY_ROW, rows_of(words[:WILLIAMS_BASE]))
        self._simulator.write_rows(self._williams.tubes, EVERY_ROW, words[WILLIAMS_BASE:])
        self._copy_rows_in_flight(cycles)

    def read(self, address: int) -> int:
        if address >= WILLIAMS_BASE:
            (word,) = self._simulator.read_rows(self._williams.tubes, _spot(address))
            return int(word) & WORD_MASK
        line, rows = _line_and_rows(address)
        bits = self._simulator.read_rows(self._mercury.tanks, rows) >> line & 1
        return int((bits << _BITS).sum())

    def write(self, address: int, word: int, cycles: int) -> None:
        simulator, williams = self._simulator, self._williams
        if address >= WILLIAMS_BASE:
            simulator.write_rows(williams.tubes, _spot(address), [word])
            if isinstance(williams, FallibleWilliams):  # the spot is freshly charged
                simulator.write_rows(
                    williams.visited, _spot(address), [simulator.get(williams.now)]
                )
                simulator.write_rows(williams.splashes, _spot(address), [0])
            return
        line, rows = _line_and_rows(address)
        others = simulator.read_rows(self._mercury.tanks, rows) & ~np.uint64(1 << line)
        simulator.write_rows(self._mercury.tanks, rows, others | (word >> _BITS & 1) << line)
        self._copy_rows_in_flight(cycles)

    def _copy_rows_in_flight(self, cycles: int) -> None:
        simulator, mercury = self._simulator, self._mercury
        simulator.set(mercury.warm, 1)
        for ahead, register in enumerate(mercury.rows_in_flight):
            row = row_at(cycles + ahead)
            simulator.set(register, int(simulator.read_rows(mercury.tanks, slice(row, row + 1))[0]))


def _spot(address: int) -> slice:
    return slice(address - WILLIAMS_BASE, address - WILLIAMS_BASE + 1)


def _line_and_rows(address: int) -> tuple[int, slice]:
    line, place = divmod(address, WORDS_PER_LINE)
    return line, slice(place, WORD_BITS * WORDS_PER_LINE, WORDS_PER_LINE)
