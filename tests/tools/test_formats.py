import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.paper import words_of
from seac.tools.formats import format_image, format_tape, parse_tape, read_image, read_tape

words = st.integers(0, 2**45 - 1)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(content):
        path = tmp_path_factory.getbasetemp() / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@given(st.integers(0, 1023), st.dictionaries(st.integers(0, 1023), words), st.lists(words))
def test_what_is_written_reads_back(saved, start, cells, tape):
    image = read_image(saved(format_image(Image(start, cells))))
    assert (image.start, image.memory()) == (start, Image(start, cells).memory())
    assert read_tape(saved(format_tape(tape))) == tape


PIECES = [
    "start",
    "1",
    "1024",
    "-1",
    "٣",
    "40000000000+",
    "0000000000g-",
    ";",
    ":",
    ".",
    "e",
    "/",
    "0",
]
PIECES += ['"', "\\", " ", "\t", "\n", "\r", "\x0c", "\x85", "\u00a0", "\u2028", "\ufeff", "\0"]


@settings(max_examples=400)
@given(st.binary() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_anything_is_read_or_refused_with_its_place(saved, content):
    path = saved(content)
    for read, kind in ((read_image, Image), (read_tape, list)):
        try:
            assert isinstance(read(path), kind)
        except SeacError as error:
            assert re.match(rf"{re.escape(str(path))}:\d+:\d+: \S", str(error))


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfstart 1\r\n1 00C02010055-\r\n",
        b"\r\tSTART\t1\r\r 1 \t 00c02010055- ",
        b"; caf\xe9\n0001 00C02010055-;x\nStart 1",
    ],
)
def test_an_image_as_people_save_it(saved, content):
    assert read_image(saved(content)) == Image(1, {1: 0x00C02010055 << 1 | 1})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ":1:1: the image is empty"),
        ("1 00000000001+", "no 'start ADDRESS' line"),
        (
            "start 1\n5 00000000001+\n\n5 00000000002+",
            ":4:1: address 5 is given twice, first on line 2",
        ),
        ("start 1\nstart 2", ":2:1: start is given twice"),
        ("start 1024", ":1:7: '1024' is not an address"),
        ("start 1\n  3 0001+", ":2:5: '0001\\+' is not a word"),
        ("again: add a, b, c", "assembly source"),
        ("  .memory mercury", "assembly source"),
        ("start 1".encode("utf-16"), "UTF-16"),
        (bytes(range(256)), "binary"),
    ],
)
def test_a_bad_image_names_the_place_and_the_cause(saved, content, message):
    with pytest.raises(SeacError, match=message):
        read_image(saved(content))


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("21", "00000000015+"),
        ("-21", "00000000015-"),
        ("+10000000000", "002540BE400+"),
        ("17592186044415", "FFFFFFFFFFF+"),
        ("-0", "00000000000-"),
        ("1.0", "40000000000+"),
        ("-.5", "20000000000-"),
        ("1/3", "15555555555+"),
        ("125E-3", "08000000000+"),
        ("3.99999999999999999999", "FFFFFFFFFFF+"),
        ("0000000001e-", "0000000001E-"),
    ],
)
def test_a_tape_takes_whole_numbers_and_fractions(typed, word):
    assert format_tape(parse_tape("t", f"\ufeff {typed}\t; so\r\r\n")) == f"{word}\n"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("40000000000", r"ambiguous: write 40000000000\+ .* or \+40000000000 "),
        ("000000001e0", "lacks its sign"),
        ("17592186044416", "does not fit"),
        ("4.0", "between -4 and 4"),
        ("1.0e999", "between -4 and 4"),
        ('"open', "closing"),
        ('"é"', "the typewriter has no"),
        ("1/0", "not a value"),
        ("1,5", "not a value"),
        ("9" * 5000, "not a value"),
    ],
)
def test_a_tape_refuses_what_is_ambiguous_or_too_large(typed, cause):
    with pytest.raises(SeacError, match=f"^t:2:2: .*{cause}"):
        parse_tape("t", f"1\n {typed}")


def test_a_tape_takes_text():
    assert parse_tape("t", r'"12; -3.5\n" ; "so"' + "\n7") == [*words_of("12; -3.5\n"), 14]


def test_a_tape_comes_from_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\xef\xbb\xbf3\r\n-1 ; \xe9")))
    assert read_tape("-") == [6, 3]
    monkeypatch.setattr("sys.stdin", None)
    with pytest.raises(SeacError, match="standard input is closed"):
        read_tape("-")


def test_two_words_on_a_line_of_tape_are_refused(saved):
    with pytest.raises(SeacError, match=":2:14: a tape has one word on a line"):
        read_tape(saved("00000000001+\n00000000001+ 00000000002+"))


@given(
    st.lists(
        st.sampled_from(["start", "7", "00000000001+", ";", "\n", " ", "²", "\x1c", "\x85"])
        | st.text(max_size=3)
    )
)
def test_any_text_gives_a_result_or_an_error_that_names_the_file(saved, pieces):
    path = saved("".join(pieces))
    for reader in (read_image, read_tape):
        try:
            reader(path)
        except SeacError as error:
            assert re.search(r"file:\d+:\d+: ", str(error))
