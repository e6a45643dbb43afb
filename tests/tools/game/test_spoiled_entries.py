"""Whatever an entry says, it plays fairly or forfeits, and the tournament goes on."""

import random
import re

import pytest

from seac.tools.asm import Source, firmware_file
from seac.tools.game import round_robin

WORDS = """move rival trials seed chosen learned begun choose learn begin matching off_the_end #0 #1
#-1 #alpha(1) #gamma(1) 0 5 600 1023 tally.trial tally.judge animal.move opponent.move add add! sub
mask cmp in out .int .space .goto .order .memory .scope""".split()  # noqa: SIM905


def spoiled(text, chance):
    lines = [line.partition(";")[0] for line in text.splitlines()]
    lines = [line for line in lines if line.strip()]
    at = chance.randrange(len(lines))
    names = list(re.finditer(r"[#.\w]+", lines[at]))
    if chance.random() < 0.2:
        del lines[at]
    else:
        name = chance.choice(names)
        other = chance.choice(
            WORDS if chance.random() < 0.5 else re.findall(r"(\w+):", "\n".join(lines))
        )
        lines[at] = lines[at][: name.start()] + other + lines[at][name.end() :]
    return "\n".join(lines)


@pytest.mark.parametrize("entries", [15, pytest.param(250, marks=pytest.mark.slow)])
def test_spoiled_copies_of_the_shipped_players(entries):
    chance = random.Random(entries)
    texts = [
        firmware_file(f"{name}.seac").read_text("utf-8") for name in ("kirsch", "seer", "echo")
    ]
    for _ in range(entries // 5):
        field = [Source(f"{n}.seac", spoiled(chance.choice(texts), chance)) for n in range(5)]
        ranking = round_robin([*field, "shannon", "random"], games=1, trials=300)
        for place in ranking.forfeits:
            assert place.name in place.forfeit.cause, place.forfeit
            assert place.name not in ("shannon", "random")
        assert len(ranking.games) == len(ranking.finishers) * (len(ranking.finishers) - 1)
