"""A board's design, simulated behind a pseudo-terminal, for the real host code to talk to.

Nothing but the levels of the pins crosses into the design. Bytes become start, data and stop bits
here, and are read back from samples of the line, by code that shares nothing with the HDL's UART.
"""

import os
import select
import threading
import tty
from collections import deque
from functools import cache
from unittest import mock

import numpy as np
from amaranth import Elaboratable, Module, Signal
from amaranth.lib.memory import Memory

from seac.hdl.boards.bare import LAMPS
from seac.hdl.boards.system import System
from seac.hdl.isa import Model
from seac.sim.board.machine import BoardMachine
from seac.sim.netlist.simulator import CompiledDesign, CompiledSimulator

CLOCK_MHZ = 12  # and so, at 1 Mbaud, clocks to a bit
SAMPLES_PER_BIT = 4
CHUNK_BYTES = 120
CHUNK_MICROSECONDS = CHUNK_BYTES * 10
CHUNK = CHUNK_MICROSECONDS * SAMPLES_PER_BIT
FTDI_PACKET, FTDI_MICROSECONDS = 62, 16_000


class Bench(Elaboratable):
    """Plays `rx` from one memory and records `tx` in another, and times the running lamp."""

    def __init__(self, system):
        self.system = system
        self.played, self.recorded = (Memory(shape=1, depth=CHUNK, init=()) for _ in range(2))
        self.sample, self.full = Signal(range(CHUNK + 1)), Signal()
        self.rate, self.phase = Signal(16), Signal(16)  # samples a clock, as a fraction
        self.clocks_running = Signal(64)

    def elaborate(self, platform):
        m = Module()
        m.submodules += [self.system, self.played, self.recorded]
        player, recorder = self.played.read_port(domain="comb"), self.recorded.write_port()
        advanced = self.phase + self.rate
        m.d.comb += [
            player.addr.eq(self.sample),
            self.system.rx.eq(player.data),
            recorder.addr.eq(self.sample),
            recorder.data.eq(self.system.tx),
            recorder.en.eq(1),
        ]
        m.d.sync += [
            self.phase.eq(advanced),
            self.sample.eq(self.sample + advanced[-1]),
            self.full.eq(self.sample + advanced[-1] == CHUNK),
            self.clocks_running.eq(self.clocks_running + self.system.running),
        ]
        return m


@cache
def _compiled(words, start, text_units, flat_out, model):
    bench = Bench(System(words, start, CLOCK_MHZ, flat_out, model=model, text_units=text_units))
    return bench, CompiledDesign(bench, bench.full)


class Pins:
    """A design behind its pins. A subclass has `exchange`, `set_button` and `lamps`."""

    def wait(self, microseconds):
        for _ in range(-(-microseconds * SAMPLES_PER_BIT // CHUNK)):
            self.exchange(np.ones(CHUNK))


class CompiledPins(Pins):
    """The design as it is at power-up. `baud_error` makes the host's end that much faster."""

    def __init__(self, image=None, flat_out=False, baud_error=0.0, model=None):
        program = (tuple(image.memory()), image.start, image.text_units) if image else ((), 0, ())
        self._bench, design = _compiled(*program, flat_out, Model.cast(model))
        self._simulator = CompiledSimulator(design)
        rate = SAMPLES_PER_BIT / CLOCK_MHZ * (1 + baud_error)
        self._simulator.set(self._bench.rate, round(rate * (1 << 16)))

    def exchange(self, levels):
        """Hold `rx` at each of CHUNK levels for a quarter of a bit. Returns `tx` at those times."""
        simulator, bench = self._simulator, self._bench
        simulator.write_rows(bench.played, slice(None), levels)
        simulator.set(bench.sample, 0)
        simulator.set(bench.full, 0)
        while not simulator.get(bench.full):
            simulator.run(CHUNK * CLOCK_MHZ)
        return simulator.read_rows(bench.recorded, slice(None)).astype(np.uint8)

    def set_button(self, pressed):
        self._simulator.set(self._bench.system.button, pressed)

    @property
    def lamps(self):
        return {name for name in LAMPS if self._simulator.get(getattr(self._bench.system, name))}

    @property
    def clocks_running(self):
        return self._simulator.get(self._bench.clocks_running)


class Line:
    """The host's serial adapter."""

    def __init__(self, pins):
        self._pins = pins
        self._unread = b"\1"

    def exchange(self, data=b""):
        """Send up to CHUNK_BYTES. Returns what came back in the time that so many take."""
        bits = np.ones((CHUNK_BYTES, 10), np.uint8)
        bits[: len(data), 0] = 0
        column = np.frombuffer(data, np.uint8)[:, None]
        bits[: len(data), 1:9] = np.unpackbits(column, axis=1, bitorder="little")
        samples = self._unread + self._pins.exchange(bits.repeat(SAMPLES_PER_BIT)).tobytes()
        received, place = bytearray(), 0
        while 0 <= (edge := samples.find(b"\1\0", place)) < len(samples) - 10 * SAMPLES_PER_BIT:
            start, *levels, stop = samples[edge + SAMPLES_PER_BIT // 2 :: SAMPLES_PER_BIT][:10]
            assert (start, stop) == (0, 1), "the board broke a byte's framing"
            received.append(sum(level << index for index, level in enumerate(levels)))
            place = edge + 9 * SAMPLES_PER_BIT + SAMPLES_PER_BIT // 2
        self._unread = samples[edge:]  # half a byte, or else the last sample
        return bytes(received)

    def talk(self, keys, length):
        """Type, and listen until that many bytes have come, or none for a simulated second."""
        heard, quiet = b"", 0
        while (keys or len(heard) < length) and quiet < 1_000_000:
            received, keys = self.exchange(keys[:CHUNK_BYTES]), keys[CHUNK_BYTES:]
            heard, quiet = heard + received, 0 if received else quiet + CHUNK_MICROSECONDS
        return heard


class SimulatedSerial:
    """Stands in for pyserial's port, in the board's own time, which passes only while the host
    waits. Replies come `delay` microseconds late. With `packets`, as in an FTDI chip, only those
    that do not fill a packet are held so long."""

    def __init__(self, pins, delay=0, packets=False):
        self.microseconds = 0
        self._line, self._delay, self._packets = Line(pins), delay, packets
        self._unsent, self._arrived = b"", bytearray()
        self._held = deque()  # each byte, with the time when it is let go

    @property
    def in_waiting(self):
        return len(self._arrived)

    def write(self, data):
        self._unsent += data

    def read(self, size):
        deadline = self.microseconds + 1_000_000
        while len(self._arrived) < size and self.microseconds < deadline:
            self.wait(1)
        data, self._arrived = bytes(self._arrived[:size]), self._arrived[size:]
        return data

    def wait(self, microseconds):
        for _ in range(0, microseconds, CHUNK_MICROSECONDS):
            sent, self._unsent = self._unsent[:CHUNK_BYTES], self._unsent[CHUNK_BYTES:]
            self.microseconds += CHUNK_MICROSECONDS
            due = self.microseconds + self._delay
            self._held.extend((due, byte) for byte in self._line.exchange(sent))
            for _ in range(len(self._held) // FTDI_PACKET * FTDI_PACKET if self._packets else 0):
                self._arrived.append(self._held.popleft()[1])
            while self._held and self._held[0][0] <= self.microseconds:
                self._arrived.append(self._held.popleft()[1])

    def close(self):
        pass


class SimulatedBoard:
    """`port` is its serial device. `to_board` and `to_host` may be replaced, to spoil the bytes."""

    def __init__(self, pins=None):
        self.pins = pins or CompiledPins()
        self.to_board = self.to_host = bytes
        self._lock = threading.Lock()
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self._master, False)
        self.port = os.ttyname(self._slave)
        self._plugged = True
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()

    def unplug(self):
        if self._plugged:
            self._plugged = False
            self._thread.join()
            os.close(self._master)
            os.close(self._slave)

    def press_button(self, then_wait=0):
        with self._lock:
            self.pins.set_button(1)
            self.pins.wait(1000)
            self.pins.set_button(0)
            self.pins.wait(then_wait)

    def _serve(self):
        line, waiting, quiet = Line(self.pins), b"", 0
        while self._plugged:
            # A board with nothing to say for this long is idle: let the host have the CPU.
            if select.select([self._master], [], [], 0.01 if quiet > 200 else 0)[0]:
                waiting += self.to_board(os.read(self._master, 4096))
            sent, waiting = waiting[:CHUNK_BYTES], waiting[CHUNK_BYTES:]
            with self._lock:
                received = line.exchange(sent)
            quiet = 0 if sent or received else quiet + 1
            if received:
                os.write(self._master, self.to_host(received))


def connect(port, **options):
    """A host on a `SimulatedSerial`, or on anything else that stands in for pyserial's port."""
    with mock.patch("serial.Serial", return_value=port):
        return BoardMachine("simulated", **options)
