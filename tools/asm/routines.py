"""Routines: scopes that are assembled only if a line that is assembled names something in them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from seac.tools.asm.forms import Use
from seac.tools.asm.object_code import Memory
from seac.tools.asm.scopes import Scope
from seac.tools.asm.syntax import Node, names_in


class Routine(NamedTuple):
    use: Use
    scope: Scope
    memory: Memory


class Routines:
    def __init__(self) -> None:
        self._unused: dict[Scope, Routine] = {}
        self._mentions: list[tuple[Iterable[Node], Scope]] = []

    def declare(self, routine: Routine) -> None:
        self._unused[routine.scope] = routine

    def note(self, expressions: Iterable[Node], scope: Scope) -> None:
        self._mentions.append((expressions, scope))

    def wanted(self) -> Iterator[Routine]:
        """Each routine that has been named. The caller assembles it, which may name others."""
        for expressions, scope in self._mentions:
            for name in names_in(expressions) if self._unused else ():
                for named in scope.scopes_along(name.name.rpartition(".")[0]):
                    if named in self._unused:
                        yield self._unused.pop(named)
