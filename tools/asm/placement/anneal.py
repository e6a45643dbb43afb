"""The search for good phases. It uses whole numbers only, so every computer finds the same ones.

A node's costs in all its phases are worked out at once, as the 64-bit lanes of one Python int.
"""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from random import Random
from struct import Struct

from seac.sim.netlist.cache import cached
from seac.tools.asm.placement.waits import Choice, Wait

SWEEPS = 120  # of one cooling
MOST_COOLINGS = 4
WORK = 1_500_000  # waits looked at, in all
WORK_WORTH_KEEPING = 50_000  # in the cache
HEAT = 1.75  # the largest noise at the start, in turns of a delay line

_LANE_BITS = 64
_NOISE_BITS = 8

_Terms = list[tuple[int, int, tuple[int, ...]]]


@lru_cache(maxsize=1 << 12)
def _table(gap: int, direction: int, weight: int, period: int) -> tuple[int, ...]:
    """For each difference of two phases, the cost of moving one of them by each amount."""
    if weight != 1:
        return tuple(lanes * weight for lanes in _table(gap, direction, 1, period))
    wait, phases = Wait(0, 0, gap, 1 << _NOISE_BITS), range(period)
    return tuple(
        sum(wait.cycles(difference + direction * by, period) << _LANE_BITS * by for by in phases)
        for difference in phases
    )


class Landscape:
    """The cost of moving one node, where each order may swap its operands to suit."""

    def __init__(self, choices: Iterable[Choice], phases: list[int], period: int) -> None:
        self.phases = phases
        self.heaviest = [0] * len(phases)
        self._period = period
        self._lanes = Struct(f"<{period}Q")
        self._ones = sum(1 << _LANE_BITS * phase for phase in range(period))
        self._tops = self._ones << _LANE_BITS - 1
        self._choices = list(choices)
        self._plain: list[_Terms] = [[] for _ in phases]
        self._either: list[list[tuple[_Terms, _Terms]]] = [[] for _ in phases]
        for choice in self._choices:
            touching: dict[int, list[Wait]] = {}
            for wait in (wait for variant in choice for wait in variant):
                for node in dict.fromkeys(wait[:2]):
                    touching.setdefault(node, []).append(wait)
                    self.heaviest[node] = max(self.heaviest[node], wait.weight)
            for node, waits in touching.items():
                if len(choice) == 1:
                    self._plain[node] += self._terms(node, waits)
                else:
                    written, swapped = (self._terms(node, variant) for variant in choice)
                    self._either[node].append((written, swapped))

    def costs(self, node: int, noise: int = 0) -> tuple[int, ...]:
        """The cost with `node` in each phase, but for a constant."""
        phases, tops = self.phases, self._tops
        kept, phases[node] = phases[node], 0
        lanes = noise
        for before, after, table in self._plain[node]:
            lanes += table[phases[after] - phases[before]]  # a negative index wraps round
        for written, swapped in self._either[node]:
            first = second = 0
            for before, after, table in written:
                first += table[phases[after] - phases[before]]
            for before, after, table in swapped:
                second += table[phases[after] - phases[before]]
            larger = (first | tops) - second & tops
            lanes += first ^ (first ^ second) & larger - (larger >> _LANE_BITS - 1)  # the lesser
        phases[node] = kept
        return self._lanes.unpack(lanes.to_bytes(self._lanes.size, "little"))

    def best(self, choice: Choice) -> int:
        """Which variant waits least."""
        costs = [self._total(waits) for waits in choice]
        return costs.index(min(costs))

    def anneal(self, nodes: list[int]) -> None:
        """Move each node in turn to its cheapest phase, under noise that dies away."""
        nodes = [node for node in nodes if self.heaviest[node]]
        size = sum(len(self._plain[node]) + 2 for node in nodes)
        size += sum(len(a) + len(b) for node in nodes for a, b in self._either[node])
        affordable = WORK // max(size, 1)
        sweeps = max(min(SWEEPS, affordable), 2)
        coolings = max(min(MOST_COOLINGS, affordable // sweeps), 1)

        def search() -> bytes:
            chance = Random(0)
            return bytes(min(self._cool(nodes, sweeps, chance) for _ in range(coolings))[1])

        if size * sweeps * coolings < WORK_WORTH_KEEPING:
            self.phases[:] = search()
        else:
            problem = repr((self._choices, self.phases, nodes, self._period)).encode()
            self.phases[:] = cached("placements", problem + Path(__file__).read_bytes(), search)

    def _cool(self, nodes: list[int], sweeps: int, chance: Random) -> tuple[int, list[int]]:
        phases, low_bytes = self.phases, self._ones * ((1 << _NOISE_BITS) - 1)
        hottest = round(HEAT * self._period)
        for left in reversed(range(sweeps)):
            for node in nodes:
                heat = self.heaviest[node] * hottest * left // sweeps
                noise = chance.getrandbits(_LANE_BITS * self._period) & low_bytes
                costs = self.costs(node, noise * heat)
                phases[node] = costs.index(min(costs))
        return sum(min(map(self._total, choice)) for choice in self._choices), phases.copy()

    def _terms(self, node: int, waits: list[Wait]) -> _Terms:
        return [
            (before, after, _table(gap, (after == node) - (before == node), weight, self._period))
            for before, after, gap, weight in waits
        ]

    def _total(self, waits: list[Wait]) -> int:
        phases, period = self.phases, self._period
        return sum(wait.cycles(phases[wait.after] - phases[wait.before], period) for wait in waits)
