"""Choosing addresses: first the shared words, then those that follow them, then room for all."""

from collections import Counter, defaultdict

from seac.hdl.isa import ALPHA, Model
from seac.tools.asm.object_code import Block, Cell, Kind, Memory, ObjectCode, OpenOrder
from seac.tools.asm.placement.anneal import Landscape
from seac.tools.asm.placement.flow import Flow, estimate, successors
from seac.tools.asm.placement.freedom import Freedom
from seac.tools.asm.placement.waits import Wait, WaitGraph
from seac.tools.asm.values import Address, Whole

_PASSES = 3


def place(program: ObjectCode, bases: list[int], recorded: Flow | None, model: Model) -> str:
    """Rearrange `program` and `bases`, which are in source order; or say why that is not safe."""
    freedom = Freedom(program, bases)
    if freedom.obstacle or freedom.start is None:
        return freedom.obstacle
    flow = estimate(successors(program, freedom), freedom.start)
    if recorded is not None:
        flow = _with_record(flow, recorded)
    graph = WaitGraph(program, freedom, flow, model)
    period = model.words_per_line
    phases = [(bases[node.cell.block] + node.cell.offset) % period for node in graph.nodes]
    free = [number for number, node in enumerate(graph.nodes) if graph.is_free(node)]

    followers = graph.followers()
    relaxed = graph.choices(instant=followers)
    landscape = Landscape(relaxed.values(), phases, period)
    landscape.anneal([node for node in free if node not in followers])
    exact = graph.choices()
    waits = [wait for cell in exact for wait in exact[cell][landscape.best(relaxed[cell])]]
    _follow(waits, followers, phases, period)

    taken = freedom.reserved | {
        bases[node.cell.block] + node.cell.offset for node in graph.nodes if not graph.is_free(node)
    }
    vacant = [
        [at for at in Memory.MERCURY.addresses[phase::period] if at not in taken]
        for phase in range(period)
    ]
    free = _needed(program, graph, free)
    landscape = Landscape(exact.values(), phases, period)
    _fit(landscape, graph, free, [len(room) for room in vacant])
    _rewrite(program, bases, graph, {node: phases[node] for node in free}, vacant)
    for cell, choice in exact.items():
        if landscape.best(choice) and isinstance(order := cell.content, OpenOrder):
            cell.content = order._replace(alpha=order.beta, beta=order.alpha)
    return ""


def _with_record(guessed: Flow, recorded: Flow) -> Flow:
    """What the profile never saw still counts for a little."""
    flow = {cell: dict.fromkeys(ahead, 1) for cell, ahead in guessed.items()}
    for cell, ahead in recorded.items():
        for following, passes in ahead.items():
            flow.setdefault(cell, {})[following] = passes * 64
            flow.setdefault(following, {})
    return flow


def _follow(waits: list[Wait], followers: set[int], phases: list[int], period: int) -> None:
    """Put each follower where it is wanted, after the node that most often leads to it."""
    leads = {wait.after: wait for wait in sorted(waits, key=lambda wait: wait.weight)}
    waiting = followers & leads.keys()
    for node in sorted(waiting):
        chain = []
        while node in waiting:
            waiting.remove(node)
            chain.append(leads[node])
            node = leads[node].before
        for wait in reversed(chain):
            phases[wait.after] = (phases[wait.before] + wait.gap + 1) % period


def _needed(program: ObjectCode, graph: WaitGraph, free: list[int]) -> list[int]:
    """Leave out the original of a literal whose users all have copies."""
    copied = {(node.user, node.field) for node in graph.nodes}
    named: set[int] = set()
    for cell in program.cells():
        values = cell.content.fields if isinstance(cell.content, OpenOrder) else (cell.content,)
        for field, value in enumerate(values):
            if isinstance(value, Address) and (cell, field) not in copied:
                named.update(block for block, _ in value.terms)
    return [
        number
        for number in free
        if (node := graph.nodes[number]).user is not None
        or node.cell.source.kind != Kind.LITERAL
        or node.cell.block in named
    ]


def _fit(landscape: Landscape, graph: WaitGraph, nodes: list[int], room: list[int]) -> None:
    """Give each node, busiest first, the best phase that has room. Copies in one phase are one."""
    phases = landscape.phases
    sharers: dict[Cell, Counter[int]] = defaultdict(Counter)
    spare = sum(room) - len({graph.nodes[node].cell for node in nodes})  # for further copies
    for again in range(_PASSES):
        for node in sorted(nodes, key=lambda node: -landscape.heaviest[node]):
            copies = sharers[graph.nodes[node].cell]
            if again:
                copies[phases[node]] -= 1
                if not copies[phases[node]]:
                    del copies[phases[node]]
                    room[phases[node]] += 1
                    spare += bool(copies)
            costs = landscape.costs(node)
            may_add = spare > 0 or not copies
            phase = phases[node] = min(
                (p for p in range(len(room)) if p in copies or (may_add and room[p])),
                key=lambda p: (costs[p], p not in copies, -room[p]),
            )
            if phase not in copies:
                room[phase] -= 1
                spare -= bool(copies)
            copies[phase] += 1


def _rewrite(
    program: ObjectCode,
    bases: list[int],
    graph: WaitGraph,
    phases: dict[int, int],
    vacant: list[list[int]],
) -> None:
    """Give out the addresses. Originals come first among the nodes, so they keep their blocks."""
    addresses = [iter(room) for room in vacant]
    words: dict[tuple[Cell, int], Whole] = {}
    placed: set[Cell] = set()
    for number, phase in phases.items():
        cell, user, field = graph.nodes[number]
        if (cell, phase) not in words:
            word = cell
            if cell in placed:
                block = program.add_block(Block(Memory.MERCURY))
                word = program.add_cell(block, cell.source, cell.column)
                word.content = cell.content
                bases.append(0)
            placed.add(cell)
            bases[word.block] = next(addresses[phase])
            words[cell, phase] = word.address
        if user is not None and isinstance(order := user.content, OpenOrder):
            copy = words[cell, phase]
            user.content = (
                order._replace(alpha=copy) if field == ALPHA else order._replace(beta=copy)
            )
    for node in graph.nodes:
        if node.cell not in placed and graph.is_free(node):
            program.blocks[node.cell.block].cells.clear()  # a literal that nothing uses
