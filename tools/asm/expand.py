"""Following the source's includes, macros, repeats and conditions, and defining its names."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import partial

from seac.hdl.isa import MEMORY_WORDS, Unit
from seac.sim.errors import SeacError
from seac.sim.paper import TYPEWRITERS
from seac.tools.asm.advice import unknown_statement
from seac.tools.asm.emit import WordEmitter
from seac.tools.asm.evaluate import MNEMONICS, Evaluator, storable
from seac.tools.asm.forms import FORMS, StatementUse
from seac.tools.asm.functions import fixed
from seac.tools.asm.limits import MAX_NESTING, MAX_STEPS
from seac.tools.asm.mistakes import Location, Mistake, Mistakes, quoted
from seac.tools.asm.object_code import Memory, ObjectCode
from seac.tools.asm.routines import Routine, Routines
from seac.tools.asm.scopes import MEMORIES, UNITS, Binding, Macro, Scope, Site, bind_arguments
from seac.tools.asm.sources import BLOCK_ENDS, Line, Source, SourceFiles
from seac.tools.asm.spelling import written_operands
from seac.tools.asm.syntax import Apply, Keyword, Name, Node, Number, Text
from seac.tools.asm.values import Value, Whole, describe, integer, multiply, number


def _between(least: int, most: int, value: Value) -> int:
    if not least <= (count := integer(value)) <= most:
        raise SeacError(f"this must be from {least} to {most:,}, not {describe(count)}")
    return count


def _memory(value: Value) -> Memory:
    if value not in MEMORIES.values():
        raise SeacError(f"the memories are {' and '.join(MEMORIES)}")
    return Memory(integer(value))


def _typewriter(value: Value) -> Unit:
    if value not in TYPEWRITERS:
        raise SeacError("only the teletype and the flexowriter can type text")
    return Unit(integer(value))


class Expander:
    """Each directive is carried out by its `_do_` method."""

    def __init__(
        self, files: SourceFiles, parameters: Mapping[str, int | Fraction], mistakes: Mistakes
    ) -> None:
        self.program = ObjectCode()
        self.root = Scope()
        self.evaluator = Evaluator(self.program, mistakes)
        self.emitter = WordEmitter(self.program, self.evaluator, mistakes)
        self.routines = Routines(self.evaluator)
        self.start: tuple[Node, Site] | None = None
        self.declared_parameters: set[str] = set()
        self.constants: list[Binding] = []
        self._assertions: list[tuple[Node, Site, str]] = []
        self._files = files
        self._parameters = parameters
        self._mistakes = mistakes
        self._open_files: list[str] = []
        self._open_macros: list[str] = []
        self._runaway = False  # give up the macro calls under way, which would never end
        self._nesting = 0

    def expand_program(self, source: Source) -> None:
        """The source, and after it the routines that it uses."""
        self._expand_file(source, self.root)
        self.emitter.end_section()
        for routine in self.routines.wanted():
            self.emitter.memory, self._nesting = routine.memory, routine.nesting
            self._expand_scope(routine.use, routine.scope)
            self.emitter.end_section()
        self.evaluator.finish_definitions()
        self._check_assertions()  # first, since they explain the mistakes that they foresee
        self.emitter.finish()

    def _check_assertions(self) -> None:
        for condition, site, message in self._assertions:
            with self._mistakes:
                if not self.evaluator.get(number, condition, site):
                    raise site.mistake(condition.column, message)

    def _expand_file(self, source: Source, scope: Scope, call: Location | None = None) -> None:
        self._open_files.append(source.name)
        memory = self.emitter.memory
        self._expand(self._files.lines(source), scope, call)
        self.emitter.memory = memory
        self._open_files.pop()

    def _expand(self, lines: list[Line], scope: Scope, call: Location | None) -> None:
        self._nesting += 1
        for line in lines:
            site = Site(line.where if call is None else line.where._replace(call=call), scope)
            self.evaluator.step(site, 1)
            if self._nesting > MAX_NESTING:
                self._mistakes.add(site.mistake(1, self._too_deep()))
                self._runaway = bool(self._open_macros)
                break
            for label in line.labels:
                with self._mistakes:
                    self._label(label, site)
            if line.statement is not None:
                with self._mistakes, self.emitter.line(site, line.statement):
                    self._statement(StatementUse(line, line.statement, site))
        self._nesting -= 1

    def _too_deep(self) -> str:
        limit = f"past the limit of {MAX_NESTING} deep"
        calls = self._open_macros
        if calls and calls[-1] in calls[:-1]:
            cycle = " -> ".join(calls[-2 - calls[-2::-1].index(calls[-1]) :])
            return f"the macro {calls[-1]} calls itself {limit}: {cycle}"
        return f"blocks, macros and includes are nested {limit}"

    def _body(self, use: StatementUse, scope: Scope | None = None) -> None:
        self._expand(use.line.body, scope or use.site.scope, use.site.where.call)

    def _label(self, name: Name, site: Site) -> None:
        # A macro's argument that is a plain name is defined where the macro was called.
        while (given := site.scope.names.get(name.name)) and given.is_argument:
            if not isinstance(given.expression, Name):
                break
            name, site = given.expression, given.site
        label = Binding(site, is_label=True)
        site.scope.define(name, label, site.where)
        self.emitter.name_next_word(label)
        if not site.scope.is_local:
            self.emitter.label = site.scope.qualify(name.name)

    def _statement(self, use: StatementUse) -> None:
        head = use.statement.head
        self.routines.note(use.statement.arguments, use.site)
        if use.line.broken:
            self.emitter.stand_in(use.site, use.statement.column)
        elif head in MNEMONICS:
            self.emitter.order(use.statement, use.site)
        elif head in FORMS:
            use.check_form()
            handler: Callable[[StatementUse], None] = getattr(self, f"_do_{head[1:] or 'constant'}")
            handler(use)
        elif (macro := use.site.scope.find_macro(head)) is not None:
            self._call(macro, use)
        else:
            self.emitter.stand_in(use.site, use.statement.column)
            macros = [name for scope in use.site.scope.outward() for name in scope.macros]
            raise use.mistake(unknown_statement(head, [*MNEMONICS, *FORMS, *BLOCK_ENDS, *macros]))

    def _call(self, macro: Macro, use: StatementUse) -> None:
        scope = Scope(macro.site.scope, use.site.scope.path, is_local=True, outside=use.site.scope)
        try:
            bind_arguments(macro, use.statement, use.site, scope)
        except Mistake:
            self.emitter.stand_in(use.site, use.statement.column)
            raise
        self.routines.note(filter(None, macro.parameters.values()), Site(macro.site.where, scope))
        if not self._runaway:
            self._open_macros.append(use.statement.head)
            memory = self.emitter.memory
            self._expand(macro.body, scope, use.site.where)
            self.emitter.memory = memory
            self._open_macros.pop()
        self._runaway &= bool(self._open_macros)

    def _do_macro(self, use: StatementUse) -> None:
        name, *declared = use.statement.arguments
        name = use.name(name)
        parameters: dict[str, Node | None] = {}
        for node in declared:
            if not isinstance(node, Name | Keyword) or node.name in parameters:
                raise use.site.mistake(node.column, "each parameter needs a name of its own")
            parameters[node.name] = node.value if isinstance(node, Keyword) else None
        # From the end, since the macro's own name may or may not have a comma after it.
        operands = written_operands(use.site.where.text, use.statement.column)[::-1]
        defaults = (text.partition("=")[2].strip() for _, text in operands)
        written = dict(zip(reversed(parameters), defaults, strict=False))
        macros = use.site.scope.macros
        if name.name in MNEMONICS or name.name in macros:
            raise use.site.mistake(name.column, f"{quoted(name.name)} is already an order or macro")
        macros[name.name] = Macro(use.site, parameters, written, use.line.body)

    def _do_include(self, use: StatementUse) -> None:
        if not isinstance(use.first, Text):
            raise use.misuse(use.first)
        try:
            source = self._files.find(use.first.text, use.site.where.file)
        except SeacError as error:
            raise self._mistakes.fatal(use.site.mistake(use.first.column, error)) from None
        if any(source.name in scope.included_once for scope in use.site.scope.outward()):
            return
        if source.name in self._open_files:
            chain = " -> ".join([*self._open_files, source.name])
            raise use.site.mistake(use.first.column, f"the includes form a cycle: {chain}")
        self._expand_file(source, use.site.scope, use.site.where.call)

    def _do_once(self, use: StatementUse) -> None:
        use.site.scope.included_once.add(use.site.where.file)

    def _do_scope(self, use: StatementUse) -> None:
        self._expand_scope(use, self._new_scope(use))

    def _do_routine(self, use: StatementUse) -> None:
        self.routines.declare(
            Routine(use, self._new_scope(use), self.emitter.memory, self._nesting)
        )

    def _new_scope(self, use: StatementUse) -> Scope:
        name, outer = use.name(use.first).name, use.site.scope
        if name in outer.children or "." in name:
            self._mistakes.add(use.mistake(f"{quoted(name)} cannot name a new scope here"))
        outer.children[name] = Scope(outer, outer.qualify(name), outside=outer)
        return outer.children[name]

    def _expand_scope(self, use: StatementUse, scope: Scope) -> None:
        emitter = self.emitter
        before = emitter.memory, emitter.scope, emitter.label
        emitter.scope = emitter.label = scope.path
        self._body(use, scope)
        emitter.memory, emitter.scope, emitter.label = before

    def _do_export(self, use: StatementUse) -> None:
        if use.site.scope.outside is None:
            return  # the file is assembled alone, so its names are outermost already
        for name in map(use.name, use.statement.arguments):
            use.site.scope.outside.define(name, self._alias(name, use.site), use.site.where)

    def _do_repeat(self, use: StatementUse) -> None:
        count = self.evaluator.get(partial(_between, 0, MAX_STEPS), use.first, use.site)
        outer = use.site.scope
        for index in range(count):
            self.evaluator.step(use.site, use.statement.column)
            scope = Scope(outer, outer.path, is_local=True, outside=outer)
            for name in map(use.name, use.statement.arguments[1:]):
                scope.define(name, Binding(use.site, index, written=str(index)), use.site.where)
            self._body(use, scope)

    def _do_if(self, use: StatementUse) -> None:
        while use.statement.arguments and not self.evaluator.get(number, use.first, use.site):
            line = use.line.otherwise
            if line is None or line.statement is None:
                return
            where = line.where._replace(call=use.site.where.call)
            use = StatementUse(line, line.statement, Site(where, use.site.scope))
            self.evaluator.step(use.site, 1)
            use.check_form()
        self._body(use)

    def _do_assert(self, use: StatementUse) -> None:
        message = use.statement.arguments[-1]
        self._assertions.append(
            (use.first, use.site, message.text if isinstance(message, Text) else "this is false")
        )

    def _alias(self, expression: Node, site: Site) -> Binding:
        self.constants.append(Binding(site, expression=expression))
        return self.constants[-1]

    def _do_constant(self, use: StatementUse) -> None:
        node = use.first
        assert isinstance(node, Keyword)
        name = Name(node.column, node.name)
        use.site.scope.define(name, self._alias(node.value, use.site), use.site.where)

    def _do_param(self, use: StatementUse) -> None:
        node, scope = use.first, use.site.scope
        if not isinstance(node, Name | Keyword):
            raise use.misuse(node)
        spellings = scope.qualify(node.name), node.name
        self.declared_parameters.update(spellings)
        given = next((self._parameters[key] for key in spellings if key in self._parameters), None)
        if given is None and isinstance(node, Keyword):
            self._do_constant(use)
            return
        scope.define(Name(node.column, node.name), Binding(use.site, given or 0), use.site.where)
        if given is None:
            raise use.mistake(f"the parameter {quoted(node.name)} has no default: set it")

    def _do_start(self, use: StatementUse) -> None:
        if self.start is not None:
            raise use.mistake(f".start is given twice, first at {self.start[1].where}")
        self.start = use.first, use.site

    def _do_goto(self, use: StatementUse) -> None:
        self.emitter.goto(use.first, use.site)

    def _do_relocatable(self, use: StatementUse) -> None:
        self.program.relocatable_files.add(use.site.where.file)

    def _do_memory(self, use: StatementUse) -> None:
        if self.emitter.table is not None:
            raise use.mistake("the memory cannot change inside a table")
        self.emitter.memory = self.evaluator.choice(_memory, MEMORIES, use.first, use.site)

    @contextmanager
    def _together(self, wanted: bool = True, **place: int) -> Iterator[None]:
        opens = wanted and self.emitter.table is None
        if opens:
            self.emitter.open_table(**place)
        yield
        if opens:
            self.emitter.close_table()

    def _do_table(self, use: StatementUse) -> None:
        place = {}
        with self._mistakes:
            for node in use.statement.arguments:
                if not isinstance(node, Keyword) or node.name not in ("at", "align"):
                    raise use.misuse(node)
                if self.emitter.table is not None:
                    raise use.mistake("a table inside another cannot choose its place")
                kind = partial(_between, int(node.name == "align"), MEMORY_WORDS - 1)
                place[node.name] = self.evaluator.get(kind, node.value, use.site)
        with self._together(True, **place):
            self._body(use)

    def _do_space(self, use: StatementUse) -> None:
        count = self.evaluator.get(partial(_between, 0, MEMORY_WORDS), use.first, use.site)
        with self._together():
            for _ in range(count):
                self.emitter.data(use.site, use.statement.column)

    def _data(self, use: StatementUse, kind: Callable[[Value], Whole]) -> None:
        with self._together(len(use.statement.arguments) > 1):
            for node in use.statement.arguments:
                fill = partial(self.evaluator.get, kind, node, use.site)
                self.emitter.data(use.site, node.column, fill)

    def _do_int(self, use: StatementUse) -> None:
        self._data(use, storable)

    def _do_fixed(self, use: StatementUse) -> None:
        self._data(use, fixed)

    def _do_word(self, use: StatementUse) -> None:
        self._data(use, storable)
        for node in use.statement.arguments:
            plain = node
            if isinstance(node, Apply) and node.function.startswith("unary"):
                plain = node.operands[0]
            if isinstance(plain, Number) and plain.value and not plain.is_word:
                raise use.misuse(node)  # it could be meant as hexadecimal or as decimal

    def _do_text(self, use: StatementUse) -> None:
        with self._together():
            for node in use.statement.arguments:
                if (words := self.evaluator.text(node, use.site)) is None:
                    fill = partial(self.evaluator.get, storable, node, use.site)
                    self.emitter.data(use.site, node.column, fill)
                for value in words or ():
                    self.emitter.data(use.site, node.column, partial(int, value))

    def _do_textunit(self, use: StatementUse) -> None:
        for node in use.statement.arguments:
            self.program.text_units.add(self.evaluator.choice(_typewriter, UNITS, node, use.site))

    def _do_order(self, use: StatementUse) -> None:
        order = Apply(use.statement.column, "order", use.statement.arguments)
        sign = -1 if use.statement.halt else 1
        fill = partial(self.evaluator.get, lambda value: storable(multiply(value, sign)), order)
        self.emitter.data(use.site, use.statement.column, partial(fill, use.site))
