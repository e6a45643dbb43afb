"""Names, and where they can be seen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from seac.hdl.isa import Unit
from seac.tools.asm.limits import MAX_NESTING
from seac.tools.asm.mistakes import Location, Mistake, quoted
from seac.tools.asm.object_code import Memory
from seac.tools.asm.sources import Line
from seac.tools.asm.spelling import Operand, substitute, written_operands
from seac.tools.asm.syntax import Keyword, Name, Node, Statement
from seac.tools.asm.values import Value

UNITS = {unit.name.lower(): int(unit) for unit in Unit}
MEMORIES = {memory.name.lower(): int(memory) for memory in Memory}


class Site(NamedTuple):
    """Where an expression was written."""

    where: Location
    scope: "Scope"

    def mistake(self, column: int, cause: object) -> Mistake:
        return Mistake(self.where, column, cause)

    def operands(self, statement: Statement) -> Sequence[Operand]:
        """The operands as written, with a macro's arguments in place of its parameters."""
        written = written_operands(self.where.text, statement.column)
        if not self.scope.is_local and self.where.call is None:
            return written
        return [Operand(column, substitute(text, self.spelling_of)) for column, text in written]

    def spelling_of(self, name: str, depth: int = 0) -> str:
        """What a macro's parameter or a repeat's index stands for here; nothing for other names."""
        if (binding := self.scope.find(name)) is None:
            return ""
        if binding.spelling is None:
            binding.spelling = binding.written  # a default may be defined in terms of itself
            if depth < MAX_NESTING:
                inner = partial(binding.site.spelling_of, depth=depth + 1)
                binding.spelling = substitute(binding.written, inner)
        return binding.spelling


@dataclass(eq=False, slots=True)
class Binding:
    """A label or constant. It has a value, an expression for one, or, as a new label, neither."""

    site: Site
    value: Value | None = None
    expression: Node | None = None
    is_label: bool = False
    is_argument: bool = False
    written: str = ""  # of a macro's argument or a repeat's index, to be shown in its place
    spelling: str | None = None  # the same with its own parameters filled in, once that is needed


class Macro(NamedTuple):
    site: Site
    parameters: dict[str, Node | None]  # with their defaults
    written_defaults: dict[str, str]
    body: list[Line]


@dataclass(eq=False)
class Scope:
    """The names of the program, a `.scope`, one macro call or one copy of a repeat."""

    parent: "Scope | None" = None
    path: str = ""  # of the nearest .scope
    is_local: bool = False
    outside: "Scope | None" = None  # where .export puts names: for a macro, its caller
    names: dict[str, Binding] = field(default_factory=dict)
    macros: dict[str, Macro] = field(default_factory=dict)
    children: dict[str, "Scope"] = field(default_factory=dict)
    included_once: set[str] = field(default_factory=set)  # the files that say .once

    def qualify(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name

    def outward(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def named_scopes(self) -> Iterator["Scope"]:
        yield self
        for child in self.children.values():
            yield from child.named_scopes()

    def find(self, name: str) -> Binding | None:
        scopes, last = self._candidates(name)
        for scope in scopes:
            if last in scope.names:
                return scope.names[last]
        return None

    def find_macro(self, name: str) -> Macro | None:
        scopes, last = self._candidates(name)
        return next((scope.macros[last] for scope in scopes if last in scope.macros), None)

    def scopes_along(self, name: str) -> Iterator["Scope"]:
        """The scopes that the parts of a dotted name stand for, as far as they stand for any."""
        first, *rest = name.split(".")
        scope = self._find_scope(first)
        while scope is not None:
            yield scope
            scope = scope.children.get(rest.pop(0)) if rest else None

    def _find_scope(self, name: str) -> "Scope | None":
        """A macro's argument may name a scope, so that the macro can write `routine.exit`."""
        for scope in self.outward():
            if name in scope.children:
                return scope.children[name]
            given = scope.names.get(name)
            if given is not None and given.is_argument and isinstance(given.expression, Name):
                named = given.site.scope._scope_named(given.expression.name)
                if named is not None:
                    return named
        return None

    def _scope_named(self, path: str) -> "Scope | None":
        along = list(self.scopes_along(path))
        return along[-1] if len(along) > path.count(".") else None

    def _candidates(self, name: str) -> tuple[Iterable["Scope"], str]:
        path, _, last = name.rpartition(".")
        return filter(None, [self._scope_named(path)]) if path else self.outward(), last

    def visible_names(self) -> Iterator[str]:
        for scope in self.outward():
            yield from scope.names
            for prefix, child in scope.children.items():
                yield from (f"{prefix}.{name}" for name in child.names)

    def scopes_seen_by_callers(self) -> Iterator[str]:
        scope: Scope | None = self
        while scope is not None:
            yield from scope.children
            scope = scope.outside

    def define(self, name: Name, binding: Binding, where: Location) -> None:
        if "." in name.name:
            raise Mistake(where, name.column, "a new name cannot have a dot in it")
        if (first := self.names.get(name.name)) is not None:
            cause = f"{quoted(name.name)} is defined twice, first at {first.site.where}"
            raise Mistake(where, name.column, cause)
        self.names[name.name] = binding


def bind_arguments(macro: Macro, call: Statement, site: Site, scope: Scope) -> None:
    """Define the macro's parameters in `scope`. Each stays an expression of the calling line."""
    form = f"{call.head} {', '.join(macro.parameters)}".strip()
    if call.halt:
        raise site.mistake(call.column, "only an order can have the halt flag")
    unused = iter(macro.parameters)
    operands = written_operands(site.where.text, call.column)
    for node, (_, written) in zip(call.arguments, operands, strict=True):
        name, value = (node.name, node.value) if isinstance(node, Keyword) else (None, node)
        written = written.partition("=")[2].strip() if name else written
        name = name or next(unused, "")
        if name not in macro.parameters or name in scope.names:
            raise site.mistake(node.column, f"this argument does not fit the macro: {form}")
        scope.names[name] = Binding(site, expression=value, is_argument=True, written=written)
    for name, default in macro.parameters.items():
        if name not in scope.names:
            if default is None:
                raise site.mistake(call.column, f"the argument {name} is missing: {form}")
            defined = Site(macro.site.where, scope)
            written = macro.written_defaults[name]
            scope.names[name] = Binding(defined, expression=default, written=written)
