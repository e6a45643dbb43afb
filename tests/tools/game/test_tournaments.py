import csv
import json
from fractions import Fraction
from itertools import product
from statistics import median

import numpy as np
import pytest
from scipy import stats

from seac.sim.errors import SeacError
from seac.sim.progress import current_progress, listening
from seac.tools.game import Settings, Standing, play_many, tournament
from seac.tools.game.standing import Outcome
from seac.tools.game.tournament_export import plot_tournament, write_tournament_csv


def standing_of(scores, settings=None):
    outcomes = [Outcome(won, lost, 1000) for won, lost in scores]
    return Standing.of(settings or Settings(), {}, outcomes)


def test_a_row_sums_up_the_games_that_play_would_give():
    (row,) = tournament("kirsch", "inverse:40", games=9, seed=2, lead=30, time_constant=2)
    results = list(play_many(Settings("inverse:40", time_constant=2, lead=30), 9, 2))
    assert row.games_won.value == sum(r.lead > 0 for r in results) / 9
    assert row.trials_won.value == sum(r.animal for r in results) / sum(r.trials for r in results)
    assert row.length.value == median(r.trials for r in results)


def test_a_grid_of_sweeps():
    rows = list(tournament(sweep={"share": [30, 90], "time_constant": [1, 40]}, games=10))
    assert [(row.opponent, row.settings.time_constant) for row in rows] == [
        ("inverse:30", 1),
        ("inverse:30", 40),
        ("inverse:90", 1),
        ("inverse:90", 40),
    ]
    quick, slow, easy_quick, easy_slow = (row.length.value for row in rows)
    assert easy_quick < quick < slow > easy_slow
    lengths = plot_tournament(rows).axes[-1].containers[0].lines[0].get_ydata()
    assert list(lengths) == [quick, easy_quick]


def test_noise_goes_to_the_rules_alone():
    rows = tournament(["seer"], ["rule:a1", "random"], noise=20, trials=10, games=1)
    assert [row.settings.noise for row in rows] == [20, 0]


def test_games_that_run_out_of_trials_are_counted():
    (row,) = tournament(["random"], ["random"], lead=250, trials=100, games=4)
    assert (row.cut_short, row.length.value) == (4, 100)


@pytest.mark.parametrize("games", [3, 8, 60])
def test_the_intervals_agree_with_scipys(games):
    won = np.random.default_rng(games).integers(480, 540, games)
    row = standing_of(zip(won, 1000 - won, strict=True))
    wilson = stats.binomtest(int(sum(won > 500)), games).proportion_ci(method="wilson")
    assert row.games_won[1:] == pytest.approx(tuple(wilson), abs=1e-4)
    low, high = stats.ttest_1samp(won / 1000, 0).confidence_interval()
    assert row.trials_won.high - row.trials_won.low == pytest.approx(high - low, rel=0.035)


def test_one_game_claims_nothing():
    assert standing_of([(60, 40)]).trials_won == (0.6, 0, 1)


def test_ctrl_c_keeps_the_pairing_in_hand():
    def cancel():
        if current_progress()[1:] == (7, 10):
            raise KeyboardInterrupt

    rows = []
    with pytest.raises(KeyboardInterrupt), listening(cancel):
        for row in tournament(["seer"], ["random", "seer"], trials=9, games=5, workers=1):
            rows.append(row.games)
    assert rows == [5, 2]


def test_a_files_name_stays_text_in_the_csv(tmp_path):
    write_tournament_csv([standing_of([(3, 1)], Settings("=1+1,x.seac"))], tmp_path / "t.csv")
    (row,) = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
    assert (row["opponent"], row["trials_won"]) == ("'=1+1,x.seac", "0.75")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sweep": {"colour": [1]}}, "cannot sweep 'colour'"),
        ({"sweep": {"lead": []}}, "has no values"),
        ({"sweep": {"lead": [1]}, "lead": 2}, "both set and swept"),
        ({"sweep": {"share": [101]}}, "from 0 to 100"),
        ({"sweep": {"share": [5]}, "opponents": ["seer"]}, "needs the opponent inverse"),
        ({"sweep": {"noise": [5]}}, "needs an opponent of the form rule:"),
        ({"sweep": {"forget_every": [5]}}, "needs a fraction to forget"),
        ({"sweep": {"lead": range(1, 10**6)}}, "the limit is 2,000"),
        ({"opponents": ["human"], "learners": ["seer"]}, "with seac play"),
        ({"games": 0}, "number of games must be"),
    ],
)
def test_bad_calls(options, message):
    with pytest.raises(SeacError, match=message):
        list(tournament(**options))


def test_functions_of_one_name_stay_apart():
    players = [lambda _: 0, lambda _: 1]
    rows = list(tournament(players, "rule:1", games=1, trials=5))
    assert [(row.learner, row.trials_won.value) for row in rows] == [
        ("<lambda>", 0),
        ("<lambda> (2)", 1),
    ]
    assert len(plot_tournament(rows).axes[0].containers) == 2


def test_a_sweep_takes_any_way_of_writing_a_number():
    values = [Fraction(1, 32), "1/16", np.float32(0.5), "1"]
    rows = list(tournament(sweep={"forget": values}, games=1, trials=5))
    assert json.dumps([row.as_json()["forget"] for row in rows]) == "[0.03125, 0.0625, 0.5, 1]"
    assert list(plot_tournament(rows).axes[0].containers[0].lines[0].get_xdata()) == [
        1 / 32,
        1 / 16,
        0.5,
        1,
    ]


def made_up(learners, opponents, values):
    """Standings in which every game lasts 100 trials, and the learner wins it."""
    return [
        Standing.of(
            Settings(f"echo:{1 + opponent}", f"{learner}.seac"),
            {"time_constant": value},
            [Outcome(51 + (won := learner + opponent + value), 49 - won, 1)],
        )
        for learner, opponent, value in product(range(learners), range(opponents), range(values))
    ]


@pytest.mark.parametrize(("learners", "opponents", "panels"), [(2, 3, 1), (3, 4, 4)])
def test_many_lines_get_a_panel_for_each_opponent_and_a_constant_gets_none(
    learners, opponents, panels
):
    figure = plot_tournament(made_up(learners, opponents, 3))
    assert [len(axes.containers) for axes in figure.axes] == [
        learners * opponents // panels
    ] * panels


def test_more_lines_still_become_a_heat_map():
    rows = made_up(9, 20, 10)
    heat_map, _colour_bar = plot_tournament(rows).axes
    assert heat_map.images[0].get_array().ravel().tolist() == [
        100 * row.trials_won.value for row in rows
    ]
    assert len(heat_map.get_yticklabels()) <= 50
