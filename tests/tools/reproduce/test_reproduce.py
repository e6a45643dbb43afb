import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from seac.tools.game import play, play_many
from seac.tools.game.paper import DE_BRUIJN, ECHO
from seac.tools.reproduce.chapters import echo, inverse, january
from seac.tools.reproduce.report import write_report
from seac.tools.reproduce.results import Chapter, Finding, Plan, Table, figure_text
from seac.tools.reproduce.run import CHAPTERS, reproduce
from seac.tools.reproduce.series import verdict

KIRSCH = ("january", "inverse", "echo", "debruijn")


def findings(plan, only):
    return {each.name: each for chapter in reproduce(plan, only) for each in chapter.findings}


@pytest.mark.parametrize(
    ("paper", "percentile", "words"),
    [
        (0, 0, "less than in 100% of our games (their median is 5.5), which is not typical"),
        (3, 25, "less than in 70% of our games (their median is 5.5), which is within"),
        (8.5, 80, "greater than in 80%"),
    ],
)
def test_percentiles_and_the_words_for_them(paper, percentile, words):
    finding = Finding("name", "measure", paper, range(1, 11))
    assert finding.percentile == percentile
    assert words in verdict(finding)


def test_the_significance_test_agrees_with_the_exact_binomial():
    from scipy.stats import binom

    for lead, rate in ((186, 0.5), (196, 0.5), (196, 0.52)):
        exact = binom.sf(5000 + lead // 2 - 1, 10_000, rate)
        assert january.chance_of_lead(lead, rate) == pytest.approx(exact, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_conditioning_curve_is_the_papers_exponential(seed):
    curve = inverse.conditioning_curve(Plan(seed=seed))
    top = curve.index(max(curve))
    assert curve[: top + 1] == pytest.approx([1 - math.exp(-n / 4) for n in range(top + 1)])
    assert curve[top + 4] == pytest.approx(-1 + (1 + curve[top]) / math.e)


def test_the_study_of_an_echo_game_agrees_with_a_plain_count():
    for seed in range(8):
        game = play(ECHO.settings, seed, engine="fast", record=True)
        runs = "".join(map(str, game.wins().astype(int))).split("0")
        course = echo.study(game)
        assert course.adaptations_lost == sum(len(run) >= 20 for run in runs[:-1])
        assert course.deficit == max(0, -np.min(game.leads()[499::500]))
        assert course.period in ((1, 2, 5, 10) if len(runs[-1]) >= 50 else (0,))


def test_the_games_are_those_of_play_on_any_number_of_workers():
    lengths = [game.trials for game in play_many(DE_BRUIJN.settings, 5, 3)]
    for workers in (1, 2):
        assert findings(Plan(5, 3, workers=workers), ["debruijn"])["debruijn-5"].sample == lengths


def test_one_game_gives_every_figure_and_a_whole_report(seac, tmp_path):
    lines = seac("reproduce", "--games", 1, "--json", "--report", "r.html").stdout.splitlines()
    records = {record["name"]: record for record in map(json.loads, lines)}
    papers = {"january-18": 186, "inverse-10": 46_012, "echo-10": 45_500, "debruijn-5": 7266}
    assert {name: records[name]["paper"] for name in papers} == papers
    assert all(0 <= each["percentile"] <= 100 and each["median"] >= 0 for each in records.values())
    page = (tmp_path / "r.html").read_text()
    glance = re.sub("<[^>]*>", "", page[page.index("<table>") : page.index("</table>")])
    assert re.search("Kirsch’s notes.*Echo.*Second-hand.*SEER.*Schmidhuber.*Parity", glance, re.S)
    assert not any(name in glance for name in records)
    assert page.count("<section") == len(CHAPTERS)
    assert page.count("<img") >= 14
    assert set(re.findall(r'(?:src|href)="(#|[^":]*)', page)) == {"#", "data"}


def test_the_table_marks_fitted_settings(seac):
    assert "De Bruijn cycle *" in seac("reproduce", "--games", 3, "--only", "DeBruijn").stdout


def test_another_model_changes_only_the_times():
    seac, other = (
        findings(Plan(3, model=model), ["debruijn"])["debruijn-5"]
        for model in (None, "multiplier-digits=4")
    )
    assert other.sample == seac.sample
    assert other.details["seconds_1954"] < 0.8 * seac.details["seconds_1954"]


@pytest.mark.slow
def test_the_manuals_results_are_those_of_the_defaults():
    manual = (Path(__file__).parents[3] / "docs" / "experiments.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([\w-]+)`.*\| ([\d,.]+) \| ([\d.]+) \|$", manual, re.M)
    assert {name: (median, float(percentile)) for name, median, percentile in rows} == {
        name: (figure_text(each.median), round(each.percentile, 1))
        for name, each in findings(Plan(), [*KIRSCH, "duel"]).items()
    }


def test_text_in_a_report_stays_text(tmp_path):
    chapter = Chapter("<i>", ["<script>", Table("<u>", ["a & b"], [["<s>"]])])
    write_report(tmp_path / "r.html", [chapter], None, "seac <u>")
    assert not re.search("<(i|script|u|s)>|a & b", (tmp_path / "r.html").read_text())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--games", 0), "from 1 to"),
        (("--engine", "board"), "one game at a time"),
        (("--only", "chess"), "choose from"),
        (("--only", "postscript"), "add --report"),
        (("--report", "nowhere/r.html"), "no folder"),
    ],
)
def test_bad_calls(seac, arguments, message):
    assert message in seac("reproduce", *arguments, expect=2).stderr


@pytest.mark.slow
def test_the_percentiles_agree_with_floating_point_models():
    """The expected values come from separate models in floating point, over 2,000 seeds."""
    expected = {
        "january-18": 93.6,
        "inverse-25-first": 49,
        "inverse-25-second": 75,
        "inverse-10": 57,
        "inverse-10-post-mortem": 64,
        "echo-10": 94,
        "echo-10-deficit": 99.6,
        "debruijn-5": 45,
    }
    found = findings(Plan(1000), KIRSCH)
    for name, percentile in expected.items():
        error = math.sqrt(percentile * (100 - percentile) * (1 / 1000 + 1 / 2000))
        assert found[name].percentile == pytest.approx(percentile, abs=3.5 * error), name
    lost = found["adaptation-lost"].details
    assert 3 * lost["games_with_a_loss_with_remedy"] < lost["games_with_a_loss"]
