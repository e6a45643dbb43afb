"""The machine's registers under the names that snapshots and the front panel use.

Users keep snapshots, so these names and meanings are fixed. If the HDL changes, change what a
name points to, or translate its value here. The timing generator and the rows in flight are not
listed: they follow from the cycle count and the memory.
"""

from typing import Any

from amaranth import Cat, Signal, Value
from amaranth.hdl import ValueCastable
from amaranth.lib import wiring

from seac.hdl.computer import Computer
from seac.hdl.fallible_tubes import FallibleWilliams


def named_registers(computer: Computer) -> dict[str, Any]:
    """What matters only in the middle of an order. Loops are given as they stand in that pulse."""
    control, arithmetic = computer.control, computer.arithmetic
    williams, inout = computer.williams, computer.inout
    return {
        "order": Cat(control.code, control.addresses),
        "address": control.address,
        "step": control.step,
        "action": control.console.action,
        "coming_step": control.coming,
        "needs_memory": control.needs_memory,
        "word_at_hand": control.at_hand,
        "ends_order": control.console.ends_order,
        "illegal": control.console.illegal,
        "rounds": control.rounds,
        "words_moved": control.words,
        "device_started": control.device_started,
        "stop_cause": computer.console.cause,
        "beta": arithmetic.beta,
        "beta_sign": arithmetic.beta_sign,
        "alpha_sign": arithmetic.alpha_sign,
        "accumulator": arithmetic.accumulator,
        "accumulator_delayed": arithmetic.accumulator_delayed,
        "multiplier": arithmetic.multiplier,
        "multiplier_delayed": arithmetic.multiplier_delayed,
        "multiplier_digit": arithmetic.multiplier_digit,
        "carry": arithmetic.adder.carry,
        "less": arithmetic.less,
        "differ": arithmetic.differ,
        "alpha_nonzero": arithmetic.alpha_nonzero,
        "negate_accumulator": arithmetic.negate_accumulator,
        "negate_beta": arithmetic.negate_beta,
        "minus": arithmetic.minus,
        "shift_register": williams.shift_register,
        "pickup": williams.pickup.data,
        "first_slot": williams.first_slot,
        "io_register": inout.register,
        "device_elapsed": inout.elapsed,
        "device_expired": inout.expired,
        "word_offered": inout.printer.valid,
    }


def tube_registers(tubes: FallibleWilliams) -> dict[str, Any]:
    """The wear of fallible tubes is these and `tube_memories`."""
    return {
        "now": tubes.now,
        "inspected": tubes.inspected,
        "hit": tubes.hit,
        "hit_spot": tubes.hit_spot,
        "hit_word": tubes.hit_word,
    }


def tube_memories(tubes: FallibleWilliams) -> dict[str, Any]:
    return {"visited": tubes.visited, "splashes": tubes.splashes}


def named_signals(part: Any, prefix: str = "") -> dict[str, Signal]:
    """Every port and public signal of a component and its units, by dotted path, for waveforms.

    These names follow the HDL. The timing strobes are listed once, not at each unit that uses them.
    """
    found = {}
    for name, member in vars(
        wiring.flipped(part) if isinstance(part, wiring.FlippedInterface) else part
    ).items():
        if name.startswith("_") or (name == "time" and not prefix.endswith("timing.")):
            continue
        if isinstance(member, Signal | ValueCastable):
            if isinstance(signal := Value.cast(member), Signal):
                found[prefix + name] = signal
        elif hasattr(member, "signature"):
            found |= named_signals(member, f"{prefix}{name}.")
    return found
