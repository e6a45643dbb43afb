"""The listing: each word beside its source, with the waits for mercury that its place causes."""

from collections import defaultdict
from collections.abc import Mapping

from seac.hdl.isa import (
    ALPHA,
    BETA,
    DELTA,
    FIRST_FETCH,
    GAMMA,
    MEMORY_WORDS,
    SEAC,
    WILLIAMS_BASE,
    Access,
    Model,
    Order,
)
from seac.sim.image import Image
from seac.sim.words import format_word, to_int
from seac.tools.asm.object_code import Kind, SourceLine

_FETCH = DELTA  # an order is fetched from the δ of the one before
_COLUMNS = (_FETCH, BETA, ALPHA, GAMMA)
_HEADING = f"""\
; Waits are for mercury, in minor cycles of 48 µs. A range depends on the way to the order.
;{"waits":>48}
; at  word             α    β    γ    δ  fetch    β    α    γ  line  source"""

Waits = dict[int, set[int]]


def _time(address: int, order: Order, now: int, model: Model) -> tuple[dict[int, int], int]:
    """The waits by field of an order that may start in minor cycle `now`, and when the next may."""
    fields = (*order[1:4], address)
    waits: dict[int, int] = defaultdict(int)
    for step in (Access(_FETCH), *order.steps(model)):
        if not isinstance(step, Access):
            now += step
        elif (at := (fields[step.field] + step.offset) % MEMORY_WORDS) >= WILLIAMS_BASE:
            waits[step.field] += 0
            now += step.williams_time
        else:
            wait = (at - now) % model.words_per_line
            waits[step.field] += wait
            now += wait + 1
    return waits, now % model.words_per_line


def possible_waits(orders: Mapping[int, Order], start: int, model: Model) -> dict[int, Waits]:
    """The waits that each order can have as written. One with no way in may start at any time."""
    found: dict[int, Waits] = {}
    seen: set[tuple[int, int]] = set()
    for root in (start, *orders):
        times = [FIRST_FETCH] if root == start else range(model.words_per_line)
        ahead = [] if root in found else [(root, now) for now in times]
        while ahead:
            address, now = entry = ahead.pop()
            if entry in seen or address not in orders:
                continue
            seen.add(entry)
            order = orders[address]
            waits, now = _time(address, order, now, model)
            for field, wait in waits.items():
                found.setdefault(address, defaultdict(set))[field].add(wait)
            if not order.halt:
                ahead += [(following, now) for following in order.exits]
    return found


def _span(waits: set[int]) -> str:
    return "-".join(map(str, sorted({min(waits), max(waits)}))) if waits else ""


def format_listing(image: Image, lines: Mapping[int, SourceLine], note: str, model: Model) -> str:
    words, start = image.words, image.start
    orders = {at: Order.decode(words[at]) for at, line in lines.items() if line.kind == Kind.ORDER}
    waits = possible_waits(orders, start, model)
    out = [f"; In source order, because {note}."] if note else []
    if model != SEAC:
        out.append(f"; For the model {model}.")
    out += [f"; Starts at {start}.", _HEADING]
    file, call, shown = None, None, None
    for at, line in lines.items():
        word, top = words[at], line.where.outermost
        if line.kind == Kind.LITERAL:
            out.append(f"{at:4}  {format_word(word)}{'':49}literal {to_int(word)}")
            continue
        if top.file != file:
            file = top.file
            out.append(f"; {file}")
        if line.call is not None and top != call:
            out.append(f"{'':61}{top.line:4}  {top.text.expandtabs()}")
        call = top
        detail = ""
        if at in orders:
            detail = "".join(f"{field:5}" for field in orders[at][1:5]) + "  "
            detail += "".join(f"{_span(waits[at][field]):>5}" for field in _COLUMNS)
        text = "" if (line, line.kind) == (shown, Kind.DATA) else line.expanded.expandtabs()
        shown = line
        number = "+" if line.call else line.line
        out.append(f"{at:4}  {format_word(word)} {detail:42}{number:>4}  {text}".rstrip())
    return "\n".join(out) + "\n"
