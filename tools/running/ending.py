"""How a run ended, in sentences."""

from seac.hdl.isa import Order
from seac.sim.machine import Machine, Stop
from seac.sim.words import format_word
from seac.tools.common.units import format_count

_ENDINGS: dict[str, str] = {Stop.HALT: "Halted", Stop.LIMIT: "Reached the limit"}


def describe_stop(machine: Machine, stop: str) -> str:
    at = machine.next
    if stop == Stop.ILLEGAL:
        word = machine.examine(at)
        order = Order.decode(word)
        unit_is_wrong = order._replace(alpha=0).legal
        fault = f"unit {order.alpha}" if unit_is_wrong else f"operation {order.op:X}"
        return f"Stopped as illegal at address {at}, {format_word(word)}: there is no {fault}."
    if stop == Stop.INPUT:
        return f"Out of input: the order at address {at} waits for a word."
    return f"{_ENDINGS.get(stop, stop.capitalize())}; it would go on at address {at}."


def describe_unread_tape(machine: Machine, stop: str) -> str | None:
    """A remark for a program that halted before the end of its tape."""
    if stop == Stop.HALT and (unread := machine.words_unread):
        return f"The program halted with {format_count(unread, 'word')} of its tape unread."
    return None
