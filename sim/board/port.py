"""A conversation with a board over its serial port. Any doubt about a reply ends it."""

import os
import re
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice

from seac.hdl.boards.protocol import BAUD, FRAME_BYTES, TAG_BITS, VERSION, WINDOW, Command, Event
from seac.sim.board.frames import MORE, Query, ReplyFrame, answers, decode_reply, encode_request
from seac.sim.errors import SeacError, require_extra
from seac.sim.machine import interrupt_deferred

SILENCE_SECONDS = 3.0  # a working board answers within 0.05 s
_BURST = WINDOW // 4  # requests written at once
_TEXT = bytes(range(MORE))
_FRAME = re.compile(rb"[\x80-\xff]{%d}[\0-\x7f]" % (FRAME_BYTES - 1))
_FOREIGN = "what answers is not a SEAC board of this release"
_RESTARTED = "the board was restarted, and has lost the program"


class LinkError(SeacError):
    """The board's state is unknown from here on, until a program is loaded again."""


class Port:
    def __init__(self, device: str) -> None:
        require_extra("fpga", "serial")
        import serial

        self._device = device
        self._tag = secrets.randbits(TAG_BITS)  # so as not to take up an earlier host's replies
        self._owed: deque[tuple[int, Query]] = deque()  # the requests not answered yet, and tags
        self._fault: str | None = None
        try:
            self._serial = serial.Serial(
                device, BAUD, timeout=SILENCE_SECONDS, write_timeout=SILENCE_SECONDS, exclusive=True
            )
        except (OSError, ValueError) as error:
            raise LinkError(f"{device}: cannot open the board's port: {_why(error)}") from error
        # An FTDI chip holds a short reply for 16 ms. Only Linux lets us ask it not to.
        with suppress(AttributeError, NotImplementedError, ValueError):
            self._serial.set_low_latency_mode(True)

    def close(self) -> None:
        self._serial.close()

    def greet(self) -> ReplyFrame:
        """Take the board over, whatever an earlier conversation has left on the line."""
        self._fault = None
        self._owed.clear()
        with self._failing_clearly():
            self._serial.write(bytes(1))  # ends any frame that the board is in the middle of
            self._send([Query(Command.HELLO, VERSION)])
            (tag, _), heard = self._owed.pop(), b""
            replies: list[ReplyFrame] = []
            deadline = time.monotonic() + SILENCE_SECONDS
            while time.monotonic() < deadline:
                heard = heard[1 - FRAME_BYTES :] + self._serial.read(1)
                heard += self._serial.read(self._serial.in_waiting)
                replies += filter(None, map(decode_reply, _FRAME.findall(heard)))
                ours = {reply.event: reply for reply in replies if reply.tag == tag}
                if Event.GREETED in ours:
                    return ours[Event.GREETED]
                if Event.UNHOSTED in ours:
                    raise self.fail("the bitstream is another release's: run seac synth again")
            if replies:
                raise self.fail("the greeting or its answer was garbled")
            what = _FOREIGN if heard else "the board is silent"
            raise self.fail(f"{what}: check the port, and load a bitstream from seac synth")

    def ask(self, queries: Iterable[Query]) -> list[ReplyFrame]:
        replies: list[ReplyFrame] = []
        self.converse(iter(queries), replies.append)
        return replies

    def converse(self, queries: Iterator[Query], take: Callable[[ReplyFrame], None]) -> None:
        """Hand each reply to `take`. Requests go ahead of them as far as the board has room."""
        if self._fault:
            raise LinkError(self._fault)
        with self._failing_clearly():
            for answered in count():
                # Begin with half the window, since a short run leaves the rest of it wasted.
                if (room := min(WINDOW // 2 + answered, WINDOW) - len(self._owed)) >= _BURST:
                    self._send(islice(queries, room))
                if not self._owed:
                    return
                take(self._receive())

    def _send(self, queries: Iterable[Query]) -> None:
        frames = []
        for query in queries:
            self._tag = (self._tag + 1) % (1 << TAG_BITS)
            self._owed.append((self._tag, query))
            frames.append(encode_request(query, self._tag))
        if frames:
            self._serial.write(b"".join(frames))

    def _receive(self) -> ReplyFrame:
        frame = self._serial.read(FRAME_BYTES)
        if not frame:
            raise self.fail(f"the board has been silent for {SILENCE_SECONDS:g} seconds")
        reply = decode_reply(frame)
        if reply is None:
            garbled = "a frame from the board was garbled"
            raise self.fail(_RESTARTED if self._has_typed(frame) else garbled)
        if reply.event == Event.GARBLED:
            raise self.fail("a frame to the board was garbled")
        tag, query = self._owed.popleft()
        if reply.tag != tag:
            raise self.fail("a frame was lost or repeated")
        if reply.event == Event.UNHOSTED:
            raise self.fail(_RESTARTED)
        if not answers(reply, query):
            raise self.fail("the board gave an answer that makes no sense")
        return reply

    def _has_typed(self, heard: bytes) -> bool:
        """Whether this is text from a board that has gone back to its own program."""
        frame = heard.lstrip(_TEXT)
        if not frame or frame == heard:
            return not frame and len(heard) == FRAME_BYTES
        reply = decode_reply(frame + self._serial.read(FRAME_BYTES - len(frame)))
        return reply is not None and reply.event == Event.UNHOSTED

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            with interrupt_deferred():  # Ctrl-C must not leave replies on the line
                yield
        except OSError as error:  # pyserial's errors are among these
            raise self.fail(f"the line to the board is cut: {_why(error)}") from error

    def fail(self, cause: str) -> LinkError:
        self._fault = f"{self._device}: {cause}"
        return LinkError(self._fault)


def _why(error: Exception) -> str:
    if isinstance(error.__context__, BlockingIOError):
        return "another program is using it"
    if "Could not configure port" in str(error):  # pyserial keeps no number for this
        return "it is not a serial port"
    number = getattr(error, "errno", None)
    return os.strerror(number) if number else str(error)
