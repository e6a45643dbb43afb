"""The board's end of the serial line: bytes to checked requests, and replies to bytes."""

from amaranth import Cat, Module, Mux, ResetInserter, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from seac.hdl.boards.protocol import (
    BITS_PER_BYTE,
    BODY_BITS,
    CHECK,
    FRAME_BYTES,
    REPLY,
    REQUEST,
    WINDOW,
    Event,
)
from seac.hdl.boards.uart import DATA_BITS, Receiver, Transmitter

QUEUE_BYTES = 1 << (WINDOW * FRAME_BYTES).bit_length()


class Link(wiring.Component):
    """One register holds a request, and then its reply, which is taken when `request` is.

    A frame that fails its check goes no further. If `hosted`, it is answered with GARBLED. If not,
    its last byte is a `key`, and so an ASCII character alone is one. The line also carries `text`:
    a request is held, with `claimed` high, until `typing` has ended.
    """

    def __init__(self, clocks_per_bit: int) -> None:
        super().__init__(
            {
                "rx": In(1, init=1),
                "tx": Out(1, init=1),
                "request": Out(stream.Signature(REQUEST)),
                "reply": In(REPLY),
                "hosted": In(1),
                "key": Out(stream.Signature(BITS_PER_BYTE, always_ready=True)),
                "text": In(stream.Signature(BITS_PER_BYTE)),
                "typing": In(1),
                "claimed": Out(1),
            }
        )
        self._clocks_per_bit = clocks_per_bit
        self._body = Signal(BODY_BITS, reset_less=True)
        self._byte = Signal(DATA_BITS, reset_less=True)
        self._bits = Signal(range(BITS_PER_BYTE))  # shifted so far, of this byte
        self._bytes = Signal(range(FRAME_BYTES))  # and of this frame
        self._in_body = Signal()
        self._beginning = Signal()
        self._shifting = Signal()
        self._sending = Signal()
        self._garbled = Signal()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.receiver = receiver = Receiver(self._clocks_per_bit)
        m.submodules.queue = queue = SyncFIFOBuffered(width=DATA_BITS, depth=QUEUE_BYTES + 1)
        m.submodules.transmitter = transmitter = Transmitter(self._clocks_per_bit)
        m.d.comb += [
            receiver.line.eq(self.rx),
            self.tx.eq(transmitter.line),
            queue.w_data.eq(receiver.byte.payload),
            queue.w_en.eq(receiver.byte.valid),
            self.request.payload.eq(self._body),
            self.key.payload.eq(self._byte),
        ]
        self._shift(m)
        self._take_turns(m, queue.r_stream, transmitter.byte)
        return m

    def _shift(self, m: Module) -> None:
        """Move seven bits between the byte and the frame, in either direction."""
        byte, check = self._byte, CHECK(data_width=1).create()
        m.submodules.check = ResetInserter(self._beginning)(check)
        bit = Mux(self._sending, Mux(self._in_body, self._body[0], check.crc[0]), byte[0])
        m.d.comb += [check.data.eq(bit), check.valid.eq(self._shifting)]
        with m.If(self._shifting):
            m.d.sync += [
                byte[:BITS_PER_BYTE].eq(Cat(byte[1:BITS_PER_BYTE], bit)),
                self._bits.eq(self._bits + 1),
            ]
            with m.If(self._in_body):
                m.d.sync += self._body.eq(Cat(self._body[1:], byte[0]))
            with m.Elif(byte[0] != check.crc[0]):
                m.d.sync += self._garbled.eq(1)
            last_byte, last_bit = divmod(BODY_BITS - 1, BITS_PER_BYTE)
            with m.If((self._bytes == last_byte) & (self._bits == last_bit)):
                m.d.sync += self._in_body.eq(0)
            with m.If(self._bits == BITS_PER_BYTE - 1):
                m.d.sync += [self._bits.eq(0), self._shifting.eq(0)]
        with m.If(self._beginning):
            m.d.sync += [self._bytes.eq(0), self._in_body.eq(1), self._garbled.eq(0)]

    def _take_turns(self, m: Module, arriving: stream.Interface, sent: stream.Interface) -> None:
        frame_full = Signal()
        marked_last = ~self._byte[BITS_PER_BYTE]
        m.d.sync += [frame_full.eq(self._bytes == FRAME_BYTES - 1), self._beginning.eq(0)]
        framed = Cat(self._byte[:BITS_PER_BYTE], ~frame_full)
        m.d.comb += [
            sent.payload.eq(Mux(self._sending, framed, self.text.payload)),
            sent.valid.eq(self.text.valid),
            self.text.ready.eq(sent.ready),
        ]
        with m.FSM():
            with m.State("BEGIN"):
                m.d.sync += [self._beginning.eq(1), self._sending.eq(0), self.claimed.eq(0)]
                m.next = "WAIT"
            with m.State("WAIT"):
                m.d.comb += arriving.ready.eq(1)
                m.d.sync += [self._byte.eq(arriving.payload), self._shifting.eq(arriving.valid)]
                with m.If(arriving.valid):
                    m.next = "RECEIVE"
            with m.State("RECEIVE"), m.If(~self._shifting):
                m.d.sync += self._bytes.eq(self._bytes + 1)
                with m.If(marked_last != frame_full):
                    m.d.sync += self._garbled.eq(1)
                with m.If(marked_last):
                    m.next = "CHECK"
                with m.Else():
                    m.next = "WAIT"
            with m.State("CHECK"):
                with m.If(self._garbled & ~self.hosted):
                    m.d.comb += self.key.valid.eq(1)
                    m.next = "BEGIN"
                with m.Else():
                    m.d.sync += self.claimed.eq(1)
                    m.next = "CLAIM"
            with m.State("CLAIM"), m.If(~self.typing):
                with m.If(self._garbled):
                    m.d.sync += REPLY(self._body).event.eq(Event.GARBLED)
                    m.next = "TURN"
                with m.Else():
                    m.d.sync += self.request.valid.eq(1)
                    m.next = "OBEY"
            with m.State("OBEY"), m.If(self.request.ready):
                m.d.sync += [self._body.eq(self.reply), self.request.valid.eq(0)]
                m.next = "TURN"
            with m.State("TURN"):
                m.d.sync += [self._beginning.eq(1), self._sending.eq(1)]
                m.next = "GATHER"
            with m.State("GATHER"):
                m.d.sync += self._shifting.eq(1)
                m.next = "SEND"
            with m.State("SEND"), m.If(~self._shifting):
                m.d.comb += sent.valid.eq(1)
                with m.If(sent.ready):
                    m.d.sync += self._bytes.eq(self._bytes + 1)
                    with m.If(frame_full):
                        m.next = "BEGIN"
                    with m.Else():
                        m.next = "GATHER"
