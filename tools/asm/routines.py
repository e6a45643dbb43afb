"""Routines: scopes that are assembled only if a line that is assembled names something in them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from seac.tools.asm.evaluate import Evaluator
from seac.tools.asm.forms import StatementUse
from seac.tools.asm.object_code import Memory
from seac.tools.asm.scopes import Scope, Site
from seac.tools.asm.syntax import Name, Node, parts_of


class Routine(NamedTuple):
    use: StatementUse
    scope: Scope
    memory: Memory
    nesting: int  # how deep it was written


class Routines:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._unused: dict[Scope, Routine] = {}
        self._mentions: list[tuple[Iterable[Node], Site]] = []

    def declare(self, routine: Routine) -> None:
        self._unused[routine.scope] = routine

    def note(self, expressions: Iterable[Node], site: Site) -> None:
        self._mentions.append((expressions, site))

    def wanted(self) -> Iterator[Routine]:
        """Each routine that has been named. The caller assembles it, which may name others."""
        for expressions, site in self._mentions:
            for node in parts_of(expressions) if self._unused else ():
                self._evaluator.step(site, node.column)
                path = node.name.rpartition(".")[0] if isinstance(node, Name) else ""
                for named in site.scope.scopes_along(path) if path else ():
                    if named in self._unused:
                        yield self._unused.pop(named)
