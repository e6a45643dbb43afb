import csv
import shutil
from html.parser import HTMLParser
from itertools import count
from pathlib import Path

import pytest

from seac.sim.errors import SeacError
from seac.sim.progress import current_progress, listening
from seac.tools.asm import Source, firmware_file
from seac.tools.game import Settings, TournamentInterrupted, play, round_robin
from seac.tools.game.ranking_export import plot_ranking, write_games_csv, write_ranking_report

PLAYERS = Path(__file__).parents[2] / "fixtures" / "players"
SHORT = {"games": 2, "trials": 300}
ONES = Source("ones.seac", "choose: add #1, #0, move, chosen")
FIELD = ["seer", "inverse:25", ONES]


def sore(turn):
    return turn.theirs[-1] ^ turn.matching ^ (turn.lost > turn.won)


def lines(ranking):
    return [place.as_json() for place in ranking.finishers]


def after_a_run_of(move, length):
    """Plays 0, and then 2 once its rival has played that move so many times running."""
    return f"""
        choose: cmp     run, #{length}, chosen
                add     #2, #0, move, chosen
        learn:  differ  rival, #{1 - move}, same
                add     run, #1, run
                mull    run, same, run, learned
        run:    .int    0
        same:   .int    0"""


def test_each_game_is_the_one_that_play_gives():
    players = {
        "kirsch.seac": firmware_file("kirsch.seac"),
        "table-tail-player.seac": PLAYERS / "table-tail-player.seac",
        "shannon": "shannon",
        "sore": sore,
        "<lambda>": lambda turn: turn.random.getrandbits(1) & turn.theirs[-2],
    }
    ranking = round_robin(players.values(), games=1, trials=120, time_constant=2)
    assert len({game.seed for game in ranking.games}) == 5 * 4
    for game in ranking.games:
        settings = Settings(players[game.opponent], players[game.learner], 2, trials=120)
        result = play(settings, game.seed, engine="fast")
        assert (result.animal, result.opponent) == (game.learner_score, game.opponent_score)
    for place in ranking.places:
        won = [game.learner_score for game in ranking.games if game.learner == place.name]
        won += [game.opponent_score for game in ranking.games if game.opponent == place.name]
        assert place.score == sum(won) / (8 * 120)


@pytest.mark.parametrize("learner", ["kirsch", "champion", "shannon", "seer"])
def test_a_built_in_learner_wins_in_either_seat(learner):
    for game in round_robin([learner, ONES], games=1).games:
        assert (game.learner_score > 750) if game.learner == learner else game.opponent_score > 750


def test_workers_engines_models_and_the_order_given_change_no_game():
    usual = round_robin(FIELD, **SHORT, workers=1).games
    assert usual == round_robin(FIELD[::-1], **SHORT, workers=3, model="words-per-line=2").games
    assert usual == round_robin(FIELD, **SHORT, engine="rtl").games
    assert usual != round_robin(FIELD, **SHORT, seed=1).games


def test_faults_forfeit_and_the_rest_are_ranked_without_them():
    def divides(turn):
        return 1 // (250 - turn.trial) > 1

    faulty = {
        "typo.seac:1:9: ": Source("typo.seac", "choose: ad #1, #0, move, chosen"),
        "empty.seac:1:1: a player needs": Source("empty.seac", ""),
        "loop.seac:1:1: the routine seems": Source("loop.seac", "choose: add #1, #0, move, choose"),
        "late.seac:3:17: it played 2": Source("late.seac", after_a_run_of(1, 50)),
        "big.seac:2:4: ": Source("big.seac", "choose: add t, t, move, chosen\nt: .space 600"),
        "spy.seac:1:1: this order": Source("spy.seac", "choose: add animal.move, #0, move, chosen"),
        "peek.seac:2:1: its index": PLAYERS / "peek.seac",
        "wipe.seac:8:1: its index": PLAYERS / "wipe.seac",
        "by zero in trial 250": divides,
    }
    ranking = round_robin([*FIELD, *faulty.values()], **SHORT)
    without = round_robin(FIELD, **SHORT)
    assert (lines(ranking), ranking.games) == (lines(without), without.games)
    assert {(place.rank, place.score) for place in ranking.places[3:]} == {(4, 0)}
    for said in faulty:
        assert sum(said in place.forfeit.cause for place in ranking.forfeits) == 1, said


@pytest.mark.parametrize("name", ["a.seac", "z.seac"])
def test_a_fault_against_one_who_forfeits_is_forgiven(name):
    """`wary` goes wrong only against `brittle`, which goes wrong only against `ones`."""
    wary = Source(
        name, after_a_run_of(0, 20).replace("choose: cmp", "choose: toss seed, move\ncmp")
    )
    brittle = Source("brittle.seac", after_a_run_of(1, 50))
    ranking = round_robin([wary, brittle, ONES, "random"], **SHORT)
    assert [place.name for place in ranking.forfeits] == ["brittle.seac"]
    assert lines(ranking) == lines(round_robin([wary, ONES, "random"], **SHORT))


def test_an_entry_too_large_for_the_mercury_takes_the_tubes():
    large = Source("large.seac", "choose: add rival, t, move, chosen\nt: .space 500")
    small = Source("large.seac", "choose: add rival, #0, move, chosen")
    assert (
        round_robin([large, "seer"], **SHORT).games == round_robin([small, "seer"], **SHORT).games
    )
    (forfeit,) = round_robin([large, "seer", "champion"], games=1, trials=5).forfeits
    assert (forfeit.name, "mercury memory is full" in forfeit.forfeit.cause) == ("large.seac", True)


@pytest.mark.slow
def test_the_intervals_hold_the_true_share_19_times_in_20():
    coins = [
        Source(f"{number}.seac", "choose: toss seed, move\n.goto chosen") for number in range(8)
    ]
    places = [
        place
        for seed in range(15)
        for place in round_robin(coins, games=2, trials=50, seed=seed).places
    ]
    held = sum(place.trials_won.low <= 0.5 <= place.trials_won.high for place in places)
    assert 0.9 <= held / len(places) < 1


def test_places_that_cannot_be_told_apart():
    ranking = round_robin(["seer", ONES, ONES._replace(name="twin.seac")], **SHORT)
    assert [place.ranks for place in ranking.places] == ["1", "2–3", "2–3"]
    assert ranking.verdict == "seer wins."
    assert ranking.share("ones.seac", "twin.seac") == 0.5
    level = round_robin([ONES, ONES._replace(name="twin.seac")], **SHORT)
    assert [place.rank for place in level.places] == [1, 1]
    assert "cannot be told apart from twin.seac" in level.verdict


def test_an_entrants_cost_is_its_own():
    (cost,) = (
        place.cost for place in round_robin(FIELD, **SHORT).places if place.name == "ones.seac"
    )
    assert cost.words == 3
    assert 240e-6 <= cost.as_learner <= 240e-6 + 7 * 48e-6  # an addition, stored in the mercury


def test_a_folders_files_enter_or_are_named(tmp_path):
    for name in ("a/x.seac", "b/x.seac", "a/Y.SEAC", "a/._x.seac", "a/x.seac.txt", "a/c/z.seac"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(
            b"\xef\xbb\xbf\r\nCHOOSE:\tADD #1, #0, MOVE, CHOSEN ; \xe9\r\n"
        )
    (tmp_path / "b/wide.seac").write_text(ONES.text, "utf-16")
    ranking = round_robin([tmp_path / "a", tmp_path / "b", tmp_path / "b/x.seac"], **SHORT)
    names = {place.name for place in ranking.finishers}
    assert names == {"Y.SEAC", str(tmp_path / "a/x.seac"), str(tmp_path / "b/x.seac")}
    assert [path.name for path in ranking.not_entries] == ["._x.seac", "c", "x.seac.txt"]
    assert "UTF-16" in ranking.forfeits[0].forfeit.cause


def test_ctrl_c_keeps_the_games_so_far():
    def cancel():
        if current_progress().done == 1 and next(ticks) == 10:
            raise KeyboardInterrupt

    ticks = count()

    with pytest.raises(TournamentInterrupted) as caught, listening(cancel):
        round_robin(FIELD, games=20, trials=9, workers=1)
    so_far = caught.value.result
    assert (20 < len(so_far.games) < 40, so_far.complete) == (True, False)
    assert set(so_far.games) < set(round_robin(FIELD, games=20, trials=9).games)


def test_names_and_faults_stay_text_in_the_files(tmp_path):
    shutil.copy(PLAYERS / "table-tail-player.seac", tmp_path / "=<b>$x$.seac")
    (tmp_path / "<i>.seac").write_text('.assert 0, "<script>"\n' + ONES.text)
    ranking = round_robin([tmp_path, "seer"], **SHORT)
    write_games_csv(ranking, tmp_path / "games.csv")
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    assert [(row["learner"], int(row["learner_score"])) for row in rows[:2]] == [
        ("'=<b>$x$.seac", game.learner_score) for game in ranking.games[:2]
    ]
    write_ranking_report(ranking, tmp_path / "page.html")
    tags, text, page = set(), [], HTMLParser()
    page.handle_starttag, page.handle_data = lambda tag, _: tags.add(tag), text.append
    page.feed((tmp_path / "page.html").read_text("utf-8"))
    assert not tags & {"b", "i", "script"}
    assert ranking.forfeits[0].forfeit.cause in text
    assert f"{100 * ranking.share('seer', '=<b>$x$.seac'):.0f}" in map(str.strip, text)
    shares = plot_ranking(ranking).axes[0].containers[0].lines[0].get_xdata()
    assert list(shares) == [100 * place.score for place in ranking.finishers]


@pytest.mark.parametrize(
    ("entrants", "options", "message"),
    [
        (["seer"], {}, "2 to 1,000 entrants, and there are 1"),
        (["seer", " SEER"], {}, "and there are 1"),
        (["seer", "absent.seac"], {}, "absent.seac: there is no such file"),
        (["seer", "shanon"], {}, "did you mean shannon"),
        (["seer", "human"], {}, "no entrant 'human'"),
        (FIELD, {"games": 0}, "number of games must be"),
        (FIELD, {"noise": 5}, "noise needs"),
        (FIELD, {"time_limit": 0}, "time limit must be"),
    ],
)
def test_bad_calls(entrants, options, message):
    with pytest.raises(SeacError, match=message):
        round_robin(entrants, **options)
