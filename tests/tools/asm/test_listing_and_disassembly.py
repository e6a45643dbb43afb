import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loops import loop_source, run_image

from seac.hdl.isa import MINOR_CYCLE, SEAC, WORD_MASK, Model, Order
from seac.sim.image import Image
from seac.tools.asm import assemble_text, disassemble
from seac.tools.asm.listing import possible_waits
from seac.tools.formats import read_image

VECTORS = sorted(Path(__file__).parents[2].glob("vectors/*.img"))
SOURCE = """\
        .param  n = 2
go:     add     x, #n, x
        out!    wire, 1, x
x:      .int    5
"""


def round_trip(image):
    again = assemble_text(disassemble(image)).image
    assert (again.start, again.memory()) == (image.start, image.memory())


@pytest.mark.parametrize("path", VECTORS, ids=lambda path: path.stem)
def test_the_vectors_survive_disassembly(path):
    round_trip(read_image(path))


@given(
    st.integers(0, 15),
    st.dictionaries(st.integers(0, 15) | st.integers(0, 1023), st.integers(0, WORD_MASK)),
)
def test_any_image_survives_disassembly(start, words):
    round_trip(Image(start, words))


@pytest.mark.parametrize("model", [SEAC, Model(4), Model(32, 2)], ids=str)
def test_the_listed_waits_are_the_machines(model):
    image = assemble_text(loop_source(0, turns=1), optimize=False).image
    orders = {at: Order.decode(image.words[at]) for at in range(43)}
    waits = possible_waits(orders, image.start, model)
    for at in range(1, 41):
        before, after = (
            run_image(image, max_orders=n, model=model)[1].cycles for n in (at, at + 1)
        )
        assert sum(wait for (wait,) in waits[at].values()) + 4 == (after - before) / MINOR_CYCLE


def test_the_listing_shows_addresses_waits_and_source():
    lines = assemble_text(SOURCE, optimize=False).listing().splitlines()
    (order,) = (" ".join(line.split()) for line in lines if "go:" in line)
    assert order == "0 00803008015+ 2 3 2 1 7 2 6 7 2 go: add x, #n, x"
    assert lines[-1].split() == ["3", "00000000002+", "literal", "2"]


def test_listings_and_traces_show_what_the_user_wrote():
    program = assemble_text("""
        .macro  scale v, by, to=v
        mull    v, #by * 2, to ; v stays
        .endmacro
        .macro  twice w, n
        scale   w + 1, by=n + 1
        .endmacro
base = 10
go:     twice   pair, 4
again:  add!    #base, pair, pair
pair:   .int    1, 2
""")
    assert "mull    pair + 1, #(4 + 1) * 2, pair + 1 ; v stays" in program.listing()
    for label, literal in [("go", "#(4+1)*2"), ("again", "#base")]:
        at = program.address(label)
        assert f" {literal}," in program.order_text(at, program.image.words[at])


def test_the_commands_write_files_that_run(seac, tmp_path):
    (tmp_path / "a.seac").write_text(SOURCE)
    options = ("--listing", "a.lst", "--symbols", "a.sym", "--set", "N=2*5", "--json")
    record = json.loads(seac("asm", "a.seac", "-o", "a.img", *options).stdout)
    assert record["placed"] and (record["mercury"], record["williams"]) == (4, 0)
    assert f"{record['start']} go" in (tmp_path / "a.sym").read_text()
    assert "go:" in (tmp_path / "a.lst").read_text()
    assert run_image(read_image(tmp_path / "a.img"))[1].output[0].word == 15 << 1
    source = seac("disasm", "a.img").stdout
    assert "out!" in source
    assert assemble_text(source).image == read_image(tmp_path / "a.img")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("bad.seac", "-o", "a.img"), "bad.seac:1:6: 'y' is not defined"),
        (("absent.seac", "-o", "a.img"), "cannot read"),
        (("a.seac", "-o", "a.seac"), "uses that file"),
        (("outer.seac", "-o", "a.seac"), "would be lost"),
        (("a.seac", "-o", "a.img", "--set", "n=lots"), "'lots' is not defined"),
        (("a.seac", "-o", "a.img", "--profile", "bad.seac"), "not a whole profile"),
    ],
)
def test_a_bad_call_loses_nothing(seac, tmp_path, arguments, cause):
    files = {"a.seac": SOURCE, "bad.seac": "add! y, 1, 1", "outer.seac": '.include "a.seac"'}
    files["a.img"] = "kept"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert cause in seac("asm", *arguments, expect=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
