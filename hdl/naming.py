"""Dotted paths for a design's signals, such as `arithmetic.adder.carry`."""

from collections.abc import Iterator
from typing import Any

from amaranth import Signal, Value
from amaranth.hdl import ValueCastable
from amaranth.lib import wiring
from amaranth.lib.memory import Memory


def named_signals(part: Any, prefix: str = "") -> dict[str, Signal]:
    """Every port and public signal of a component and its units. The timing strobes are listed
    once, and not at each unit that uses them."""
    return {path: each for path, each in _members(part, prefix) if isinstance(each, Signal)}


def named_memories(part: Any, prefix: str = "") -> dict[str, Memory]:
    return {path: each for path, each in _members(part, prefix) if isinstance(each, Memory)}


def _members(part: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    unflipped = wiring.flipped(part) if isinstance(part, wiring.FlippedInterface) else part
    for name, member in vars(unflipped).items():
        if name.startswith("_") or (name == "time" and not prefix.endswith("timing.")):
            continue
        if isinstance(member, Signal | ValueCastable):
            yield prefix + name, Value.cast(member)
        elif isinstance(member, Memory):
            yield prefix + name, member
        elif hasattr(member, "signature"):
            yield from _members(member, f"{prefix}{name}.")
