"""Every bit that the drawing shows, put where it is in the machine."""

from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from seac.hdl.isa import (
    MINOR_CYCLE,
    ORDER_FIELDS,
    STEPS,
    TRANSFER_OPS,
    UNIT_TIME,
    WILLIAMS_BASE,
    WILLIAMS_SPOTS,
    WILLIAMS_TUBES,
    WORD_BITS,
    Model,
    Op,
    Order,
    Unit,
)
from seac.hdl.steps import READ_STEPS, WRITE_STEPS, Step
from seac.hdl.tube_model import RASTER_WIDTH
from seac.tools.web.bench.commentary import UNIT_NAMES, narrate, value_of
from seac.tools.web.bench.moment import Moment
from seac.tools.web.bench.parts import GRADES, describe_parts

Record = dict[str, object]
BitTable = NDArray[np.uint8]  # a row for each word, and a column for each pulse

_FIRST_TUBE = 36  # to be enlarged: this digit of a smooth table makes a pattern
_LOOPS = {"accumulator": "accumulator", "beta": "β", "multiplier": "multiplier"}
_FIELD_NAMES = {"halt": "!", "op": "op", "delta": "δ", "gamma": "γ", "beta": "β", "alpha": "α"}
_STEP_NAMES = {
    Step.FETCH: "Fetch",
    Step.READ_BETA: "Read β",
    Step.READ_ALPHA: "Read α",
    Step.COMPUTE: "Compute",
    Step.DECIDE: "Decide",
    Step.WRITE: "Write γ",
    Step.WRITE_TUBES: "Charge spots",
    Step.READ_OUT: "Read γ",
    Step.WRITE_IN: "Write γ",
    Step.DEVICE: "Device",
}
_STEP_FIELDS = {
    Step.READ_BETA: "beta",
    Step.READ_ALPHA: "alpha",
    **dict.fromkeys((Step.READ_OUT, *WRITE_STEPS), "gamma"),
}
_VERBS = {"read": "Reading", "write": "Writing", "wait": "Waiting for", None: "Storing"}


def layout(model: Model) -> Record:
    """What stays the same from one picture to the next."""
    parts = {
        key: {
            "name": name,
            "claims": [{"grade": g, "meaning": GRADES[g], "text": text} for g, text in claims],
        }
        for key, (name, claims) in describe_parts(model).items()
    }
    return {
        "minorCycle": MINOR_CYCLE,
        "wordBits": WORD_BITS,
        "lines": model.lines,
        "wordsPerLine": model.words_per_line,
        "tubeNames": [_tube_name(bit) for bit in range(WILLIAMS_TUBES)],
        "firstTube": _FIRST_TUBE,
        "rasterWidth": RASTER_WIDTH,
        "rasterHeight": WILLIAMS_SPOTS // RASTER_WIDTH,
        "parts": parts,
    }


def picture(moment: Moment, line: int | None = None) -> Record:
    """`line` is the delay line to enlarge, in place of the one in use."""
    words = np.array(moment.state.memory, "<u8").view(np.uint8).reshape(-1, 8)
    bits = np.unpackbits(words, axis=1, count=MINOR_CYCLE, bitorder="little")
    return {
        "elapsed": moment.frame.pulse or MINOR_CYCLE,
        "narration": narrate(moment),
        "mercury": _mercury(moment, bits[:WILLIAMS_BASE], line),
        "williams": _williams(moment, bits[WILLIAMS_BASE:]),
        "control": _control(moment),
        "arithmetic": _arithmetic(moment),
        "inout": _inout(moment),
        "bus": _bus(moment),
    }


def _mercury(moment: Moment, bits: BitTable, shown: int | None) -> Record:
    model = moment.state.model
    length = model.words_per_line * MINOR_CYCLE
    if shown is None or not 0 <= shown < model.lines:
        shown = moment.mercury_address // model.words_per_line
    words = [
        {
            "address": address,
            "label": moment.view.short_name(address),
            "distance": far,
            "wanted": address == moment.address,
        }
        for address in range(shown * model.words_per_line, (shown + 1) * model.words_per_line)
        # The word that is leaving one end is also going in at the other.
        for far in (moment.distance(address), moment.distance(address) + length)
        if far < length
    ]
    return {
        "pulses": _text(np.roll(bits.reshape(-1, length), -(moment.state.cycles % length), axis=1)),
        "shown": shown,
        "words": words,
        **_memory_use(moment, moment.in_mercury, "The words go round"),
    }


def _williams(moment: Moment, bits: BitTable) -> Record:
    beam = [spot for spot, _ in groupby(moment.pulses["beam"].tolist())]
    beam = beam or [moment.state.regeneration]
    serving = len(moment.pulses) and moment.pulses["serving"][-1]
    wanted = moment.address if moment.in_williams else None
    return {
        "spots": _text(bits.T),
        "beam": beam,
        "beamNote": f"The beam {'is at' if serving else 'renews'} {WILLIAMS_BASE + beam[-1]}",
        "wanted": wanted and wanted - WILLIAMS_BASE,
        "shiftRegister": _bits(moment.register("shift_register"), WILLIAMS_TUBES),
        **_memory_use(moment, moment.in_williams, "The beams renew the spots"),
    }


def _memory_use(moment: Moment, in_use: bool, otherwise: str) -> Record:
    if not in_use or moment.address is None:
        return {"use": None, "summary": otherwise}
    use = moment.memory_use
    return {"use": use, "summary": f"{_VERBS[use]} {moment.full_place(moment.address)}"}


def _control(moment: Moment) -> Record:
    register = moment.register("order")
    # Until a fetch ends, the register holds the order before or a mixture of the two.
    fetched = moment.step not in (Step.START, Step.FETCH)
    values = _field_values(moment, Order.decode(register)) if fetched else {}
    fields = [
        {
            "name": _FIELD_NAMES[name],
            "first": field.shift,
            "width": field.width,
            "value": values.get(name, ""),
            "wanted": name == _STEP_FIELDS.get(moment.step),
        }
        for name, field in ORDER_FIELDS.items()
    ]
    return {
        "pulse": moment.frame.pulse,
        "minor": moment.frame.minor_cycle,
        "register": _bits(register, WORD_BITS),
        "fields": fields,
        "steps": _steps(moment),
        "use": moment.bus_use((Step.FETCH,)),
        "summary": f"The order at {moment.full_place(moment.state.next)}",
    }


def _field_values(moment: Moment, order: Order) -> dict[str, str]:
    if not order.legal:
        return {}
    addresses = ("alpha", "beta", "gamma", "delta")
    values = dict(zip(addresses, map(moment.view.short_name, order.addresses), strict=True))
    if order.op in TRANSFER_OPS:
        values |= {"alpha": Unit(order.alpha).name.lower(), "beta": str(order.words)}
    return values | {"op": Op(order.op).name.lower()}


def _steps(moment: Moment) -> list[Record]:
    steps = [Step.FETCH, *(STEPS[moment.work] if moment.work else ())]
    if moment.step == Step.WRITE_TUBES or (
        steps[-1] in WRITE_STEPS and moment.order.gamma >= WILLIAMS_BASE
    ):
        steps.append(Step.WRITE_TUBES)
    present = steps.index(moment.step) if moment.step in steps else -1
    states = ["done"] * present + ["waiting" if moment.wait else "now"] * (present >= 0)
    states += ["coming"] * (len(steps) - len(states))
    return [
        {"name": _STEP_NAMES[step], "note": _step_note(moment, step, state), "state": state}
        for step, state in zip(steps, states, strict=True)
    ]


def _step_note(moment: Moment, step: Step, state: str) -> str:
    if step == Step.COMPUTE and state == "now":
        return moment.frame.doing
    if step != Step.FETCH and step not in _STEP_FIELDS:
        return ""
    address = moment.state.next if step == Step.FETCH else getattr(moment.order, _STEP_FIELDS[step])
    name = moment.view.short_name(address)
    if state == "waiting":
        return f"{name}, in {moment.wait} µs"
    if step in (Step.READ_BETA, Step.READ_ALPHA) and not name.startswith("#"):
        overwritten = address == moment.order.gamma and moment.step in (
            Step.WRITE,
            Step.WRITE_TUBES,
        )
        return name if overwritten else f"{name} = {value_of(moment.state.memory[address])}"
    return name


def _arithmetic(moment: Moment) -> Record:
    loops = [
        {
            "name": name,
            "bits": _bits(moment.register(loop), MINOR_CYCLE),
            "value": value_of(moment.frame.loop(loop) << 1),
        }
        for loop, name in _LOOPS.items()
    ]
    summary = "The adder is idle"
    if len(moment.pulses) and (last := moment.pulses[-1])["adding"]:
        x, y, carry = (int(last[wire]) for wire in ("x", "y", "carry"))
        summary = (
            f"{x} + {y} + carry {carry} makes {last['sum']}, and carries {(x + y + carry) // 2}"
        )
    return {
        "loops": loops,
        **{wire: moment.trace(wire, during="adding") for wire in ("x", "y", "carry", "sum")},
        "use": moment.bus_use((Step.READ_BETA, Step.READ_ALPHA), (Step.WRITE,)),
        "summary": summary,
    }


def _inout(moment: Moment) -> Record:
    busy = Unit(moment.order.alpha) if moment.step == Step.DEVICE and moment.order.legal else None
    elapsed = moment.register("device_elapsed")
    return {
        "register": _bits(moment.register("io_register"), WORD_BITS),
        "units": [
            {"name": name, "progress": elapsed / UNIT_TIME[unit] if unit == busy else None}
            for unit, name in UNIT_NAMES.items()
        ],
        "paper": list(moment.frame.paper),
        "use": moment.bus_use((Step.READ_OUT,), (Step.WRITE_IN,)),
        "summary": f"Words printed: {moment.frame.words_printed:,}",
    }


def _bus(moment: Moment) -> Record:
    summary = "Nothing is taken from it"
    if moment.wait:
        summary = "Other words of the line go by, unused"
    elif moment.step in (*READ_STEPS, *WRITE_STEPS):
        summary = (
            f"A word is {'read' if moment.step in READ_STEPS else 'written'}, lowest bit first"
        )
    return {
        "read": moment.trace("read_bus"),
        "write": moment.trace("write_bus", during="writing"),
        "summary": summary,
    }


def _tube_name(bit: int) -> str:
    if bit == 0:
        return "Tube 0 holds the signs"
    if bit >= WORD_BITS:
        return f"Tube {bit} is spare"
    return f"Tube {bit} holds bit {bit}"


def _text(bits: BitTable) -> str:
    return (bits + ord("0")).tobytes().decode()


def _bits(register: int, width: int) -> str:
    return f"{register:0{width}b}"[::-1]
