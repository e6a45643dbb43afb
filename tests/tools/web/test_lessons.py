"""Each example in a lesson states its result in its markup, and the prose quotes that."""

import html
import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from seac.tools.programs import parse_program
from seac.tools.running import run_program
from seac.tools.web.game_options import game_and_seed

LESSONS = sorted((Path(__file__).parents[3] / "site/src/reading").glob("*.html"))
EXAMPLE = re.compile(
    r'data-(game|program|opponent)="(.*?)" data-\w+="(\d+)">(.*?)</(?:pre|div)>', re.S
)
EXAMPLES = [found for lesson in LESSONS for found in EXAMPLE.findall(lesson.read_text("utf-8"))]


def test_every_example_states_its_result():
    markup = "".join(lesson.read_text("utf-8") for lesson in LESSONS)
    assert len(EXAMPLES) == len(re.findall("data-(game|program|opponent)", markup)) > 0


@pytest.mark.parametrize(("kind", "name", "stated", "text"), EXAMPLES, ids=[e[1] for e in EXAMPLES])
def test_example(kind, name, stated, text):
    if kind == "program":
        found = run_program(parse_program(name, text, optimize=False), engine="fast")["cycles"]
    else:
        player = {"opponent": {"name": name, "text": text}, "trials": 2000}
        game, seed = game_and_seed(
            dict(parse_qsl(html.unescape(name))) if kind == "game" else player
        )
        found = game.play(seed, engine="fast").animal
    assert found == int(stated)
