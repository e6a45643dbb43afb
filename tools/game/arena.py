"""Games between many entrants, each of which is assembled once for a seat and not for each rival.

The tally lies at the foot of the mercury. One entrant has the rest of the mercury and the other has
the tubes, so a game is three images that do not overlap. All are in source order: placing an
entrant would take longer than playing all its games, and would change no move.
"""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from seac.hdl.isa import Model, Order
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.tools.asm import Assembly, Memory, Source, assemble, firmware_file
from seac.tools.game.confinement import EXITS, Confinement
from seac.tools.game.faults import Fault, check_labels, check_routine
from seac.tools.game.firmware import GameFirmware, assemble_game, players_constants
from seac.tools.game.players import PlayerFirmware
from seac.tools.game.seats import ANIMAL, OPPONENT, SCOPES, Seat
from seac.tools.game.settings import Settings

# The memories of the learner and the opponent: as in any game, or swapped for a large opponent.
_SEATINGS = (
    {ANIMAL: Memory.WILLIAMS, OPPONENT: Memory.MERCURY},
    {ANIMAL: Memory.MERCURY, OPPONENT: Memory.WILLIAMS},
)


@dataclass(frozen=True)
class Seated:
    """An entrant, assembled for one seat in one memory."""

    assembly: Assembly  # of its own words, and of the tally's orders that lead to it
    memory: NDArray[np.int64]  # the same words, and zero elsewhere
    addresses: list[int]  # of its own words
    confinement: Confinement | None


class JoinedGame(GameFirmware):
    def __init__(
        self,
        settings: Settings,
        tally: Assembly,
        base: NDArray[np.int64],
        seated: Mapping[str, Seated],
    ) -> None:
        parts = [each.assembly for each in seated.values()]
        confinements = {
            scope: each.confinement for scope, each in seated.items() if each.confinement
        }
        super().__init__(settings, _merged(tally, *parts), confinements)
        self.seated, self._base = seated, base

    @cached_property
    def conditioning(self) -> range:
        return range(0)  # a tournament wants only the scores

    @cached_property
    def _memory(self) -> "array[int]":
        words = self._base | self.seated[ANIMAL].memory | self.seated[OPPONENT].memory
        return array("q", words.tobytes())


class Arena:
    """For games that differ only in their players, and that have a number of trials."""

    def __init__(self, settings: Settings, model: Model) -> None:
        self._settings, self._model = settings, model
        forward = PlayerFirmware(firmware_file("forward.seac"), shipped=False)
        tally = assemble_game(
            settings,
            dict.fromkeys(SCOPES, forward),
            memories=(Memory.MERCURY, Memory.MERCURY),
            optimize=False,
            model=model,
            replaced={"printing.seac": firmware_file("silent.seac")},
        )
        forwards = [tally.symbols[f"{scope}.{name}"] for scope in SCOPES for name in EXITS]
        lines = {at: tally.lines[at]._replace(scope="tally") for at in forwards}
        self._tally = replace(tally, lines={**tally.lines, **lines})
        self._size = max(tally.lines) + 1
        self._base = np.array(tally.image.memory(), np.int64)
        self._base[forwards] = 0
        self._seated: dict[tuple[PlayerFirmware, str, Memory], Seated | SeacError] = {}

    def game(self, settings: Settings, routines: Mapping[str, PlayerFirmware]) -> JoinedGame:
        """A routine is assembled again only if it is a new object."""
        failures = []
        for memories in _SEATINGS:
            tried = {scope: self._seat(routines[scope], scope, memories[scope]) for scope in SCOPES}
            seated = {scope: each for scope, each in tried.items() if isinstance(each, Seated)}
            if len(seated) == len(SCOPES):
                return JoinedGame(settings, self._tally, self._base, seated)
            failures += [(scope, str(tried[scope])) for scope in SCOPES if scope not in seated]
        scope, cause = min(failures, key=lambda failure: routines[failure[0]].shipped)
        raise Fault(cause, scope)

    def _seat(self, routine: PlayerFirmware, scope: str, memory: Memory) -> Seated | SeacError:
        key = routine, scope, memory
        if key not in self._seated:
            try:
                self._seated[key] = self._assemble(routine, scope, memory)
            except SeacError as error:
                self._seated[key] = error
        return self._seated[key]

    def _assemble(self, routine: PlayerFirmware, scope: str, memory: Memory) -> Seated:
        whole = assemble(
            Source("the tournament", self._source(scope, memory)),
            parameters=players_constants(self._settings) | routine.parameters_in(scope),
            includes={"entrant": routine.source, **routine.includes},
            optimize=False,
            model=self._model,
        )
        check_labels(whole, scope, routine.name)
        end = whole.symbols[f"{scope}.off_the_end"]
        lines = {at: line for at, line in whole.lines.items() if at >= self._size and at != end}
        if stray := next((line for at, line in lines.items() if at not in memory.addresses), None):
            raise SeacError(f"{stray.where}:1: the game chooses the memory, so leave out .memory")
        words = {at: whole.image.words.get(at, 0) for at in lines}
        for name in EXITS:
            at, target = (each.symbols[f"{scope}.{name}"] for each in (self._tally, whole))
            forward = Order.decode(self._tally.image.words[at])
            words[at] = forward._replace(gamma=target, delta=target).encode()
        own = replace(
            whole,
            image=Image(0, words),
            lines=lines,
            extents={at: whole.extents[at] for at in lines},
        )
        confinement = None
        if not routine.shipped:
            with_tally = _merged(self._tally, own)
            confinement = Confinement(with_tally, scope)
            check_routine(with_tally, confinement, routine.name)
        return Seated(own, np.array(own.image.memory(), np.int64), list(lines), confinement)

    def _source(self, scope: str, memory: Memory) -> str:
        """What game.seac says for one seat, with the tally's words standing where they are."""

        def labels(of: str, *names: str) -> list[str]:
            symbols = self._tally.symbols
            return [f"{name} = tally.words + {symbols[f'{of}.{name}']}" for name in names]

        rival = OPPONENT if scope == ANIMAL else ANIMAL
        lines = [
            *(f".param {name}" for name in players_constants(self._settings)),
            "tally_memory = mercury",
            '.include "toolkit.seac"',
            ".start tally.words",
            *(".scope tally", f"words: .space {self._size}"),
            *(*labels("tally", "trials"), ".export trials", ".endscope"),
            *(f".scope {rival}", *labels(rival, *Seat._fields), ".endscope"),
            f".scope {scope}",
            f"matching = {int(scope == ANIMAL)}",
            *labels(scope, *Seat._fields, *EXITS.values()),
            f".memory {memory.name}",
            '.include "entrant"',
            '.include "defaults.seac"',
            ".endscope",
        ]
        return "\n".join(lines)


def _merged(tally: Assembly, *entrants: Assembly) -> Assembly:
    words, symbols = dict(tally.image.words), dict(tally.symbols)
    lines, extents = dict(tally.lines), dict(tally.extents)
    for entrant in entrants:
        words.update(entrant.image.words)
        symbols.update(entrant.symbols)
        lines.update(entrant.lines)
        extents.update(entrant.extents)
    image = Image(tally.image.start, words)
    return replace(entrants[0], image=image, symbols=symbols, lines=lines, extents=extents)
