"""The host's half of hdl/boards/protocol.py: requests to bytes, and bytes to replies."""

import zlib
from typing import NamedTuple

from seac.hdl.boards.protocol import (
    BITS_PER_BYTE,
    BODY_BITS,
    FRAME_BYTES,
    LOG_EVENTS,
    REPLY,
    REQUEST,
    Command,
    Event,
)
from seac.hdl.isa import Unit
from seac.hdl.steps import Status

MORE = 1 << BITS_PER_BYTE  # set in every byte of a frame but the last
_BODY_MASK = (1 << BODY_BITS) - 1
_STATUSES = frozenset(status.value for status in Status.__members__.values())
_EVENTS = {  # besides DONE
    Command.LISTEN: (*Unit, *LOG_EVENTS),
    Command.FEED: (*Unit, *LOG_EVENTS, Event.TOOK),
}


class Query(NamedTuple):
    """A request, before it is given its tag."""

    command: Command
    address: int = 0
    word: int = 0


class ReplyFrame(NamedTuple):
    tag: int
    word: int
    address: int
    event: int
    status: int
    marks: int
    overflow: int


def encode_request(query: Query, tag: int) -> bytes:
    return frame_of(REQUEST.const({**query._asdict(), "tag": tag}).as_bits())


def decode_reply(frame: bytes) -> ReplyFrame | None:
    """None unless `frame` is whole and passes its check."""
    bits = sum(byte % MORE << BITS_PER_BYTE * index for index, byte in enumerate(frame))
    if frame != frame_of(bits & _BODY_MASK):
        return None
    body = REPLY.from_bits(bits & _BODY_MASK)
    return ReplyFrame(*(body[name] for name in ReplyFrame._fields))


def answers(reply: ReplyFrame, query: Query) -> bool:
    """Whether a working board could give this reply to this request."""
    events = Event.DONE, *_EVENTS.get(query.command, ())
    return reply.status in _STATUSES and reply.event in events


def frame_of(body: int) -> bytes:
    check = zlib.crc32(body.to_bytes(BODY_BITS // 8, "little")) ^ 0xFFFFFFFF
    bits = check << BODY_BITS | body
    frame = [bits >> BITS_PER_BYTE * index & MORE - 1 | MORE for index in range(FRAME_BYTES)]
    frame[-1] -= MORE
    return bytes(frame)
