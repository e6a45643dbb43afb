"""A bad line gives a clear error, and never a wrong word."""

import itertools
import random

import pytest
import serial
from hypothesis import given, settings
from hypothesis import strategies as st
from simulated_board import connect

from seac.hdl.boards.protocol import (
    BODY_BITS,
    FRAME_BYTES,
    IDENTITY,
    REPLY,
    TAG_BITS,
    WINDOW,
    Command,
    Event,
)
from seac.sim.board import port
from seac.sim.board.frames import MORE, Query, decode_reply, encode_request, frame_of
from seac.sim.board.machine import BoardMachine
from seac.sim.board.port import LinkError
from seac.sim.image import Image

WORD = 0x123456789AB
bodies = st.integers(0, (1 << BODY_BITS) - 1)


@pytest.fixture
def impatient(monkeypatch):
    """For a test that must wait out the silence."""
    monkeypatch.setattr(port, "SILENCE_SECONDS", 0.5)


@pytest.fixture
def machine(board):
    with BoardMachine(board.port) as opened:
        opened.deposit(7, WORD)
        yield opened


def flipping(bit):
    """Turns over that one bit of all that passes."""
    places = itertools.count()
    return lambda data: bytes(byte ^ (next(places) == bit // 8) << bit % 8 for byte in data)


def test_any_one_or_two_wrong_bits_fail_the_check():
    frame = frame_of(random.Random(0).getrandbits(BODY_BITS))
    assert decode_reply(frame) is not None
    for bits in itertools.combinations_with_replacement(range(8 * FRAME_BYTES), 2):
        spoilt = int.from_bytes(frame) ^ sum({1 << bit for bit in bits})
        assert decode_reply(spoilt.to_bytes(FRAME_BYTES)) is None


@given(bodies, st.integers(0, FRAME_BYTES), st.integers(0, 3), st.binary(max_size=20))
@settings(max_examples=500)
def test_a_frame_with_bytes_lost_or_added_fails_the_check(body, place, lost, added):
    frame = frame_of(body)
    spoilt = frame[:place] + added + frame[place + lost :]
    assert (decode_reply(spoilt) is not None) == (spoilt == frame)


class ScriptedSerial:
    """Answers each request with the next of `answers`: bytes as they are, or a number as a sound
    frame with the right tag and that number in its other fields."""

    def __init__(self, answers):
        self._answers, self._waiting = iter(answers), b""

    @property
    def in_waiting(self):
        return len(self._waiting)

    def write(self, data):
        for first in range(0, len(data) - 1, FRAME_BYTES):
            tag = decode_reply(data[first : first + FRAME_BYTES]).tag
            answer = next(self._answers, b"")
            is_noise = isinstance(answer, bytes)
            self._waiting += answer if is_noise else frame_of(answer >> TAG_BITS << TAG_BITS | tag)

    def read(self, size):
        data, self._waiting = self._waiting[:size], self._waiting[size:]
        return data

    def close(self):
        pass


def reply_body(event, status):
    identity = IDENTITY.const({"log2_words_per_line": 3, "multiplier_digits": 1}).as_bits()
    return REPLY.const({"event": event, "status": status, "address": identity}).as_bits()


@given(
    st.lists(
        st.tuples(
            st.binary(max_size=40)
            | bodies
            | st.builds(reply_body, st.integers(0, 15), st.integers(0, 7)),
            st.integers(1, 20),
        )
    )
)
@settings(max_examples=300)
def test_whatever_comes_down_the_line_raises_nothing_but_a_link_error(answers):
    greeting = [reply_body(Event.GREETED, 3), *[reply_body(Event.DONE, 3)] * (WINDOW // 2 + 1)]
    script = greeting + [answer for answer, times in answers for _ in range(times)]
    machine = connect(ScriptedSerial(script))
    machine.feed([1, 2, 3])
    with pytest.raises(LinkError, match=r"^simulated: "):  # silence, if nothing else
        while True:
            machine.run(max_orders=machine.orders + 1)
            machine.examine(0)


@pytest.mark.parametrize("bit", [0, 15, 50, 84, 117])
def test_a_garbled_reply_is_an_error(board, machine, bit):
    board.to_host = flipping(bit)
    with pytest.raises(LinkError, match="a frame from the board was garbled"):
        machine.examine(7)
    with pytest.raises(LinkError, match="garbled"):  # and stays one, though the line is good again
        machine.examine(7)


def test_the_board_obeys_no_garbled_request(board, machine):
    """Every one-bit fault of a deposit, and then noise, straight down the line."""
    machine.close()
    rng, deposit = random.Random(0), encode_request(Query(Command.DEPOSIT, 7, 0), 0)
    frames = [flipping(bit)(deposit) for bit in range(8 * FRAME_BYTES)]
    frames += [rng.randbytes(rng.randrange(40)) for _ in range(20)]
    with serial.Serial(board.port, timeout=10) as line:
        for frame in frames:
            frame += bytes(1)
            line.write(frame)
            for _ in range(sum(byte < MORE for byte in frame)):
                assert decode_reply(line.read(FRAME_BYTES)).event == Event.GARBLED
    with BoardMachine(board.port) as again:
        assert again.examine(7) == WORD


def test_after_a_garbled_request_loading_again_recovers(board, machine):
    board.to_board = flipping(1000)
    with pytest.raises(LinkError, match="a frame to the board was garbled"):
        machine.memory()
    machine.load(Image(0, {9: WORD}))
    assert (machine.examine(7), machine.examine(9)) == (0, WORD)


def test_a_repeated_frame_is_an_error(board, machine):
    board.to_board = lambda data: data * 2
    with pytest.raises(LinkError, match="lost or repeated"):
        machine.examine(7)
        machine.examine(8)


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(
    ("direction", "spoil", "cause"),
    [
        ("to_host", lambda _: b"", "the board is silent"),
        ("to_host", lambda _: b"login: ", "not a SEAC board"),
    ],
)
def test_a_failed_greeting_names_its_cause(board, direction, spoil, cause):
    setattr(board, direction, spoil)
    with pytest.raises(LinkError, match=cause):
        BoardMachine(board.port)


@pytest.mark.usefixtures("impatient")
def test_a_garbled_greeting_is_named_by_a_board_that_has_had_a_host(board, machine):
    board.to_board = lambda data: data[:-3] + data[-2:]
    with pytest.raises(LinkError, match="greeting or its answer was garbled"):
        machine.load(Image(0, {}))


def test_a_bitstream_of_another_release_is_named(board, monkeypatch):
    monkeypatch.setattr(port, "VERSION", port.VERSION + 1)
    with pytest.raises(LinkError, match="another release"):
        BoardMachine(board.port)


def test_a_board_that_falls_silent_is_an_error(board, machine):
    board.to_host = lambda _: b""
    with pytest.raises(LinkError, match="silent for 3 seconds"):
        machine.run()


def test_a_cable_pulled_during_a_run_is_an_error(board, machine):
    machine.load(Image(1, {1: 1 << 5 | 5 << 1}))  # an addition that leads to itself
    with pytest.raises(LinkError, match="the line to the board is cut"):
        machine.run(progress=board.unplug)


def test_the_button_under_a_host_is_an_error(board, machine):
    board.press_button()
    with pytest.raises(LinkError, match="restarted"):
        machine.examine(7)


def test_a_port_in_use_is_left_to_its_user(board, machine):
    with pytest.raises(LinkError, match="another program is using it"):
        BoardMachine(board.port)
    assert machine.examine(7) == WORD


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "No such file"), ("notes", "not a serial port"), (".", "directory")],
)
def test_what_is_no_port_is_refused_untouched(seac, tmp_path, name, cause):
    (tmp_path / "notes").write_text("kept")
    (tmp_path / "empty.img").write_text("start 0\n")
    done = seac("run", "empty.img", "--engine", "board", "--port", name, expect=2)
    assert done.stderr.startswith(f"{name}: cannot open") and cause in done.stderr
    assert (tmp_path / "notes").read_text() == "kept"
