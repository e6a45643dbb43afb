"""Words back into source."""

from collections.abc import Mapping

from seac.hdl.isa import BLOCK_WORDS, TRANSFER_OPS, Op, Order, Unit
from seac.sim.image import Image
from seac.sim.words import format_word, to_float, to_int


def format_order(word: int, names: Mapping[int, str] | None = None) -> str:
    """The word as an order, with its addresses by name where they have one."""
    order = Order.decode(word)
    if not order.legal:
        return f".word {format_word(word)}"
    operands = [(names or {}).get(address, str(address)) for address in order[1:5]]
    if order.op in TRANSFER_OPS:
        operands[:2] = Unit(order.alpha).name.lower(), str(order.words)
    return f"{Op(order.op).name.lower()}{'!' * order.halt} {', '.join(operands)}"


def reachable_orders(memory: list[int], start: int) -> set[int]:
    """The orders that control can reach if the program does not change itself."""
    found: set[int] = set()
    ahead = [start]
    while ahead:
        address = ahead.pop()
        order = Order.decode(memory[address])
        if address in found or not order.legal or not memory[address]:
            continue
        found.add(address)
        if not order.halt:
            ahead += order.exits
    return found


def disassemble(image: Image) -> str:
    """Source that assembles to the same memory. Words that control cannot reach are data."""
    memory = image.memory()
    orders = reachable_orders(memory, image.start)
    listed = {address for address, word in enumerate(memory) if word} | {image.start}
    for order in (Order.decode(memory[address]) for address in orders):
        listed.update(order[3:5] if order.op in TRANSFER_OPS else order[1:5])
    names = {address: f"{'o' if address in orders else 'w'}{address}" for address in listed}
    lines = [f"        .start  {names[image.start]}"]
    lines += [f"        .textunit {unit.name.lower()}" for unit in sorted(image.text_units)]
    for address in sorted(listed):
        if address - 1 not in listed:
            lines.append(f"        .table  at={address}")
        statement, comment = _statement(memory[address], address in orders, names)
        head, operands = statement.split(" ", 1)
        lines.append(f"{names[address] + ':':<8}{head:<8}{operands:<32}; {comment}")
        if address + 1 not in listed:
            lines.append("        .endtable")
    return "\n".join(lines) + "\n"


def _statement(word: int, reached: bool, names: Mapping[int, str]) -> tuple[str, str]:
    as_data = f".word {format_word(word)}"
    if not reached:
        return as_data, f"{to_int(word)}, or {to_float(word):.9g}"
    order = Order.decode(word)
    if order.op in TRANSFER_OPS and order.beta not in (1, BLOCK_WORDS):
        return as_data, format_order(word, names)  # the assembler would write another β
    return format_order(word, names), format_word(word)
