"""Whether a rule's misses fall at random, as noise does, or follow from moves that it overlooks.

Any function of moves is made of products, and also of exclusive ors. A function that is seldom true
shows in the first, and one that is often true in the second. So both kinds are searched for one
that foretells the misses. Evidence is in nats, less what it takes to name the one that was found.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seac.tools.formula.cubes import FREE, Flags, over_cubes
from seac.tools.formula.record import PAST_MOVES, Bits, GameRecord, count, pack

_PROOF = 9.0  # beyond the cost of naming: noise passes for a pattern once in 8,000 games at most
_BEAM = (6, 40)  # the fewest and the most products that are extended by a further move
_BEAM_TRIALS = 3_000_000  # between those, as many as make this many trials
_LONGEST_PRODUCT = 8  # moves beyond those that it starts with
_WINDOW = 18  # moves among which every exclusive or is tried
_SAMPLE = 1024  # misses, and as many hits, on which exclusive ors of any three moves are tried


def association(
    trials: ArrayLike, misses: ArrayLike, total: int, missed: int
) -> NDArray[np.float64]:
    """The evidence that some of the trials are missed at another rate than the rest."""
    trials, misses = np.asarray(trials, float), np.asarray(misses, float)
    parts = surprise(trials, misses) + surprise(total - trials, missed - misses)
    return surprise(total, missed) - parts


def surprise(trials: ArrayLike, misses: ArrayLike) -> NDArray[np.float64]:
    """The nats needed to say which of the trials were missed."""

    def x_log_x(x: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.multiply(x, np.log(np.maximum(x, 1))))

    return x_log_x(trials) - x_log_x(misses) - x_log_x(np.subtract(trials, misses))


class Misses:
    """The trials at which a rule on the moves `names` was tried, and those that it missed."""

    def __init__(
        self, record: GameRecord, names: Sequence[str], tried: Flags, missed: Flags
    ) -> None:
        self._record, self._names = record, names
        self._tried, self._missed = tried, missed
        self._tried_bits, self._missed_bits = pack(tried), pack(missed)
        self._width = int(np.clip(_BEAM_TRIALS // (len(tried) + 1), *_BEAM))
        self._totals = int(tried.sum()), int(missed.sum())

    def follow_a_pattern(self) -> bool:
        searches = (self._products, self._near_parities, self._far_parities)
        return self._totals[1] > 0 and any(nats > _PROOF for each in searches for nats in each())

    def likeliest_cause(self) -> str:
        """The move outside the rule that tells most about the opponent's, given the forecast."""
        played, bits = pack(self._record.played), self._record.bits
        forecast = played ^ self._missed_bits
        nats = np.zeros(len(PAST_MOVES))
        for group in (
            self._tried_bits & forecast,
            self._tried_bits & ~forecast,
            pack(~self._tried),
        ):
            counts = count(bits & group), count(bits & group & played)
            nats += association(*counts, int(count(group)), int(count(group & played)))
        outside = (name for name in PAST_MOVES if name not in self._names)
        return max(outside, key=lambda name: nats[PAST_MOVES.index(name)])

    def _excess(self, trials: NDArray[np.int64], misses: NDArray[np.int64]) -> NDArray[np.float64]:
        """`association`, where the misses are too many."""
        total, missed = self._totals
        return association(trials, misses, total, missed) * (misses > trials * (missed / total))

    def _products(self) -> Iterator[float]:
        """A beam search, from the rule's own moves and their products that it misses most after."""
        beam = [(self._tried_bits, 0), *self._worst_cubes()]
        moves = [pack(self._record.move(name)) for name in self._names]
        beam += [(self._tried_bits & each, 1) for move in moves for each in (move, ~move)]
        bits, literals = self._record.bits, 2 * len(PAST_MOVES)
        for _ in range(_LONGEST_PRODUCT):
            found = {}
            for within, length in beam:
                missed = within & self._missed_bits
                trials, misses = (
                    np.concatenate([count(each) - (ones := _count_in(bits, each)), ones])
                    for each in (within, missed)
                )
                nats = self._excess(trials, misses) * (trials < count(within))
                for index in np.argsort(-nats)[: self._width]:
                    value, move = divmod(int(index), len(PAST_MOVES))
                    # The counts are the key, since one product is reached in many orders.
                    found[nats[index], trials[index]] = within, move, value, length + 1
            beam = []
            for key in sorted(found, reverse=True)[: self._width]:
                within, move, value, length = found[key]
                beam.append((within & (bits[move] if value else ~bits[move]), length))
                yield key[0] - math.log(math.comb(literals, length))

    def _worst_cubes(self) -> Iterator[tuple[Bits, int]]:
        cases, shape = self._record.cases(self._names), (2,) * len(self._names)
        trials, misses = (
            over_cubes(np.bincount(cases[each], minlength=math.prod(shape)).reshape(shape), np.add)
            for each in (self._tried, self._missed)
        )
        for index in np.argsort(-self._excess(trials, misses), axis=None)[: self._width]:
            within, length = self._tried_bits, 0
            for name, value in zip(self._names, np.unravel_index(index, trials.shape), strict=True):
                if value != FREE:
                    within, length = within & pack(self._record.move(name) == value), length + 1
            yield within, length

    def _near_parities(self) -> Iterator[float]:
        """Every exclusive or of the latest moves, at once, by Walsh and Hadamard's transform."""
        total, missed = self._totals
        residue = self._missed - self._tried * (missed / total)
        for moves in (PAST_MOVES, PAST_MOVES[::2], PAST_MOVES[1::2]):
            names = moves[:_WINDOW]
            spectrum = np.bincount(self._record.cases(names), residue, 1 << _WINDOW)
            for _ in names:
                even, odd = spectrum[::2], spectrum[1::2]
                spectrum = np.concatenate([even + odd, even - odd])
            best = f"{np.abs(spectrum).argmax():0{_WINDOW}b}"
            rows = [PAST_MOVES.index(n) for n, bit in zip(names, best, strict=True) if bit == "1"]
            yield self._parity(rows) - _WINDOW * math.log(2)

    def _far_parities(self) -> Iterator[float]:
        """Every exclusive or of up to three moves, however far back, on a sample of the trials."""
        misses, hits = np.flatnonzero(self._missed), np.flatnonzero(self._tried & ~self._missed)
        size = min(_SAMPLE, len(misses), len(hits))
        sample = np.concatenate([misses[len(misses) - size :], hits[len(hits) - size :]])
        bits = np.stack([pack(self._record.move(name)[sample]) for name in PAST_MOVES])
        bits = np.pad(bits, ((0, 1), (0, 0)))  # a row for no move, to make pairs and single moves
        seconds, thirds = np.triu_indices(len(bits))
        pairs = bits[seconds] ^ bits[thirds] ^ pack(self._missed[sample])
        for first in range(len(PAST_MOVES)):
            start = int(np.searchsorted(seconds, first))
            best = start + np.abs(count(pairs[start:] ^ bits[first]) - size).argmax()
            rows = [row for row in (first, seconds[best], thirds[best]) if row < len(PAST_MOVES)]
            yield self._parity(rows) - math.log(len(bits) * len(pairs))

    def _parity(self, rows: list[int]) -> float:
        odd = np.bitwise_xor.reduce(self._record.bits[rows])
        counts = count(odd & self._tried_bits), count(odd & self._missed_bits)
        return float(association(*counts, *self._totals))


def _count_in(bits: Bits, within: Bits) -> NDArray[np.int64]:
    used = np.flatnonzero(within)
    return (
        count(bits & within) if 4 * len(used) > len(within) else count(bits[:, used] & within[used])
    )
