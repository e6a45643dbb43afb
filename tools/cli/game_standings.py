"""What `seac tournament` prints for a person to read."""

from collections.abc import Sequence
from textwrap import fill, indent

from seac.tools.cli.common import print_table
from seac.tools.common.units import format_count
from seac.tools.game import Ranking, Standing
from seac.tools.game.entrants import plain
from seac.tools.game.ranking import Place

_MOST_LINES_OF_A_FAULT = 3


def print_ranking(ranking: Ranking) -> None:
    print(f"{ranking.terms}\n")
    if ranking.games:
        print_table(
            ["place", "entrant", "trials won, %", "could be", "games won", "words", "1954 ms"],
            map(_ranking_row, ranking.finishers),
            text_columns=(1,),
        )
        note = (
            "Brackets hold 95% intervals. Entrants whose intervals overlap cannot be told apart: "
            '"could be" gives the places that each might hold. The 1954 time is what its own '
            "orders take in a trial."
        )
        print(f"\n{fill(note, 80)}\n")
    for place in ranking.forfeits:
        assert place.forfeit is not None
        lines = [*map(plain, place.forfeit.cause.splitlines())]
        if more := lines[_MOST_LINES_OF_A_FAULT:]:
            lines[_MOST_LINES_OF_A_FAULT:] = [f"and {len(more)} more"]
        print(f"{place.name} forfeits {place.forfeit.game}".rstrip() + ":")
        print(indent("\n".join(lines), "  "), end="\n\n")
    if not ranking.complete:
        print(f"Stopped after {format_count(len(ranking.games), 'game')}.")
    print(ranking.verdict)


def _ranking_row(place: Place) -> list[str]:
    cost = place.cost
    return [
        str(place.rank),
        place.name,
        place.trials_won.as_percentages(),
        place.ranks,
        f"{place.games_won:,} of {place.games:,}",
        str(cost.words) if cost else "",
        f"{1000 * (cost.as_learner + cost.as_opponent) / 2:,.1f}" if cost else "",
    ]


def print_standings(standings: Sequence[Standing]) -> None:
    from seac.tools.game.tournaments import SWEPT_ARGUMENTS, format_value

    swept = [name for name in standings[0].swept if name not in SWEPT_ARGUMENTS]
    headings = ["learner", "opponent", *(name.replace("_", " ") for name in swept)]
    rows = [
        [
            row.learner,
            row.opponent,
            *(format_value(row.swept[name]) for name in swept),
            f"{row.games:,}",
            row.games_won.as_percentages(0),
            row.trials_won.as_percentages(),
            f"{row.length.value:,.0f}{'*' if row.cut_short else ' '}",
        ]
        for row in standings
    ]
    print_table(
        [*headings, "games", "games won, %", "trials won, %", "median length"],
        rows,
        text_columns=(0, 1),
    )
    print("\nWins are the learner's, with 95% intervals in brackets.")
    if any(row.cut_short for row in standings):
        print("* Some games ran out of trials before the lead; each counts for the side ahead.")
