"""The host link's frames, for both of its ends.

The host asks and the board answers, one reply to each request, in order. A frame is a body and
its CRC-32, least significant bit first, seven bits to a byte. The top bit is set in every byte but
the last. So either end finds its place again after any noise, and ASCII text is never a frame.
"""

from enum import IntEnum, IntFlag

from amaranth.lib import data
from amaranth.lib.crc.catalog import CRC32_JAMCRC

from seac.hdl.isa import ADDRESS_BITS, BLOCK_WORDS, WORD_BITS, Unit

VERSION = 2
BAUD = 1_000_000

TAG_BITS = 7  # a reply repeats its request's tag
REQUEST = data.StructLayout(
    {"tag": TAG_BITS, "word": WORD_BITS, "address": ADDRESS_BITS, "command": 4}
)
REPLY = data.StructLayout(
    {
        "tag": TAG_BITS,
        "word": WORD_BITS,  # a METER, unless a command or an event says otherwise
        "address": ADDRESS_BITS,  # of the current order, likewise
        "event": 4,
        "status": 3,
        "marks": 2,  # those that the last order met
        "overflow": 1,
    }
)

# The machine stops at the end of the first order in which either counter is below zero.
METER_BITS = WORD_BITS // 2
METER = data.StructLayout({"minor_cycles": METER_BITS, "orders": METER_BITS})
IDENTITY = data.StructLayout(
    {
        "log2_words_per_line": 3,
        "multiplier_digits": 4,
        "text_units": len(Unit),  # a bit for each; none once a host has loaded its own program
    }
)
POSITION = data.StructLayout(
    {
        "words_moved": range(BLOCK_WORDS),  # by an input order that waits
        "phase": 7,  # the number of the last minor cycle that counted, modulo a revolution
    }
)

CHECK = CRC32_JAMCRC  # zlib's CRC-32, without its final inversion
BODY_BITS: int = REPLY.size
BITS_PER_BYTE = 7
FRAME_BYTES: int = -(-(BODY_BITS + CHECK.crc_width) // BITS_PER_BYTE)
WINDOW = 32  # requests that may be unanswered: the board has room for no more

TURN_BITS = 5  # words taken since START are counted modulo 2⁵
LISTEN_TIMEOUT = 1024  # minor cycles after which LISTEN and FEED answer in any case


class Command(IntEnum):
    HELLO = 0  # take the machine over, if `address` is VERSION
    RESET = 1  # clear all but the memories, and stop after minor cycle 0
    JUMP = 2
    EXAMINE = 3
    DEPOSIT = 4
    START = 5  # `word` sets the METER, and `address` the Mode
    LISTEN = 6  # answer at the next Event, or when the machine stands still
    FEED = 7  # the same, and offer `word` if it is the turn of number `address`
    MARK = 8  # `word` is the Mark for `address`
    ORDER = 9  # answer with the current order, and in `address` its POSITION


class Event(IntEnum):
    """The first three are isa.Unit's codes: that unit has printed `word`."""

    TELETYPE = 0
    FLEXOWRITER = 1
    WIRE = 2
    DONE = 3
    TOOK = 4  # the word that FEED offered
    GREETED = 5  # `address` is the board's IDENTITY
    GARBLED = 6  # the request failed its check, and was not carried out
    UNHOSTED = 7  # no HELLO since power-up or the button, so the request was not carried out
    LOG_ORDER = 8  # `word` is the order just finished
    LOG_STORED = 9  # `word` is the last that the program stored
    LOG_METER = 10


LOG_EVENTS = (Event.LOG_ORDER, Event.LOG_STORED, Event.LOG_METER)


class Mode(IntFlag):
    PACED = 1  # a pulse a microsecond
    MARKED = 2  # stop at marks
    LOGGED = 4  # after each order, wait until the host has had the LOG_EVENTS


class Mark(IntFlag):
    BREAK = 1
    WATCH = 2
