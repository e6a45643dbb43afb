"""The time spent waiting for mercury, as a function of each word's phase: its place in a line."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from seac.hdl.isa import ALPHA, BETA, DELTA, Access, Model, Op
from seac.tools.asm.object_code import Cell, Kind, Memory, ObjectCode, OpenOrder
from seac.tools.asm.placement.flow import Flow
from seac.tools.asm.placement.freedom import Freedom

COMMUTATIVE = (Op.ADD, Op.MUL, Op.MULR, Op.MULL)
UNKNOWN = -1  # the node of an address that the program computes
_FETCH_FROM_TUBES = Access(DELTA).williams_time
_MOST_WEIGHT = 1 << 24
_MOST_HOPS = 64  # followed through orders that touch no mercury


class PhasedWord(NamedTuple):
    """Something with a phase: a mercury word, or one field's own copy of a literal."""

    cell: Cell
    user: Cell | None = None
    field: int = 0


class Wait(NamedTuple):
    """`weight` times, node `after` is wanted `gap` minor cycles after node `before` was used."""

    before: int
    after: int
    gap: int
    weight: int

    def cycles(self, difference: int, period: int) -> int:
        """The weighted wait, if the phases differ by that much in lines of `period` words."""
        return self.weight * ((difference - self.gap - 1) % period)


class _Stop(NamedTuple):
    node: int


_Route = list[_Stop | int]  # an order's uses of mercury, and the fixed times between them
Choice = list[list[Wait]]  # an order's waits as written, and perhaps with α and β swapped


class WaitGraph:
    def __init__(self, program: ObjectCode, freedom: Freedom, flow: Flow, model: Model) -> None:
        self._program, self._freedom, self._model = program, freedom, model
        self.nodes = [PhasedWord(cell) for cell in program.cells() if self._in_mercury(cell)]
        self._numbers = {node: number for number, node in enumerate(self.nodes)}
        most = max((passes for ahead in flow.values() for passes in ahead.values()), default=1)
        self._flow = {
            cell: {to: max(1, passes * _MOST_WEIGHT // most) for to, passes in ahead.items()}
            for cell, ahead in flow.items()
        }
        self._entries: dict[Cell, list[int]] = defaultdict(list)
        for ahead in self._flow.values():
            for cell, passes in ahead.items():
                self._entries[cell].append(passes)
        self._routes = {cell: self._routes_of(cell) for cell in flow}

    def is_free(self, node: PhasedWord) -> bool:
        return node.cell.block not in self._freedom.pinned

    def followers(self) -> set[int]:
        """Nodes that only one word leads to, so that they can lie just where they are wanted."""
        return {
            number
            for number, node in enumerate(self.nodes)
            if node.user is not None
            or (
                len(self._entries[node.cell]) == 1
                and self.is_free(node)
                and node.cell not in self._freedom.exposed
                and node.cell.source.kind == Kind.ORDER
            )
        }

    def choices(self, instant: Collection[int] = ()) -> dict[Cell, Choice]:
        """Each order's waits, if the nodes in `instant` are never waited for."""
        routes = {
            cell: [
                [1 if isinstance(s, _Stop) and s.node in instant else s for s in r] for r in both
            ]
            for cell, both in self._routes.items()
        }
        arrivals = self._arrivals(routes)
        choices = {}
        for cell, variants in routes.items():
            visits = max(sum(self._entries[cell]), sum(self._flow[cell].values()), 1)
            choices[cell] = [self._waits(route, arrivals[cell], visits) for route in variants]
        return choices

    def _arrivals(self, routes: dict[Cell, list[_Route]]) -> dict[Cell, dict[tuple[int, int], int]]:
        """For each order: how often it starts so long after which node was last used."""
        tails = {cell: _tail(variants[0]) for cell, variants in routes.items()}
        arrivals: dict[Cell, dict[tuple[int, int], int]] = {c: defaultdict(int) for c in routes}
        for cell, (node, gap) in tails.items():
            if node is None or node == UNKNOWN:
                continue
            hops = [(ahead, gap, passes) for ahead, passes in self._flow[cell].items()]
            for ahead, gap, passes in hops:  # grows as it goes
                last, time = tails[ahead]
                if last is not None:
                    arrivals[ahead][node, gap % self._model.words_per_line] += passes
                elif len(hops) < _MOST_HOPS:
                    onward = self._flow[ahead]
                    total = sum(onward.values())
                    hops += [(to, gap + time, passes * n // total) for to, n in onward.items()]
        return arrivals

    def _waits(
        self, route: _Route, arrivals: dict[tuple[int, int], int], visits: int
    ) -> list[Wait]:
        waits, time = [], 0
        for step in route:
            if isinstance(step, _Stop):
                waits += [
                    Wait(node, step.node, (gap + time) % self._model.words_per_line, weight)
                    for (node, gap), weight in arrivals.items()
                    if weight and UNKNOWN not in (node, step.node)
                ]
                arrivals, time = {(step.node, 0): visits}, 0
            else:
                time += step
        return waits

    def _in_mercury(self, cell: Cell) -> bool:
        return self._program.blocks[cell.block].memory == Memory.MERCURY

    def _routes_of(self, cell: Cell) -> list[_Route]:
        order = cell.content
        fetch = (
            _Stop(self._numbers[PhasedWord(cell)]) if self._in_mercury(cell) else _FETCH_FROM_TUBES
        )
        if not isinstance(order, OpenOrder):
            return [[fetch, _Stop(UNKNOWN)]]
        route = [fetch] + [
            self._access(cell, order, step) if isinstance(step, Access) else step
            for step in order.steps(self._model)
        ]
        # With γ in the mercury, the swap cannot change when the next order starts.
        if (
            order.op in COMMUTATIVE
            and self._freedom.may_edit(cell)
            and isinstance(route[-1], _Stop)
        ):
            return [route, [fetch, route[2], route[1], *route[3:]]]
        return [route]

    def _access(self, cell: Cell, order: OpenOrder, access: Access) -> _Stop | int:
        used = self._freedom.accessed(order, access)
        if used is None:
            address = order.fields[access.field]
            in_williams = isinstance(address, int) and Memory.at(address) == Memory.WILLIAMS
            return access.williams_time if in_williams else _Stop(UNKNOWN)
        if not self._in_mercury(used):
            return access.williams_time
        if cell in self._freedom.rewritten and self._program.blocks[used.block].is_table:
            return _Stop(UNKNOWN)
        node = PhasedWord(used)
        copies = used.source.kind == Kind.LITERAL and access.field in (ALPHA, BETA)
        if copies and self.is_free(node) and self._freedom.may_edit(cell):
            node = PhasedWord(used, cell, access.field)
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return _Stop(self._numbers[node])


def _tail(route: _Route) -> tuple[int | None, int]:
    """The last node that a route uses, and the time from there to its end."""
    node, gap = None, 0
    for step in route:
        node, gap = (step.node, 0) if isinstance(step, _Stop) else (node, gap + step)
    return node, gap
