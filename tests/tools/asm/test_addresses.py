import pytest

from seac.sim.errors import SeacError
from seac.tools.asm import assemble
from seac.tools.asm.addresses import find_address, find_addresses

MAIN = """\
        .macro  bump v
        add     v, #1, v
        add     v, #2, v
        .endmacro
        .include "a/part.seac"
        .include "b/part.seac"
        bump    n
        .repeat 3
        add     n, #100, n
        bump    n
        .endrepeat
        out!    wire, 1, n
n:      .int    0
"""


@pytest.fixture
def program(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "part.seac").write_text("add n, #10, n")
    (tmp_path / "main.seac").write_text(MAIN)
    return assemble(tmp_path / "main.seac", optimize=False)


@pytest.mark.parametrize(
    ("place", "addresses"),
    [
        ("a/part.seac:1", [0]),
        ("b/part.seac:1", [1]),
        (".\\B\\Part.seac:1", [1]),
        ("main.seac:3", [3, 6, 9, 12]),
        ("main.seac:6", [1]),
        ("main.seac:7", [2]),
        ("main.seac:9", [4, 7, 10]),
        ("main.seac:10", [5, 8, 11]),
        ("N+1", [15]),
        ("#10", [15]),
    ],
)
def test_a_place_has_all_its_addresses(program, place, addresses):
    assert find_addresses(place, program) == addresses


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("part.seac:1", r"could be .*a.part\.seac or .*b.part\.seac"),
        ("c/part.seac:1", "no word"),
        ("ain.seac:9", "no word"),
        ("main.seac:4", "no word"),
        ("main.seac:9", "3 times: choose from 4, 7, 10"),
        ("#11", "no literal"),
    ],
)
def test_a_place_that_is_not_one_word_is_refused(program, place, cause):
    with pytest.raises(SeacError, match=cause):
        find_address(place, program)


def test_files_of_one_name_are_shown_with_their_folders(program):
    shown = [program.brief(program.lines[at].where) for at in (0, 1, 2)]
    assert shown == ["a/part.seac:1", "b/part.seac:1", "main.seac:2"]
