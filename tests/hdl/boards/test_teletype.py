"""A board with no host, seen from a serial terminal."""

import random

import pytest
from simulated_board import CompiledPins, Line, SimulatedSerial, connect

from seac.hdl.boards.teletype import TYPE_AHEAD
from seac.hdl.isa import WORD_BITS, Op, Order, Unit
from seac.sim.board.port import LinkError
from seac.sim.image import Image
from seac.sim.paper import text_of, words_of
from seac.sim.words import format_word

WORDS = [0, 1, (1 << WORD_BITS) - 1, 0x0123456789A << 1, 0xFEDCBA98765 << 1 | 1]
WORDS += [*words_of("a\n\nb ~\n"), sum(c << 7 * n + 1 for n, c in enumerate(b"\x1b\x7f\0\r\x1fz"))]
# Prints those eight words, and then each key.
ECHO = {
    1: Order(Op.OUT, Unit.WIRE, 0, 16, 2).encode(),
    2: Order(Op.IN, Unit.WIRE, 1, 600, 3).encode(),
    3: Order(Op.OUT, Unit.WIRE, 1, 600, 2).encode(),
    **dict(enumerate(WORDS, 16)),
}


def on_a_terminal(words, spell=lambda word: format_word(word) + "\n"):
    return "".join(map(spell, words)).replace("\n", "\r\n").encode()


def echo_of(keys):
    return on_a_terminal(key << 1 for key in keys)


@pytest.fixture
def pins():
    return CompiledPins(Image(1, ECHO), flat_out=True)


@pytest.fixture
def line(pins):
    opened = Line(pins)
    assert opened.talk(b"", len(on_a_terminal(WORDS))) == on_a_terminal(WORDS)
    return opened


def test_a_text_unit_types_what_the_paper_shows():
    """The wire is no text unit in any program, but it is by far the quickest to simulate."""
    pins = CompiledPins(Image(1, ECHO, frozenset([Unit.WIRE])))
    text = on_a_terminal(WORDS, text_of) + b"Hi?"
    assert Line(pins).talk(b"Hi\r", len(text)) == text
    machine = connect(SimulatedSerial(pins))
    assert machine.text_units == {Unit.WIRE}
    machine.jump(1)  # like any load, after which the board cannot know
    assert connect(SimulatedSerial(pins)).text_units == set()


@pytest.mark.slow
def test_each_key_is_a_word_and_none_typed_ahead_is_lost(line):
    keys = bytes(random.Random(0).choices(range(1, 128), k=TYPE_AHEAD))
    assert line.talk(keys, len(echo_of(keys))) == echo_of(keys)


def test_what_is_not_ascii_is_passed_over(line):
    assert line.talk("é1\0日本語のテキスト2".encode(), len(echo_of(b"12"))) == echo_of(b"12")
    assert line.exchange() == b""


def test_a_host_takes_over_amid_typing_and_keys(pins, line):
    line.exchange(bytes(range(1, 121)))
    machine = connect(SimulatedSerial(pins))
    key = machine.examine(600) >> 1
    assert 1 <= key < 120 and [machine.examine(16 + n) for n in range(8)] == WORDS
    machine.feed([77])
    machine.run()
    assert machine.output[-1].word == 77
    assert [printed.word for printed in machine.output[:-1]] in ([], [key << 1])


def test_the_button_gives_the_line_back_and_forgets_the_keys(pins, line):
    line.exchange(b"typed ahead")
    connect(SimulatedSerial(pins))
    pins.set_button(1)
    pins.wait(1)
    pins.set_button(0)
    text = on_a_terminal(WORDS)
    assert Line(pins).talk(b"", len(text)) == text
    assert Line(pins).talk(b"!", len(echo_of(b"!"))) == echo_of(b"!")


@pytest.mark.slow
def test_a_host_knows_a_restarted_board_by_its_typing(pins):
    port = SimulatedSerial(pins)
    machine = connect(port)
    pins.set_button(1)
    pins.wait(1)
    pins.set_button(0)
    port.wait(60_000)
    with pytest.raises(LinkError, match="restarted"):
        machine.examine(0)
