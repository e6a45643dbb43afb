"""Everything that a stopped machine holds, by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from seac.hdl.isa import SEAC, Model, Unit
from seac.hdl.tube_model import TubeModel


class Reading(NamedTuple):
    """An input order that waits for a word. It may have overwritten itself, so it is kept here."""

    order: int
    words_read: int


@dataclass(frozen=True)
class Snapshot:
    """A machine's state. Without `registers` it is between orders, and any engine can take it up.

    The pulse and the phase of the delay lines follow from `cycles`.
    """

    memory: Sequence[int] = field(repr=False)
    next: int
    cycles: int = 0
    orders: int = 0
    overflow: bool = False
    tape: Sequence[int] = field(default=(), repr=False)  # the words not read yet
    regeneration: int = 0  # the Williams spot that the sweep visits next
    reading: Reading | None = None
    registers: Mapping[str, int | str] | None = None  # in mid-order: see hdl/registers.py
    tubes: TubeModel | None = None  # fallible tubes, if the machine has them
    wear: Mapping[str, Sequence[int]] | None = field(default=None, repr=False)  # their state
    model: Model = SEAC
    text_units: frozenset[Unit] = frozenset()  # that type words as text: see sim/paper.py
