import pytest
from hypothesis import given
from hypothesis import strategies as st

from seac.hdl.isa import Unit
from seac.sim.errors import SeacError
from seac.sim.paper import text_of, typed, words_of
from seac.sim.words import from_int


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126) | st.just("\n")))
def test_text_comes_back_from_its_words(text):
    assert "".join(map(text_of, words_of(text))) == text


def test_only_text_units_type_text_and_the_wire_types_nothing():
    printed = [(unit, from_int(ord("A"))) for unit in Unit]
    assert typed(printed, {Unit.TELETYPE}) == "A00000000041+\n"


def test_a_program_cannot_command_the_terminal():
    assert text_of(from_int(0x1B << 14 | ord("[") << 7 | 0x7F)) == "?[?"
    with pytest.raises(SeacError, match="has no 'é'"):
        words_of("café")
