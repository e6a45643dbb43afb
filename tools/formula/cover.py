"""The cheapest choice of sets that covers everything, by branch and bound."""

import math
from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np

from seac.tools.formula.cubes import Flags

_MOST_BRANCHES = 2000  # a count and not a time, so that every machine stops alike


def cheapest_cover(covers: Flags, costs: Sequence[int]) -> list[int]:
    """Columns of `covers` that have a mark in every row. A large problem may have a cheaper one."""
    covers = covers[np.argsort(covers.sum(axis=1), kind="stable")]  # the hardest rows first
    choices = [np.flatnonzero(row).tolist() for row in covers]
    rows_of = [sum(1 << row for row in np.flatnonzero(each).tolist()) for each in covers.T]
    # For each row: the least that covering it costs, and the rows that may be covered with it.
    least = [min(costs[column] for column in columns) for columns in choices]
    neighbours = [reduce(or_, (rows_of[column] for column in columns)) for columns in choices]

    def lower_bound(rows: int) -> int:
        bound = 0
        while rows:
            bound += least[_first(rows)]
            rows &= ~neighbours[_first(rows)]
        return bound

    best: list[int] = []
    best_cost, branches = math.inf, 0
    stack: list[tuple[int, int, list[int]]] = [((1 << len(covers)) - 1, 0, [])]
    while stack and branches < _MOST_BRANCHES:
        rows, cost, chosen = stack.pop()
        branches += 1
        if cost + lower_bound(rows) >= best_cost:
            continue
        if not rows:
            best, best_cost = chosen, cost
            continue
        worth = {
            c: (rows & rows_of[c]).bit_count() / (costs[c] or 1) for c in choices[_first(rows)]
        }
        for column in sorted(worth, key=worth.__getitem__):
            stack.append((rows & ~rows_of[column], cost + costs[column], [*chosen, column]))
    return sorted(best)


def _first(rows: int) -> int:
    return (rows & -rows).bit_length() - 1
