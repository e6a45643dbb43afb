"""What a seed puts in the two players' seats: see firmware/game/seat.seac."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from seac.tools.common.parallel import check_seed, derive_seed, generator_seed
from seac.tools.game.outside import OutsidePlayer, PlayerFunction, Turn
from seac.tools.game.rules import PAST_MOVES

ANIMAL, OPPONENT = SCOPES = ("animal", "opponent")


class Seat(NamedTuple):
    """The values of a seat's words before the first trial, by label."""

    move: int
    rival: int
    seed: int
    my_past: int
    rival_past: int
    pairs_past: int


def deal_seats(seed: int) -> dict[str, Seat]:
    """A generator for each player, and one random history that both agree on."""
    check_seed(seed)
    animal, opponent = (derive_seed(seed, scope, "past") % (1 << PAST_MOVES) for scope in SCOPES)
    pairs = (_spread(opponent) << 1 | _spread(animal)) % (1 << PAST_MOVES)
    return {
        scope: Seat(mine & 1, theirs & 1, generator_seed(seed, scope), mine, theirs, pairs)
        for scope, mine, theirs in ((ANIMAL, animal, opponent), (OPPONENT, opponent, animal))
    }


def seat_outsider(function: PlayerFunction, seats: Mapping[str, Seat], scope: str) -> OutsidePlayer:
    """A function starts from the history and the seed that a routine in its seat would have."""
    seat = seats[scope]
    pasts = past_moves(seat.my_past), past_moves(seat.rival_past)
    return OutsidePlayer(function, Turn(1, *pasts, 0, 0, Random(seat.seed), {}, scope == ANIMAL))


def past_moves(past: int) -> tuple[int, ...]:
    """The moves in a word of history, oldest first."""
    return tuple(map(int, f"{past:0{PAST_MOVES}b}"))


def _spread(bits: int) -> int:
    """The same bits with a zero between each two."""
    return int(f"{bits:b}", 4)
