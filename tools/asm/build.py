"""From source to an `Assembly`: expand, work out the words, lay them out, place them."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from numbers import Rational, Real
from pathlib import Path

from seac.hdl.isa import MEMORY_WORDS, Model
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.tools.asm.advice import LonePlayerError, forgotten_hashes
from seac.tools.asm.assembly import Assembly
from seac.tools.asm.evaluate import Evaluator, LiteralOutOfPlace, address
from seac.tools.asm.expand import Expander
from seac.tools.asm.layout import check_ranges, source_order
from seac.tools.asm.mistakes import AssemblyError, Location, Mistake, Mistakes, quoted, suggestion
from seac.tools.asm.object_code import Cell, Kind, ObjectCode
from seac.tools.asm.placement.flow import Flow
from seac.tools.asm.placement.place import place
from seac.tools.asm.scopes import Scope, Site
from seac.tools.asm.sources import Source, SourceFiles
from seac.tools.asm.syntax import Keyword, parse_line
from seac.tools.asm.traffic import Traffic, fingerprint
from seac.tools.asm.values import Address, Value, WithPoint, number, settle, simplest

Parameters = Mapping[str, int | float | Fraction]
Includes = Mapping[str, Source | Path | str]

_CHOSEN = re.compile(r"^[^;\n]*\bchosen\b", re.IGNORECASE | re.MULTILINE)


def assemble(
    source: Source | Path | str,
    *,
    parameters: Parameters | None = None,
    includes: Includes | None = None,
    optimize: bool = True,
    profile: Traffic | None = None,
    model: Model | str | None = None,
) -> Assembly:
    """Assemble a file, or a `Source`. An `AssemblyError` lists every mistake in it.

    `parameters` sets the source's `.param` names. `includes` says what the names in its `.include`
    lines stand for. Without `optimize` the words stay in source order. `profile` tells
    placement which orders matter most, and `model` which machine it is for.
    """
    if not isinstance(source, Source):
        source = Source.read(source)
    given = {name.casefold(): _exact(name, value) for name, value in (parameters or {}).items()}
    mistakes = Mistakes()
    files = SourceFiles(includes or {}, mistakes)
    expander = Expander(files, given, mistakes)
    program, model = expander.program, Model.cast(model)
    with _recognising_a_player(expander, source):
        expander.expand_program(source)
        values = _check_names(expander, mistakes)
        bases = source_order(program, mistakes)
        _choose_start(expander, source, bases, mistakes)
        check_ranges(program, bases, mistakes)
    for name in sorted(given.keys() - expander.declared_parameters):
        hint = suggestion(name, expander.declared_parameters)
        raise SeacError(f"{source.name} has no parameter {quoted(name)}{hint}")

    recorded = None if profile is None else _recorded(profile, program, source)
    remarks = {str(remark): remark for remark in forgotten_hashes(program, bases)}
    spellings = {cell: _literal_spellings(program, cell) for cell in program.cells()}
    note = place(program, bases, recorded, model) if optimize else ""
    check_ranges(program, bases, mistakes)  # a sum of addresses may fit in only some layouts
    cells = {bases[cell.block] + cell.offset: cell for cell in program.cells()}
    words = {at: cells[at].word(bases) for at in sorted(cells)}
    return Assembly(
        Image(settle(program.start, bases), words, frozenset(program.text_units)),
        {name: settle(at, bases) for name, at in values.items() if isinstance(at, Address)},
        {name: simplest(value) for name, value in values.items() if not isinstance(value, Address)},
        {at: cell.source for at, cell in cells.items()},
        {at: len(program.blocks[cell.block].cells) - cell.offset for at, cell in cells.items()},
        tuple(files.files),
        note,
        model,
        {
            line: tuple(settle(cell.address, bases) for cell in starts)
            for line, starts in program.line_starts.items()
        },
        {
            at: {settle(word.address, bases): spellings[cell][word.content] for word in literals}
            for at, cell in cells.items()
            if (literals := [*filter(None, program.literals_of(cell))])
        },
        tuple(remarks.values()),
    )


def assemble_text(
    text: str,
    *,
    name: str = "<source>",
    parameters: Parameters | None = None,
    includes: Includes | None = None,
    optimize: bool = True,
    profile: Traffic | None = None,
    model: Model | str | None = None,
) -> Assembly:
    """`assemble` for a string. Mistakes are reported under `name`."""
    source = Source(name, text)
    return assemble(
        source,
        parameters=parameters,
        includes=includes,
        optimize=optimize,
        profile=profile,
        model=model,
    )


def calculate(expression: str, *, name: str = "<expression>") -> int | Fraction:
    """The value of an expression that names nothing, such as `1/16` or `williams`."""
    where = Location(name, 1, expression)
    _, statement, fault = parse_line(f"_={expression}")
    if (
        fault is not None
        or statement is None
        or not isinstance(node := statement.arguments[0], Keyword)
    ):
        raise SeacError(f"{name}: {quoted(expression)} is not a number or an expression")
    try:
        return Evaluator(ObjectCode(), Mistakes()).get(number, node.value, Site(where, Scope()))
    except Mistake as mistake:
        raise SeacError(f"{name}: {mistake.cause}") from None


@contextmanager
def _recognising_a_player(expander: Expander, source: Source) -> Iterator[None]:
    """Alone, a player would get a mistake for every name that the game gives it."""
    try:
        yield
    except AssemblyError:
        names = expander.root.names
        if "choose" not in names or "chosen" in names or not _CHOSEN.search(source.text):
            raise
        cause = (
            "this is a player for the coin game, which defines 'chosen' and 'move' for it: "
            "it runs as a game's learner or opponent, and not alone"
        )
        raise LonePlayerError([names["choose"].site.mistake(1, cause)]) from None


def _literal_spellings(program: ObjectCode, cell: Cell) -> dict[object, str]:
    """How an order writes its literals, by their values, since placement may copy and swap them."""
    pairs = zip(program.literals_of(cell), cell.operands, strict=False)
    return {word.content: "".join(operand.text.split()) for word, operand in pairs if word}


def _recorded(profile: Traffic, program: ObjectCode, source: Source) -> Flow:
    cells = [cell for cell in program.cells() if cell.source.kind != Kind.LITERAL]
    if profile.program != fingerprint(cell.source for cell in cells) or any(
        max(pair) >= len(cells) for pair in profile.passes
    ):
        raise SeacError(f"the profile is not of {source.name} as it is now: record it again")
    flow: Flow = {}
    for (before, after), passes in sorted(profile.passes.items()):
        flow.setdefault(cells[before], {})[cells[after]] = passes
    return flow


def _exact(name: str, value: object) -> int | Fraction:
    if isinstance(value, WithPoint):
        return value
    if isinstance(value, Rational):
        return simplest(Fraction(int(value.numerator), int(value.denominator)))
    if not isinstance(value, Real) or not math.isfinite(value):
        raise SeacError(f"the parameter {quoted(name)} must be a finite number, not {value!r}")
    return simplest(Fraction(float(value)))


def _check_names(expander: Expander, mistakes: Mistakes) -> dict[str, Value]:
    """Check even the unused constants, and return what callers may look up."""
    evaluator = expander.evaluator
    for constant in expander.constants:
        with mistakes, suppress(LiteralOutOfPlace):
            if not evaluator.is_text(constant):
                evaluator.bound(constant)
    values = {}
    for scope in expander.root.named_scopes():
        for name, binding in scope.names.items():
            with mistakes, suppress(LiteralOutOfPlace):
                if not evaluator.is_text(binding):
                    values[scope.qualify(name)] = evaluator.bound(binding)
    return values


def _choose_start(expander: Expander, source: Source, bases: list[int], mistakes: Mistakes) -> None:
    program = expander.program
    if expander.start is not None:
        node, site = expander.start
        with mistakes:
            program.start = expander.evaluator.get(address, node, site)
            if not 0 <= settle(program.start, bases) < MEMORY_WORDS:
                raise site.mistake(node.column, "the start is outside the memory")
        return
    first = next((cell for cell in program.cells() if cell.source.kind == Kind.ORDER), None)
    if first is None:
        mistakes.check()  # any other mistake is the likelier cause
        mistakes.add(Mistake(Location(source.name, 1, ""), 1, "the source has no orders"))
    else:
        program.start = first.address
