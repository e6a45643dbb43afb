"""Keeping a user's routine to its own words, and to the order in which the game calls it.

A fence stops a read or a store. Leaving by the wrong label is cheating too: `learn`, which knows
the rival's move, could go back to be judged again. The strict fence keeps each of begin, choose and
learn to the orders that it is written to reach, which costs no time. A routine that shares or
computes its jumps cannot be held so, and an `ExitWatch` then follows it through the order log.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from seac.hdl.isa import MEMORY_WORDS, Order
from seac.sim.fence import Fence
from seac.sim.machine import Machine
from seac.sim.observer import Needs, Observer, Slice, Stop
from seac.tools.asm import Assembly, Kind, SourceLine, firmware_file

EXITS = {"begin": "begun", "choose": "chosen", "learn": "learned"}

_TOOLKIT = str(firmware_file("toolkit.seac"))
_ZONES_FOR_A_SEAT = 31  # of a fence's 63
_MOST_TABLES = _ZONES_FOR_A_SEAT - 1 - len(EXITS)
_EVERYWHERE = range(MEMORY_WORDS)


def owner(line: SourceLine) -> str:
    """The animal, the opponent, the tally or its printing."""
    return line.scope.partition(".")[0]


class Confinement:
    """What the routine in one seat may use."""

    def __init__(self, assembly: Assembly, scope: str) -> None:
        self.scope = scope
        self._assembly = assembly
        lines, symbols = dict(assembly.lines), assembly.symbols
        literals = {at for at, line in lines.items() if line.kind == Kind.LITERAL}
        self.own = {at for at, line in lines.items() if owner(line) == scope}
        self.own -= {*literals, symbols[f"{scope}.off_the_end"]}
        self.readable = {*self.own, *literals, symbols["tally.trials"]}
        # Where each routine that it has starts, and where it must end.
        self.routines = {
            name: (symbols[f"{scope}.{name}"], symbols[f"{scope}.{end}"])
            for name, end in EXITS.items()
            if symbols[f"{scope}.{name}"] != symbols[f"{scope}.{end}"]
        }
        self.orders = {
            at: Order.decode(assembly.image.words.get(at, 0))
            for at, line in lines.items()
            if line.kind == Kind.ORDER and at in self.own
        }
        self.rewritten = {at for order in self.orders.values() for at in order.stores}
        self._tables = _runs_of_data({at: line for at, line in lines.items() if at in self.own})
        self._reach = {
            name: self._reached_from(start) for name, (start, _) in self.routines.items()
        }
        self.loose_fence = self._loose_fence()
        self.strict_fence = self._strict_fence()

    def table_at(self, address: int) -> range:
        """The data that is written next to this word, through which an index may fairly go."""
        return self._tables.get(address, range(0))

    def routine_at(self, address: int) -> str | None:
        return next((name for name, reach in self._reach.items() if address in reach), None)

    def _reached_from(self, start: int) -> set[int]:
        reached, pending = set(), [start]
        while pending:
            if (at := pending.pop()) in self.own and at not in reached:
                reached.add(at)
                pending += self.orders[at].exits if at in self.orders else []
        return reached

    def _loose_fence(self) -> Fence:
        fence = Fence()
        fence.confine(self.own, reads=self.readable, stores=self.own, jumps=_EVERYWHERE)
        for (reads, stores), orders in list(self._indexed_orders().items())[:_MOST_TABLES]:
            fence.confine(orders, reads=reads, stores=stores, jumps=_EVERYWHERE)
        return fence

    def _indexed_orders(self) -> dict[tuple[frozenset[int], frozenset[int]], list[int]]:
        """The orders of `load` and `store`, by what they may read and store: their tables."""
        found: dict[tuple[frozenset[int], frozenset[int]], list[int]] = {}
        for at, order in self.orders.items():
            indexed = at in self.rewritten and self._assembly.lines[at].file == _TOOLKIT
            if indexed and self.orders.keys().isdisjoint(order.reads + order.stores):
                reads, stores = (
                    frozenset(used).union(*map(self.table_at, used))
                    for used in (order.reads, order.stores)
                )
                found.setdefault((reads, stores), []).append(at)
        return found

    def _strict_fence(self) -> Fence | None:
        reaches = self._reach.values()
        if sum(map(len, reaches)) > len(set().union(*reaches)):
            return None
        fence = self._loose_fence()
        for name, reach in self._reach.items():
            jumps = [*reach, self.routines[name][1]]
            fence.confine(reach, reads=self.readable, stores=self.own, jumps=jumps)
        return fence


def _runs_of_data(lines: Mapping[int, SourceLine]) -> dict[int, range]:
    """For each data word, those that adjoin it both in the source and in the memory."""
    runs: list[list[int]] = [[]]
    for at, line in lines.items():
        run = runs[-1]
        if line.kind == Kind.DATA and run and run[-1] == at - 1 and lines[at - 1].file == line.file:
            run.append(at)
        else:
            runs.append([at] if line.kind == Kind.DATA else [])
    return {at: range(run[0], run[-1] + 1) for run in runs for at in run}


def joined(fences: Iterable[Fence]) -> Fence:
    """One fence that holds the routine in each seat."""
    whole = Fence()
    for seat, fence in enumerate(fences):
        whole.zones |= fence.zones << seat * _ZONES_FOR_A_SEAT
        whole.allowed |= fence.allowed << seat * _ZONES_FOR_A_SEAT
    return whole


class WrongExit(NamedTuple):
    entry: int  # of the routine that left
    order: int  # the address of the order by which it left
    target: int
    trial: int
    orders: int  # that the machine had finished before that one


class ExitWatch(Observer):
    """Ends the run with `Stop.FENCE`, and sets `wrong`, once a routine has left by a wrong way."""

    def __init__(
        self, confinements: Iterable[Confinement], trial_start: int, entry: int, trial: int
    ) -> None:
        """The machine is in trial number `trial`, and in the routine that starts at `entry`."""
        self.wrong: WrongExit | None = None
        self._seats = np.zeros(MEMORY_WORDS, np.int8)
        self._exits = np.full(MEMORY_WORDS, -1)
        for number, confinement in enumerate(confinements, 1):
            self._seats[list(confinement.own)] = number
            for start, end in confinement.routines.values():
                self._exits[start] = end
        self._trial_start, self._entry, self._trial = trial_start, entry, trial

    def before_slice(self, machine: Machine) -> Needs:
        self._orders = machine.orders
        return Needs(log=True)

    def after_slice(self, machine: Machine, done: Slice) -> Stop | None:
        path = np.append(done.log["address"], machine.next)
        crossings = np.flatnonzero(np.diff(self._seats[path]))
        entries = np.append(self._entry, path[crossings + 1])
        due = self._exits[entries[:-1]]
        wrong = np.flatnonzero((due >= 0) & (due != entries[1:]))
        end = int(crossings[wrong[0]]) if len(wrong) else len(done.log)
        self._trial += int(np.count_nonzero(path[:end] == self._trial_start))
        self._entry = int(entries[wrong[0] if len(wrong) else -1])
        if not len(wrong):
            return None
        order, target = path[end : end + 2].tolist()
        self.wrong = WrongExit(self._entry, order, target, self._trial, self._orders + end)
        return Stop.FENCE
