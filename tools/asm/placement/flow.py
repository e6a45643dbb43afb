"""How often control passes from each word to each other one, guessed from the program's loops."""

from collections import defaultdict

from seac.hdl.isa import ORDER_FIELDS, STORING_OPS, exit_fields
from seac.tools.asm.object_code import Cell, ObjectCode, OpenOrder
from seac.tools.asm.placement.freedom import Freedom
from seac.tools.asm.values import Address

Graph = dict[Cell, list[Cell]]
Flow = dict[Cell, dict[Cell, int]]

TURNS = 8  # of each loop, for want of a profile
_ENTRIES = 1 << 12  # large enough to be halved at many branches
_MOST_VISITS = _ENTRIES * TURNS**8


def successors(program: ObjectCode, freedom: Freedom) -> Graph:
    """Where each order may lead, with the returns that other orders plant in it."""
    orders = {cell: cell.content for cell in program.cells() if isinstance(cell.content, OpenOrder)}
    graph: Graph = {cell: [] for cell in orders}
    for order in orders.values():
        if (stored := freedom.target(order.gamma)) is not None and order.op in STORING_OPS:
            sources = filter(None, map(program.cell_at, (order.alpha, order.beta)))
            for planted in (cell for source in sources for cell in _deltas(program, source)):
                graph.setdefault(stored, []).append(planted)
    for cell, order in orders.items():
        written = [freedom.target(order.fields[field]) for field in exit_fields(order.op)]
        if graph[cell]:
            written = [following for following in written if following is not cell]
        if not order.halt:
            graph[cell] += filter(None, written)
    return {cell: [c for c in dict.fromkeys(ahead) if c in graph] for cell, ahead in graph.items()}


def _deltas(program: ObjectCode, constant: Cell) -> list[Cell]:
    terms = constant.content.terms if isinstance(constant.content, Address) else ()
    blocks = [block for block, factor in terms if abs(factor) << 1 & ORDER_FIELDS["delta"].mask]
    return [cell for block in blocks for cell in program.blocks[block].cells]


def estimate(graph: Graph, start: Cell) -> Flow:
    """Branches split evenly, but one that leaves a loop is taken once in `TURNS` times."""
    order = _reverse_postorder(graph, start)
    rank = {cell: index for index, cell in enumerate(order)}
    loops = _loops(graph, rank)
    visits: dict[Cell, int] = defaultdict(int)
    flow: Flow = {}
    for cell in order:
        count = visits[cell] or _ENTRIES
        if loops[cell] >> rank[cell] & 1:
            count = min(count * TURNS, _MOST_VISITS)
        shares = {ahead: 1 if loops[cell] & ~loops[ahead] else TURNS - 1 for ahead in graph[cell]}
        total = sum(shares.values())
        flow[cell] = {ahead: max(1, count * share // total) for ahead, share in shares.items()}
        for ahead, passes in flow[cell].items():
            visits[ahead] += passes
    return flow


def _reverse_postorder(graph: Graph, start: Cell) -> list[Cell]:
    finished: list[Cell] = []
    seen: set[Cell] = set()
    for root in (start, *graph):
        path = [] if root in seen else [(root, iter(graph[root]))]
        seen.add(root)
        while path:
            ahead = next((cell for cell in path[-1][1] if cell not in seen), None)
            if ahead is None:
                finished.append(path.pop()[0])
            else:
                seen.add(ahead)
                path.append((ahead, iter(graph[ahead])))
    return finished[::-1]


def _loops(graph: Graph, rank: dict[Cell, int]) -> dict[Cell, int]:
    """The loops that each word is in: a set of bits, numbered by the ranks of their heads."""
    before: Graph = {cell: [] for cell in graph}
    for cell, aheads in graph.items():
        for ahead in aheads:
            before[ahead].append(cell)
    loops = dict.fromkeys(graph, 0)
    for head in graph:
        bit = 1 << rank[head]
        inside = [cell for cell in before[head] if rank[cell] >= rank[head]]
        if inside:
            loops[head] |= bit
        while inside:
            cell = inside.pop()
            if not loops[cell] & bit and rank[cell] > rank[head]:
                loops[cell] |= bit
                inside += before[cell]
    return loops
