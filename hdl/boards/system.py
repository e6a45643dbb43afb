"""Everything that goes on a board, in portable HDL: it needs one clock and six pins."""

from collections.abc import Collection, Sequence

from amaranth import EnableInserter, Module, Mux, ResetInserter, Signal
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out, connect

from seac.hdl.boards.bare import Bare
from seac.hdl.boards.link import Link
from seac.hdl.boards.meter import Meter
from seac.hdl.boards.protocol import BAUD
from seac.hdl.boards.responder import Responder
from seac.hdl.boards.restart import Restart
from seac.hdl.boards.teletype import Teletype
from seac.hdl.isa import SEAC, Model, Unit


class System(Bare):
    """Adds the Teletype, the host link and the button. The first two see every clock; the rest
    moves only in the clocks that are pulses."""

    def __init__(
        self,
        memory: Sequence[int],
        start: int,
        clock_mhz: int,
        flat_out: bool = False,
        *,
        model: Model = SEAC,
        text_units: Collection[Unit] = (),
    ) -> None:
        pins = {"rx": In(1, init=1), "tx": Out(1, init=1), "button": In(1)}
        super().__init__(memory, start, clock_mhz, flat_out, model=model, more_pins=pins)
        self.link = Link(clock_mhz * 1_000_000 // BAUD)
        self.teletype = Teletype(text_units)
        self.meter = Meter(self.computer)
        self.responder = Responder(self.computer, self.meter, model, text_units, not flat_out)
        self.restart = Restart(memory)
        self._offering_key = Signal()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        link, computer, responder, restart = self.link, self.computer, self.responder, self.restart
        pulsed = EnableInserter(self._pulse)
        m.submodules.link = ResetInserter(self.settling)(link)
        m.submodules.teletype = ResetInserter(restart.busy)(self.teletype)
        m.submodules.computer = pulsed(ResetInserter(responder.reset | restart.reset)(computer))
        m.submodules.responder = pulsed(ResetInserter(restart.busy)(responder))
        m.submodules.meter = pulsed(self.meter)
        m.submodules.restart = pulsed(restart)
        m.submodules.button = FFSynchronizer(self.button, restart.button)
        m.d.comb += [
            link.rx.eq(self.rx),
            self.tx.eq(link.tx),
            link.hosted.eq(responder.hosted),
            responder.request.payload.eq(link.request.payload),
            responder.request.valid.eq(link.request.valid),
            link.request.ready.eq(responder.request.ready & self._pulse),
            link.reply.eq(responder.reply),
        ]
        self._share_devices(m)
        self._share_console(m)
        # The console is served flat out at either pace, since its minor cycles do not count.
        self._pace(m, hurry=~responder.paced | computer.panel.command.valid)
        self._light_lamps(m, lit=~restart.busy)
        return m

    def _share_devices(self, m: Module) -> None:
        link, teletype, responder = self.link, self.teletype, self.responder
        reader, printer = self.computer.reader, self.computer.printer
        connect(m, link.key, teletype.key)
        connect(m, teletype.text, link.text)
        m.d.comb += [
            link.typing.eq(teletype.typing),
            teletype.paused.eq(link.claimed | responder.hosted),
            teletype.printer.payload.eq(printer.payload),
            teletype.printer.valid.eq(printer.valid),
            printer.ready.eq(teletype.printer.ready | responder.taking),
            reader.valid.eq(self._offering_key | responder.feeding),
            reader.payload.eq(self.computer.panel.command.payload.word),
        ]
        # Both may come a clock late, since the machine takes many minor cycles over a word.
        m.d.sync += [
            self._offering_key.eq(teletype.reader.valid & ~responder.hosted),
            teletype.reader.ready.eq(self._offering_key & reader.ready & self._pulse),
        ]

    def _share_console(self, m: Module) -> None:
        """The reader gets its word by the same wires as the console, which saves a cell a bit."""
        panel, responder, restart = self.computer.panel, self.responder, self.restart
        m.d.comb += [
            panel.stop.eq(restart.busy | responder.stop),
            panel.command.valid.eq(restart.command.valid | responder.command.valid),
            panel.command.payload.eq(
                Mux(restart.busy, restart.command.payload, responder.command.payload)
            ),
            restart.command.ready.eq(panel.command.ready),
            responder.command.ready.eq(panel.command.ready),
        ]
        with m.If(self._offering_key & ~restart.busy):
            m.d.comb += panel.command.payload.word.eq(self.teletype.reader.payload << 1)
