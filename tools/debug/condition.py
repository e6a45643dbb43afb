"""Conditions on words of the memory, such as `count >= 500 and error < 0.001`."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seac.sim.errors import SeacError
from seac.sim.words import to_int
from seac.tools.asm.mistakes import quoted
from seac.tools.formats import parse_value

MAX_COMPARISONS = 16
Relation = Callable[[Any, Any], Any]

_RELATIONS: dict[str, Relation] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_COMPARISON = re.compile(r"([^\s=!<>]+) ?([=!<>]=?) ?([^\s=!<>]+)")
_LOOKS_LIKE_A_VALUE = re.compile(r"[#0-9.+-]|[0-9a-f]{11}[+-]$", re.IGNORECASE)


def split_comparisons(text: str) -> list[tuple[str, Relation, str]]:
    """Each comparison that `and` joins, as its left side, its relation and its right side."""
    parts = re.split(" and ", " ".join(text.split()), flags=re.IGNORECASE)
    if len(parts) > MAX_COMPARISONS:
        raise SeacError(f"a condition has {MAX_COMPARISONS} comparisons at most")
    comparisons = []
    for part in parts:
        match = _COMPARISON.fullmatch(part)
        if match is None or match[2] not in _RELATIONS:
            raise SeacError(
                f"{quoted(part)} is not a comparison: write one such as count >= 5, "
                "with =, !=, <, <=, > or >="
            )
        comparisons.append((match[1], _RELATIONS[match[2]], match[3]))
    return comparisons


class Comparison(NamedTuple):
    """Of the word at `address` with the word at `other` or, if that is None, with `number`."""

    address: int
    relation: Relation
    other: int | None = None
    number: int = 0


@dataclass(frozen=True)
class Condition:
    """It holds when all its comparisons do. Words compare as signed numbers, so -0 equals +0."""

    text: str
    comparisons: tuple[Comparison, ...]

    @classmethod
    def parse(cls, text: str, address_of: Callable[[str], int]) -> "Condition":
        comparisons = [
            Comparison(address_of(left), relation, number=to_int(parse_value(right.lstrip("#"))))
            if _LOOKS_LIKE_A_VALUE.match(right)
            else Comparison(address_of(left), relation, other=address_of(right))
            for left, relation, right in split_comparisons(text)
        ]
        return cls(" ".join(text.split()), tuple(comparisons))

    @property
    def addresses(self) -> frozenset[int]:
        named = (address for each in self.comparisons for address in (each.address, each.other))
        return frozenset(address for address in named if address is not None)

    def holds(self, numbers: Mapping[int, NDArray[np.int64]]) -> NDArray[np.bool_]:
        """At each of many moments, given the number that each address has at those moments."""
        verdicts = [
            relation(numbers[address], number if other is None else numbers[other])
            for address, relation, other, number in self.comparisons
        ]
        return np.asarray(np.logical_and.reduce(verdicts))
