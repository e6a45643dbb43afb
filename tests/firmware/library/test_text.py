from fractions import Fraction

import pytest
from library_page import check_error
from library_rig import MOST, ONE, decimal_text, numbers, run

from seac.hdl.isa import Unit
from seac.sim.paper import words_of
from seac.sim.words import from_int
from seac.tools.asm import AssemblyError, assemble_text

VALUES = numbers(-MOST, MOST, 150) + [10**n - off for n in range(14) for off in (0, 1)]


def lines(call):
    outcome = run(f"{call}\nnewline", [(x,) for x in VALUES])
    assert not outcome.overflow
    return outcome.paper.splitlines()


def reading(call, texts):
    return run(call, [(0, 0, *words_of(text)) for text in texts])


@pytest.mark.parametrize("length", [0, 1, 6, 36, 37, 100])
def test_a_text_of_any_length_is_typed_the_same_each_time(length):
    text = ("Pack my box; with 5 dozen jugs. " * 4)[:length]
    assert run(f'type "{text}"\ntype_word a', [(ord("!"),)] * 3).paper == f"{text}!" * 3


def test_the_typewriter_can_be_chosen():
    source = '.include "text.seac"\ntype "a"\nhalt'
    assert assemble_text(source).image.text_units == {Unit.FLEXOWRITER}
    assert assemble_text(source, parameters={"typewriter": 0}).image.text_units == {Unit.TELETYPE}


def test_whole_numbers():
    assert lines("print_int a") == [str(x) for x in VALUES]
    assert lines("print_int a, width=9") == [f"{x:9}" for x in VALUES]
    assert lines("print_digits a, 5") == [f"{x:0{5 + (x < 0)}}" for x in VALUES]
    expected = [decimal_text(Fraction(x, 1000), 3).rjust(8) for x in VALUES]
    assert lines("print_decimal a, 3, 8") == expected


@pytest.mark.parametrize(("places", "scale"), [(0, 1), (4, 1), (12, 1), (9, 1000), (2, -16)])
def test_fractions_are_rounded_exactly(places, scale):
    texts = [decimal_text(Fraction(x * scale, ONE), places) for x in VALUES]
    expected = [(text if Fraction(text) else text.lstrip("-")).rjust(10) for text in texts]
    assert lines(f"print_fixed a, {places}, width=10, scale={scale}") == expected


def test_more_places_than_a_word_holds_are_a_mistake():
    with pytest.raises(AssemblyError, match="fewer places"):
        lines("print_fixed a, 13")


def test_characters_are_read_across_words():
    text = "Seven, or so."
    cases = [(0, 0, *words_of(text[at : at + 6])) if at % 6 == 0 else () for at in range(len(text))]
    assert run("read_character r", cases).singles == list(text.encode())


def test_whole_numbers_are_read_exactly():
    outcome = reading("read_int r", [f"{x}\n" for x in VALUES])
    assert outcome.singles == VALUES and not outcome.overflow
    assert reading("read_int r", [f"{MOST + 1} "]).overflow


def test_numbers_are_read_as_people_write_them():
    texts = {"  +7 ": 700, "x = -1.5,": -150, ".25\n": 25, "3. ": 300, "/2.719 ": 271, "1.2.": 120}
    assert reading("read_decimal r, 2", texts).singles == list(texts.values())


def test_fractions_of_twelve_places_are_read_to_the_last_place_and_typed_back():
    exact = [Fraction(n, 10**12) for n in numbers(-4 * 10**12 + 1, 4 * 10**12 - 1, 150)]
    texts = [decimal_text(x, 12) + "\n" for x in exact]
    outcome = reading("read_fixed r\nprint_fixed r, 12\nnewline", texts)
    assert outcome.paper == "".join(texts) and not outcome.overflow
    check_error("read_fixed", [r - x * ONE for x, r in zip(exact, outcome.singles, strict=True)])
    assert run("read_fixed r", [(0, 0, *map(from_int, b"4 "))]).overflow
