"""Words in and out of the simulated memories, directly, in no simulated time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from seac.hdl.isa import MINOR_CYCLE, WILLIAMS_BASE, WORD_BITS, WORD_MASK, Model
from seac.hdl.tanks import row_at
from seac.sim.engines.hdl.simulator import EVERY_ROW, Simulator
from seac.sim.netlist.circuit import SLOT_BITS

_TANKS, _TUBES = "seac.mercury.tanks", "seac.williams.tubes"

Bits = NDArray[np.uint8]


class HdlMemory:
    def __init__(self, simulator: Simulator, model: Model, fallible: bool) -> None:
        self._simulator, self._model, self._fallible = simulator, model, fallible

    def read_all(self) -> list[int]:
        by_pulse = self._tank_bits(EVERY_ROW).reshape(MINOR_CYCLE, self._model.words_per_line, -1)
        mercury = _pack(by_pulse.T.reshape(WILLIAMS_BASE, MINOR_CYCLE)).ravel()
        williams = self._simulator.read_rows(_TUBES, EVERY_ROW)
        words: list[int] = (np.concatenate([mercury, williams]) & WORD_MASK).tolist()
        return words

    def write_all(self, words: Sequence[int], cycles: int) -> None:
        lines = self._model.lines
        by_line = _unpack(words[:WILLIAMS_BASE])[:, :MINOR_CYCLE].reshape(lines, -1, MINOR_CYCLE)
        self._simulator.write_rows(_TANKS, EVERY_ROW, _pack(by_line.T.reshape(-1, lines)))
        self._simulator.write_rows(_TUBES, EVERY_ROW, words[WILLIAMS_BASE:])
        self._copy_rows_in_flight(cycles)

    def read(self, address: int) -> int:
        if address >= WILLIAMS_BASE:
            return int(self._simulator.read_rows(_TUBES, _spot(address))[0]) & WORD_MASK
        line, rows = self._line_and_rows(address)
        return int(_pack(self._tank_bits(rows).T[line : line + 1])[0, 0])

    def write(self, address: int, word: int, cycles: int) -> None:
        simulator = self._simulator
        if address >= WILLIAMS_BASE:
            simulator.write_rows(_TUBES, _spot(address), [word])
            if self._fallible:  # the spot is freshly charged
                simulator.write_rows("visited", _spot(address), [simulator.get("now")])
                simulator.write_rows("splashes", _spot(address), [0])
            return
        line, rows = self._line_and_rows(address)
        bits = self._tank_bits(rows)
        bits[:, line] = _unpack([word])[0, :WORD_BITS]
        simulator.write_rows(_TANKS, rows, _pack(bits))
        self._copy_rows_in_flight(cycles)

    def _tank_bits(self, rows: slice) -> Bits:
        """A row for each of those pulses, and a column for each delay line."""
        return _unpack(self._simulator.read_rows(_TANKS, rows))[:, : self._model.lines]

    def _line_and_rows(self, address: int) -> tuple[int, slice]:
        words = self._model.words_per_line
        line, place = divmod(address, words)
        return line, slice(place, WORD_BITS * words, words)

    def _copy_rows_in_flight(self, cycles: int) -> None:
        self._simulator.set("warm", 1)
        for ahead, register in enumerate(("this_row", "next_row")):
            row = row_at(cycles + ahead, self._model)
            slots = self._simulator.read_rows(_TANKS, slice(row, row + 1))
            self._simulator.set(register, int.from_bytes(slots.tobytes(), "little"))


def _spot(address: int) -> slice:
    return slice(address - WILLIAMS_BASE, address - WILLIAMS_BASE + 1)


def _unpack(rows: Sequence[int] | NDArray[np.uint64]) -> Bits:
    slots = np.ascontiguousarray(rows, np.uint64).reshape(len(rows), -1)
    return np.unpackbits(slots.view(np.uint8), axis=1, bitorder="little")


def _pack(bits: Bits) -> NDArray[np.uint64]:
    rows, width = bits.shape
    padded = np.zeros((rows, width + -width % SLOT_BITS), np.uint8)
    padded[:, :width] = bits
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)
