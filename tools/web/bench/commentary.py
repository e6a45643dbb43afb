"""A sentence or two on what the machine is doing."""

from seac.hdl.isa import MINOR_CYCLE, TRANSFER_OPS, UNIT_TIME, Op, Unit, Work
from seac.hdl.steps import Step
from seac.tools.common.units import format_cycles
from seac.tools.debug.view import likeliest_reading
from seac.tools.web.bench.moment import Moment

UNIT_NAMES = {
    Unit.TELETYPE: "Teletype",
    Unit.FLEXOWRITER: "Flexowriter",
    Unit.WIRE: "Magnetic wire",
}
_WANTED = {
    Step.FETCH: "the next order",
    Step.READ_BETA: "its operand β",
    Step.READ_ALPHA: "its operand α",
    Step.READ_OUT: "the word to print",
    Step.WRITE: "the place for its result",
    Step.WRITE_IN: "the place for the word that it has read",
}


def value_of(word: int) -> str:
    return likeliest_reading(word).removeprefix("+").replace("-", "−")


def narrate(moment: Moment) -> str:
    if moment.step == Step.START:
        return (
            "The machine has just been started. It fetches its first order in the next minor cycle."
        )
    if moment.between_orders:
        order = moment.view.order_text(moment.order.encode(), moment.state.next)
        return f"The next order is at address {moment.state.next}: {order}"
    if moment.address is None:
        return _without_memory(moment)
    place = moment.place(moment.address)
    if moment.wait:
        return (
            f"The machine waits for {_WANTED[moment.step]}, {place}. That word is still on its "
            f"way down the mercury, and will come out in {moment.wait} µs."
        )
    return _with_memory(moment, place, value_of(moment.state.memory[moment.address]))


def _with_memory(moment: Moment, place: str, value: str) -> str:
    memory = "its delay line" if moment.in_mercury else "the tubes’ shift register"
    named = place if place.startswith("#") else f"{place} = {value}"
    match moment.step:
        case Step.FETCH:
            return f"An order, {place}, leaves {memory} and shifts into the order register."
        case Step.READ_BETA:
            return f"The operand β, {named}, leaves {memory}, lowest bit first, for the β loop."
        case Step.READ_ALPHA if moment.work == Work.MULTIPLY:
            return f"The operand α, {named}, leaves {memory} for the multiplier loop."
        case Step.READ_ALPHA if moment.order.op == Op.MASK:
            return f"The operand α, {named}, leaves {memory} for the accumulator."
        case Step.READ_ALPHA:
            return (
                f"The operand α, {named}, enters the accumulator. On the way it is compared with β."
            )
        case Step.READ_OUT:
            return f"The word to print, {place}, leaves {memory} for the output register."
        case Step.WRITE_IN:
            return f"The word that was read goes along the bus into {place}."
        case Step.WRITE_TUBES:
            return f"The beams write all the bits of {place} at once, each on a tube of its own."
    return _storing(moment, place)


def _storing(moment: Moment, place: str) -> str:
    if moment.order.op == Op.MASK:
        return f"Wherever β has a 1, α’s bit replaces the one in {place}."
    if moment.work != Work.COMBINE:
        result = "quotient" if moment.work == Work.DIVIDE else "product"
        return f"The {result} leaves its loop, and goes along the bus into {place}."
    if moment.register("negate_beta") or moment.register("negate_accumulator"):
        return (
            "To subtract, the adder turns over the bits of the smaller number and adds. "
            f"Each bit goes straight into {place}."
        )
    return f"The adder makes the sum one bit at a time, and each bit goes straight into {place}."


def _without_memory(moment: Moment) -> str:
    order = moment.order
    if moment.step == Step.DECIDE:
        less = moment.register("minus")
        way = f"γ, {moment.place(order.gamma)}" if less else f"δ, {moment.place(order.delta)}"
        return f"α is {'less' if less else 'not less'} than β, so the next order comes from {way}."
    if moment.work == Work.DIVIDE:
        act = "takes β away" if moment.register("negate_beta") else "adds β back"
        return (
            f"Dividing, {moment.frame.doing}. The adder doubles the remainder and {act}. "
            "The sign of what is left gives one digit of the quotient."
        )
    if moment.work == Work.MULTIPLY:
        return (
            f"Multiplying, {moment.frame.doing}. The product so far moves down, "
            "and the adder adds β to it if the multiplier’s next digit is 1."
        )
    if order.op not in TRANSFER_OPS or not order.legal:
        return "The machine has no such order."
    unit = Unit(order.alpha)
    verb = "reads" if order.op == Op.IN else "takes"
    time = format_cycles(UNIT_TIME[unit] * MINOR_CYCLE)
    return (
        f"The machine waits {time} while the {UNIT_NAMES[unit]} {verb} one word. "
        "Step by an order to skip the wait."
    )
