"""Addresses in source order: the layout of `--no-optimize`, and the meaning of every program."""

from seac.hdl.isa import MAGNITUDE_MASK, MEMORY_WORDS
from seac.tools.asm.mistakes import Mistake, Mistakes
from seac.tools.asm.object_code import Block, Cell, Memory, ObjectCode, OpenOrder
from seac.tools.asm.values import Address, describe, settle


def source_order(program: ObjectCode, mistakes: Mistakes) -> list[int]:
    """Each block's address. Fixed tables go first, aligned ones at the top, the rest in turn."""
    taken = bytearray(MEMORY_WORDS)
    bases = [0] * len(program.blocks)
    cursors = {memory: memory.addresses.start for memory in Memory}
    blocks = [(number, block) for number, block in enumerate(program.blocks) if block.cells]
    for number, block in sorted(blocks, key=lambda pair: (pair[1].at is None, -pair[1].align)):
        room, size = bytes(len(block.cells)), len(block.cells)
        addresses = block.memory.addresses
        if block.at is not None:
            base = block.at if taken.startswith(room, block.at) else -1
        elif block.align > 1:
            starts = (at for at in reversed(addresses) if at % block.align == 0)
            base = next((at for at in starts if taken.startswith(room, at, addresses.stop)), -1)
        else:
            base = taken.find(room, cursors[block.memory], addresses.stop)
            if base < 0:
                base = taken.find(room, addresses.start, addresses.stop)
            cursors[block.memory] = base + size
        if base < 0:
            raise mistakes.fatal(_no_room(program, block))
        taken[base : base + size] = b"\1" * size
        bases[number] = base
    return bases


def too_full(program: ObjectCode) -> Mistake:
    """For a program that is given up before its end: the first word that did not fit."""
    used = dict.fromkeys(Memory, 0)
    for cell in program.cells():
        memory = program.blocks[cell.block].memory
        used[memory] += 1
        if used[memory] > len(memory.addresses):
            break
    return _mistake(
        cell, f"the {memory.label} memory is full: it holds {len(memory.addresses)} words"
    )


def _no_room(program: ObjectCode, block: Block) -> Mistake:
    memory, size = block.memory, len(block.cells)
    needed = sum(len(other.cells) for other in program.blocks if other.memory == memory)
    if block.at is not None:
        cause = f"{size} words at {block.at} overlap another table or pass the end of memory"
    elif needed > (room := len(memory.addresses)):
        cause = f"the {memory.label} memory is full: {needed} words are needed, of {room}"
    else:
        cause = f"the {memory.label} memory is too full for this table of {size} words"
    return _mistake(block.cells[0], cause)


def check_ranges(program: ObjectCode, bases: list[int], mistakes: Mistakes) -> None:
    """Note the words that do not fit at these addresses, and raise every mistake noted so far."""
    for cell in program.cells():
        if isinstance(cell.content, OpenOrder):
            for address in (settle(field, bases) for field in cell.content.fields):
                if not 0 <= address < MEMORY_WORDS:
                    cause = f"an operand comes to {describe(address)}, which is not an address"
                    mistakes.add(_mistake(cell, cause))
        elif abs(value := settle(cell.content, bases)) > MAGNITUDE_MASK:
            mistakes.add(_mistake(cell, f"this comes to {describe(value)}, too large for a word"))
    for held, where, column in program.field_values:
        # A distance between two labels may be negative: it steps a field back.
        is_distance = isinstance(held, Address) and not sum(factor for _, factor in held.terms)
        address = settle(held, bases)
        if not 0 <= (abs(address) if is_distance else address) < MEMORY_WORDS:
            cause = f"this comes to {describe(address)}, which is not an address"
            mistakes.add(Mistake(where, column, f"{cause}: they are 0 to {MEMORY_WORDS - 1}"))
    mistakes.check()


def _mistake(cell: Cell, cause: str) -> Mistake:
    return Mistake(cell.source.where, cell.column, cause)
