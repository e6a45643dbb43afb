"""Each page's examples run in order, in an empty folder.

A block with title="name" is written to that file. In a `console` block each `$ command` must
succeed and print what is shown under it, where `...` matches anything. `python` blocks run as one
script. A `diff` block adds lines to that file of a copy of the source, which the page's commands
then use. Other blocks are for reading.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from seac.hdl.isa import Op, Order
from seac.sim.engines import create_machine
from seac.sim.image import Image
from seac.sim.words import from_int

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.M | re.S)
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
QUICK = {"README.md", "running.md", "api.md"}


def call(command, folder):
    environment = os.environ | {"PATH": PATH, "PYTHONPATH": str(folder / "edited")}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, input=""
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def edit_source(copy, file, diff):
    for folder in () if copy.exists() else ("hdl", "sim", "firmware", "tools"):
        shutil.copytree(ROOT / folder, copy / folder)
    lines, source = diff.splitlines(keepends=True), (copy / file).read_text()
    context = "".join(line[1:] for line in lines if line[0] == " ")
    assert source.count(context) == 1, f"{file} does not have {context}"
    (copy / file).write_text(source.replace(context, "".join(line[1:] for line in lines)))


def has_examples(page):
    return any(kind in ("console", "python") for kind, _, _ in BLOCK.findall(page.read_text()))


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[] if page.name in QUICK else pytest.mark.slow)
        for page in filter(has_examples, PAGES)
    ],
)
def test_the_examples_work(page, tmp_path):
    script = ""
    for kind, title, text in BLOCK.findall(page.read_text()):
        if kind == "diff":
            edit_source(tmp_path / "edited" / "seac", title, text)
        elif title:
            (tmp_path / title).write_text(text)
        elif kind == "python":
            script += text
        elif kind == "console":
            for example in re.split(r"^\$ ", text, flags=re.M)[1:]:
                command, _, shown = example.partition("\n")
                printed = call(["bash", "-o", "pipefail", "-c", command], tmp_path)
                loosely = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
                agrees = doctest.OutputChecker().check_output(shown, printed, loosely)
                assert agrees or not shown.strip(), f"$ {command}\n{printed}"
    call([sys.executable, "-W", "error", "-c", script], tmp_path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_api_page_lists_real_names_and_all_that_the_examples_import():
    rows = re.findall(r"^\| `(seac[\w.]+)` \| (.*?) \|", (ROOT / "docs/api.md").read_text(), re.M)
    listed = {(module, name) for module, names in rows for name in re.findall(r"\w+", names)}
    assert {pair for pair in listed if not hasattr(import_module(pair[0]), pair[1])} == set()
    text = "".join(page.read_text() for page in PAGES)
    imports = re.findall(r"^from (seac[\w.]+) import (.*)", text, re.M)
    assert {(module, name) for module, names in imports for name in names.split(", ")} <= listed


def test_the_drawing_of_an_addition_is_what_the_hdl_does():
    drawn = {
        line[:10].strip(): [int(bit) for bit in line[47:].split()]
        for line in (ROOT / "docs/changing.md").read_text().splitlines()
        if re.match(r"(adder [xy]|carry|result)  ", line)
    }
    words = {1: Order(Op.ADD, 3, 2, 4, 0).encode(), 2: from_int(5), 3: from_int(7)}
    machine, pulses = create_machine(Image(1, words)), []
    paths = [f"arithmetic.{name}" for name in ("adder.x", "adder.y", "adder.carry", "result")]
    for cycle in range(4 * 48, 4 * 48 + 6):
        machine.run(max_cycles=cycle)
        pulses.append(machine.peek(paths).values())
    assert list(drawn.values()) == [list(bits) for bits in zip(*pulses, strict=True)]


def test_the_manual_stays_short():
    assert len(PAGES) - 1 <= 22
    assert sum(len(page.read_text().split()) for page in PAGES[1:]) <= 20_700
