"""A game as a program: two players' routines, assembled with the tally."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from seac.hdl.isa import Model
from seac.sim.fence import Fence
from seac.sim.image import Image
from seac.sim.words import from_int
from seac.tools.asm import Assembly, Memory, Source, assemble, firmware_file
from seac.tools.game.confinement import Confinement, joined
from seac.tools.game.players import PlayerFirmware
from seac.tools.game.seats import ANIMAL, OPPONENT, SCOPES, Seat, deal_seats
from seac.tools.game.settings import Settings

_SEAT_LABELS = [f"{scope}.{label}" for scope in SCOPES for label in Seat._fields]
_TABLE_END = "animal.conditioning_end"


class GameFirmware:
    """The assembled game for one choice of settings, and where things are in it."""

    def __init__(
        self, settings: Settings, assembly: Assembly, confinements: Mapping[str, Confinement]
    ) -> None:
        self.settings = settings
        self.assembly = assembly
        self.confinements = confinements  # for the seats that hold users' routines

    def __repr__(self) -> str:
        return f"<Game of {self.settings}>"

    @property
    def model(self) -> Model:
        return self.assembly.model

    @cached_property
    def conditioning(self) -> range:
        """The addresses of the learner's numbers."""
        start = self.assembly.symbols.get("animal.conditioning")
        if start is None:
            return range(0)
        table_end = start + self.assembly.extents.get(start, 0)
        return range(start, min(table_end, self.assembly.symbols.get(_TABLE_END, table_end)))

    @property
    def by_stimulus(self) -> bool:
        """Whether the learner keeps one number for each stimulus, as Kirsch's animal does."""
        whole_table = _TABLE_END not in self.assembly.symbols
        return whole_table and len(self.conditioning) == self.settings.view.count

    @cached_property
    def loose_fence(self) -> Fence:
        return joined(each.loose_fence for each in self.confinements.values())

    @cached_property
    def strict_fence(self) -> Fence | None:
        fences = [each.strict_fence for each in self.confinements.values()]
        return None if None in fences else joined(filter(None, fences))

    def image(self, seed: int = 0) -> Image:
        """The whole game as a program, ready for any engine, the debugger or a board."""
        words = {**self.assembly.image.words, **dict(self._seat_words(deal_seats(seed)))}
        return replace(self.assembly.image, words=words)

    def memory(self, seats: Mapping[str, Seat]) -> Sequence[int]:
        """The words that a game starts from."""
        memory = self._memory[:]
        for address, word in self._seat_words(seats):
            memory[address] = word
        return memory

    def _seat_words(self, seats: Mapping[str, Seat]) -> Iterator[tuple[int, int]]:
        values = (*seats[ANIMAL], *seats[OPPONENT])
        return zip(
            map(self.assembly.symbols.__getitem__, _SEAT_LABELS), map(from_int, values), strict=True
        )

    @cached_property
    def _memory(self) -> "array[int]":
        return array("q", self.assembly.image.memory())


def players_constants(settings: Settings) -> dict[str, float]:
    """The settings that a routine can see."""
    return {
        "time_constant": settings.time_constant,
        "forget": settings.forget,
        "forget_every": settings.forget_every,
        "stimulus_bits": settings.view.bits,
        "stimulus_pairs": int(settings.view.pairs),
        "stopping_lead": settings.stopping_lead or 0,
        "last_trial": settings.trials or 0,
    }


def assemble_game(
    settings: Settings,
    routines: Mapping[str, PlayerFirmware],
    *,
    optimize: bool,
    memories: tuple[Memory, Memory],
    model: Model,
    replaced: Mapping[str, Path] | None = None,
) -> Assembly:
    """`memories` are for the learner, and for the opponent with the tally."""
    parameters = players_constants(settings) | {
        "animal_memory": memories[0],
        "tally_memory": memories[1],
    }
    includes: dict[str, Source | Path] = {
        "learner": routines[ANIMAL].source,
        "opponent": routines[OPPONENT].source,
    }
    for scope, routine in routines.items():
        parameters[f"check_{scope}"] = int(not routine.shipped)
        parameters |= routine.parameters_in(scope)
        includes |= routine.includes
    return assemble(
        firmware_file("game.seac"),
        parameters=parameters,
        includes={**includes, **(replaced or {})},
        optimize=optimize,
        model=model,
    )
