"""A short Boolean expression for a table, written as `rule:` reads it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

import numpy as np

from seac.tools.formula.cover import cheapest_cover
from seac.tools.formula.cubes import FREE, Flags, over_cubes

_OPERATORS: dict[str, np.ufunc] = {"&": np.logical_and, "|": np.logical_or, "^": np.logical_xor}


@dataclass(frozen=True)
class Move:
    """True when the move called `name` was `value`."""

    name: str
    value: bool

    def __str__(self) -> str:
        return self.name if self.value else f"~{self.name}"


@dataclass(frozen=True)
class Join:
    """Parts joined by one of & | ^. With no parts, & is true and | is false."""

    operator: str
    parts: tuple["Expression", ...]

    def __str__(self) -> str:
        texts = (str(part) if isinstance(part, Move) else f"({part})" for part in self.parts)
        return f" {self.operator} ".join(texts) or str(int(self.operator == "&"))


Expression = Move | Join


def length(expression: Expression) -> int:
    """How many times it names a move."""
    return 1 if isinstance(expression, Move) else sum(map(length, expression.parts))


def truth_table(expression: Expression, names: Sequence[str]) -> Flags:
    """Its values, with an axis for each name."""
    shape = (2,) * len(names)
    if isinstance(expression, Move):
        return np.asarray(np.indices(shape)[names.index(expression.name)] == expression.value)
    tables = (truth_table(part, names) for part in expression.parts)
    start = np.full(shape, expression.operator == "&")
    return np.asarray(reduce(_OPERATORS[expression.operator], tables, start))


def shortest(names: Sequence[str], ones: Flags, zeros: Flags) -> Expression:
    """An expression that is true on `ones` and false on `zeros`. Other cases may be either."""
    if not ones.any() or not zeros.any():
        return Join("&" if ones.any() else "|", ())
    if (ones | zeros).all():
        return _factored(names, ones)
    odd = np.indices(ones.shape).sum(axis=0) % 2 == 1
    tables = [truth_table(form, names) for form in _two_level_forms(names, ones, zeros)]
    fitting = (t for t in (*tables, odd, ~odd) if t[ones].all() and not t[zeros].any())
    return min((_factored(names, table) for table in fitting), key=length)


def _factored(names: Sequence[str], table: Flags) -> Expression:
    """Split the table into parts that share no move, for as long as that can be done."""
    if table.all() or not table.any():
        return Join("&" if table.all() else "|", ())
    if len(names) == 1:
        return Move(names[0], bool(table[1]))
    for left, right in _partitions(len(names)):
        grid = table.transpose(left + right).reshape(1 << len(left), -1)
        for operator, rows, columns in (
            ("&", grid.any(axis=1), grid.any(axis=0)),
            ("|", grid.all(axis=1), grid.all(axis=0)),
            ("^", grid[:, 0], grid[0] ^ grid[0, 0]),
        ):
            if (_OPERATORS[operator].outer(rows, columns) == grid).all():
                halves = (
                    _factored([names[axis] for axis in axes], np.reshape(half, (2,) * len(axes)))
                    for axes, half in ((left, rows), (right, columns))
                )
                return _join(operator, list(halves))
    return min(_two_level_forms(names, table, ~table), key=length)


def _partitions(count: int) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    for size in range(count - 1):
        for others in combinations(range(1, count), size):
            yield (0, *others), tuple(axis for axis in range(1, count) if axis not in others)


def _join(operator: str, parts: Sequence[Expression]) -> Expression:
    flat: list[Expression] = []
    for part in parts:
        flat += part.parts if isinstance(part, Join) and part.operator == operator else [part]
    return flat[0] if len(flat) == 1 else Join(operator, tuple(flat))


def _two_level_forms(names: Sequence[str], ones: Flags, zeros: Flags) -> Iterator[Expression]:
    """The least sum of products, and the least product of sums."""
    for outer, inner, inside, outside in (("|", "&", ones, zeros), ("&", "|", zeros, ones)):
        terms = [
            [
                Move(name, value == (outer == "|"))
                for name, value in zip(names, cube, strict=True)
                if value != FREE
            ]
            for cube in _least_cover(inside, outside)
        ]
        yield _join(outer, [_join(inner, term) for term in terms])


def _least_cover(inside: Flags, outside: Flags) -> list[list[int]]:
    """Cubes that cover `inside`, avoid `outside` and name the fewest moves in all."""
    allowed = ~over_cubes(outside, np.logical_or)
    prime = allowed.copy()
    for axis in range(allowed.ndim):
        np.moveaxis(prime, axis, 0)[:FREE] &= ~np.moveaxis(allowed, axis, 0)[FREE]
    cubes = np.argwhere(prime)
    covers = ((cubes == np.argwhere(inside)[:, None]) | (cubes == FREE)).all(axis=2)
    chosen = cheapest_cover(covers, (cubes != FREE).sum(axis=1).tolist())
    return list(cubes[chosen].tolist())
