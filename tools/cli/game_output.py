"""What `seac play` prints for a person to read."""

from array import array
from collections.abc import Iterable
from fractions import Fraction
from statistics import median
from textwrap import fill

from seac.sim.engines import Engine
from seac.sim.progress import Progress, describing
from seac.tools.cli.common import print_json, print_table, progress_bar
from seac.tools.common.units import format_cycles, format_seconds
from seac.tools.game import Game, Result, Score, Settings
from seac.tools.game.describe import describe_players, describe_settings, what_it_learned
from seac.tools.game.paper import PaperGame, paper_game

_ENGINES = {
    Engine.RTL: "the compiled HDL",
    Engine.FAST: "the word-level engine",
    Engine.AMARANTH: "the HDL in Amaranth's simulator",
    Engine.BOARD: "the board",
}
_REPRODUCED_GAMES = 200  # of each kind, by seac reproduce
_GAME_ROW = "{:>6}  {:>15}  {:>11}  {:>11}  {:>11}  {:>12}"


def print_game(game: Game, result: Result, engine: Engine, start_up: float, seconds: float) -> None:
    _print_heading(game, result.seed)
    name = "this game, so far" if result.stop in ("interrupted", "crashed") else "this game"
    scores = [(name, Score(result.animal, result.opponent))]
    paper = paper_game(game.settings)
    scores += [("Kirsch, 1954", score) for score in paper.scores] if paper else []
    print_table(
        ["", "animal", "you" if game.settings.human else "opponent", "trials"],
        [[name, *(f"{count:,}" for count in (*score, sum(score)))] for name, score in scores],
    )
    print()
    if paper:
        print(_beside_the_paper(paper, game.settings))
    if paper and paper.outcome:
        print(f"This animal last lost in trial {result.last_lost:,}. Kirsch's {paper.outcome}.")
    print(f"{result.orders:,} orders in {result.cycles:,} pulses")
    then = f"In 1954: {format_cycles(result.cycles)}"
    if game.settings.human:
        print(f"{then}, besides your thinking.\n")
        print("\n".join(what_it_learned(game, result)))
    else:
        print(
            f"{then}. Here: {format_seconds(seconds)} on {_ENGINES[engine]}, "
            f"after {format_seconds(start_up)} to get ready."
        )


def _beside_the_paper(paper: PaperGame, settings: Settings) -> str:
    """`seac reproduce` fills in what the paper leaves out, so it may not play quite this game."""
    known = f"This is the paper's {paper.name} game."
    fitted = {name: getattr(paper.settings, name) for name in paper.fitted}
    if all(getattr(settings, name) == value for name, value in fitted.items()):
        return f"{known} seac reproduce plays it with many seeds."
    what = "forgetting" if "forget" in fitted else "a time constant"
    news = (
        f"{known} seac reproduce plays it with many seeds, but with {what} fitted to Kirsch's "
        "scores, which changes its length. This prints its median:"
    )
    usual = vars(Settings())
    options = (
        f"--{name.replace('_', '-')} {Fraction(value) if isinstance(value, float) else value}"
        for name, value in vars(paper.settings).items()
        if value != usual[name]
    )
    return f"{fill(news, 80)}\n  seac play {' '.join(options)} --games {_REPRODUCED_GAMES}\n"


def print_games(game: Game, results: Iterable[Result], games: int, seed: int, json: bool) -> int:
    """A line for each game, and then, even after Ctrl-C, a summary. Counts those that crashed."""
    if not json:
        _print_heading(game, seed)
        print(_GAME_ROW.format("game", "seed", "animal", "opponent", "trials", "in 1954"))
    lengths, won, cycles, crashes, number = array("q"), 0, 0, 0, 0
    try:
        with (
            progress_bar("Playing"),
            describing(lambda: Progress(f"{number:,} of {games:,} games", number, games)),
        ):
            for number, result in enumerate(results, 1):
                crashes += result.stop == "crashed"
                if json:
                    print_json(result.as_json())
                else:
                    counts = (f"{n:,}" for n in (result.animal, result.opponent, result.trials))
                    then = "crashed" if result.stop == "crashed" else format_cycles(result.cycles)
                    print(_GAME_ROW.format(number, result.seed, *counts, then), flush=True)
                    lengths.append(result.trials)
                    won, cycles = won + (result.lead > 0), cycles + result.cycles
    finally:
        if lengths:
            print(
                f"\nThe animal won {won:,} of {len(lengths):,} games. The median length was "
                f"{median(lengths):,.0f} trials.\nIn 1954 they would have taken "
                f"{format_cycles(cycles)} in all."
            )
        elif not json:
            print("No game had ended.")
    return crashes


def _print_heading(game: Game, seed: int) -> None:
    print(f"{describe_players(game.settings)}, with --seed {seed}\n{describe_settings(game)}\n")
