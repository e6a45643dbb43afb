"""Help for people who know other machines, and remarks on what is legal but seldom meant."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from seac.hdl.isa import MEMORY_WORDS, Op
from seac.tools.asm.mistakes import FIRMWARE, AssemblyError, Mistake, quoted, suggestion
from seac.tools.asm.object_code import ObjectCode, OpenOrder
from seac.tools.asm.values import settle

_IDIOMS = {
    "jmp jump goto go j jr b br bra branch": (
        "SEAC has no jump: give the order before a fourth operand, δ, or write .goto LABEL"
    ),
    "jz jnz je jne jl jg jle jge jn jp beq bne blt bgt ble bge bz bnz brz brp if test": (
        "cmp α, β, LABEL goes to LABEL if α < β, and cmpm #0, x, LABEL if x is not 0"
    ),
    "call jsr jal bl bsr gosub ret rts return": (
        "SEAC has no stack: a caller plants δ in the routine's last order, "
        "with mask #delta(back), #delta(1023), exit, entry"
    ),
    "halt hlt stop end exit .end": "any order halts when ! follows its name, as in add! x, #0, x",
    "mov move copy ld lda ldr li st sta str set": "add x, #0, y copies x to y",
    "load store": "SEAC has no registers: add x, #0, y copies x to y",
    "clr clear": "add #0, #0, x clears x",
    "inc dec": "add x, #1, x counts up, and sub x, #1, x counts down",
    "neg": "sub #0, x, x changes the sign of x",
    "nop": "add x, #0, x changes nothing",
    "shl shr lsl lsr asl asr shift": (
        "SEAC has no shifts: mull x, #2, x doubles x, and mul x, #fixed(0.5), x halves it"
    ),
    "and or": "mask α, β, γ copies into γ the bits of α where β has ones",
    "print write output put": "out teletype, 1, x prints the word x",
    "read input inp get": "in teletype, 1, x reads a word of the tape into x",
    "org .org": "the assembler chooses addresses; .table at=ADDRESS fixes one",
    "db dw dd dat .db .dw .byte .long .data": "write .int N for a whole number, or .fixed X",
    ".ascii .asciz .string": 'write .text "TEXT"',
    ".equ .set .define": "write NAME = VALUE",
}
_IDIOM_OF = {name: idiom for names, idiom in _IDIOMS.items() for name in names.split()}
_MACRO = re.compile(r"^\s*\.macro\s+(\w+)", re.MULTILINE)


class LonePlayerError(AssemblyError):
    """The source is a player of the coin game, and lacks the names that the game gives it."""


def unknown_statement(head: str, known: Iterable[str]) -> str:
    """The cause of a statement that is no order, directive or macro."""
    hints = [_IDIOM_OF[head]] if head in _IDIOM_OF else []
    if head in _library_macros():
        hints.append(f'.include "{_library_macros()[head]}" defines the macro {head}')
    hint = "".join(f"; {each}" for each in hints) or suggestion(head, known)
    if head[0] == ".":
        return f"there is no directive {quoted(head)}{hint}"
    orders = " ".join(op.name.lower() for op in Op)
    return f"there is no order or macro {quoted(head)}{hint or f'; the orders are {orders}'}"


@cache
def _library_macros() -> dict[str, str]:
    return {
        name: path.name
        for path in sorted((FIRMWARE / "library").glob("*.seac"))
        for name in _MACRO.findall(path.read_text(encoding="utf-8"))
    }


def forgotten_hashes(program: ObjectCode, bases: list[int]) -> Iterator[Mistake]:
    """A remark for each number that is read as an address, where nothing was put to be read."""
    cells = {bases[cell.block] + cell.offset: cell for cell in program.cells()}
    orders = {at: cell.content for at, cell in cells.items() if isinstance(cell.content, OpenOrder)}
    stores = [
        (order.fields[step.field], step.offset)
        for order in orders.values()
        for step in order.accesses
        if step.writes
    ]
    rewritten = {settle(field, bases) + offset for field, offset in stores}
    meant = {(field + offset) % MEMORY_WORDS for field, offset in stores if isinstance(field, int)}
    meant |= {at for at, cell in cells.items() if program.blocks[cell.block].at is not None}
    for at, order in orders.items():
        for step in order.accesses:
            number = order.fields[step.field]
            if not isinstance(number, int) or step.offset or number in meant or at in rewritten:
                continue
            there = cells[number].source if number in cells else None
            what = f"the {there.kind} at {there.where.outermost}" if there else "an unused word"
            operand = cells[at].operands[step.field]
            cause = (
                f"warning: {operand.text} is an address here, so this reads {what}; "
                f"for the number itself, write #{operand.text}"
            )
            yield Mistake(cells[at].source.where, operand.column, cause).for_user()
