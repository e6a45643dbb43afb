"""The `Machine` interface on a board. Like `fast`, it stops only between orders, or for input."""

from dataclasses import replace

import numpy as np

from seac.hdl.boards.protocol import Mark, Mode
from seac.hdl.isa import FIRST_FETCH, MEMORY_WORDS, MINOR_CYCLE, Model, Order
from seac.hdl.steps import Status
from seac.sim.board.loading import load_state
from seac.sim.board.port import Port
from seac.sim.board.remote import LoggedOrder, Remote
from seac.sim.errors import SeacError
from seac.sim.machine import Machine, Request
from seac.sim.observer import ORDER_RECORD, OrderLog, Slice, Stop
from seac.sim.snapshot import Reading, Snapshot

# Minor cycles in a fifth of a second, at 24 MHz and at 1 MHz.
SLICE = 100_000
PACED_SLICE = 4_000
LOGGED_SLICE = 500  # orders, since the line sets their pace


class BoardMachine(Machine):
    """Stops the board at `port` as it finds it: until `load`, the memory is what the board's own
    program left there. It runs flat out or, if `paced`, at 1 MHz.

    The machine's model is the one that the board was built as. If `model` is given, a board built
    as another is refused. The board keeps no totals, so `orders` begins at 0, and `cycles` at the
    point of their first revolution that the delay lines are at.
    """

    def __init__(self, port: str, *, paced: bool = False, model: Model | str | None = None) -> None:
        wanted = None if model is None else Model.cast(model)
        self.paced = paced
        self._device = port
        self._port = Port(port)
        self._board = board = Remote(self._port)
        try:
            printed = self._take_over(wanted)
            self._minor_cycles = board.position().phase or board.model.words_per_line
        except BaseException:
            self.close()
            raise
        super().__init__(board.model)
        self.text_units = board.text_units
        self._orders = self._regeneration = 0
        self._exchange(0, printed)

    def _take_over(self, model: Model | None) -> list[int]:
        printed = self._board.take_over()
        if model not in (None, self._board.model):
            raise SeacError(
                f"{self._device}: the board was built as the model {self._board.model}, not "
                f"{model}: ask for its model, or build it again"
            )
        return printed

    def close(self) -> None:
        self._port.close()

    @property
    def cycles(self) -> int:
        return self._minor_cycles * MINOR_CYCLE

    @property
    def orders(self) -> int:
        return self._orders

    @property
    def next(self) -> int:
        return self._board.next

    @property
    def overflow(self) -> bool:
        return self._board.overflow

    def memory(self) -> list[int]:
        return self._board.read(range(MEMORY_WORDS))

    def _examine(self, address: int) -> int:
        return self._board.read([address])[0]

    def _deposit(self, address: int, word: int) -> None:
        self._board.write({address: word})

    def unfinished_order(self) -> int | None:
        return self._board.position().order if self._board.status == Status.INPUT else None

    def _capture(self) -> Snapshot:
        waiting = self._board.status == Status.INPUT
        return replace(
            super()._capture(),
            regeneration=self._regeneration,
            reading=Reading(*self._board.position()[:2]) if waiting else None,
        )

    def _restore(self, state: Snapshot) -> None:
        self._take_over(self.model)
        load_state(self._board, state)
        self._minor_cycles, self._orders = state.cycles // MINOR_CYCLE, state.orders
        self._regeneration = state.regeneration

    def _run_slice(self, request: Request) -> Slice:
        board = self._board
        mode, longest = (Mode.PACED, PACED_SLICE) if self.paced else (Mode(0), SLICE)
        if request.breakpoints or request.watchpoints:
            mode |= Mode.MARKED
            board.mark(request.breakpoints, request.watchpoints)
        most_orders = longest
        if request.log:
            mode, most_orders = mode | Mode.LOGGED, LOGGED_SLICE
        # A waiting input order has stored its first words under an earlier run's watchpoints.
        resumed = board.status == Status.INPUT and (request.watchpoints or Mark.WATCH in board.met)
        here, begun = self.next, max(self._minor_cycles, FIRST_FETCH)
        run = board.go(
            orders=1 if resumed else min(request.max_orders - self._orders, most_orders),
            minor_cycles=min(-(-request.max_cycles // MINOR_CYCLE) - begun, longest),
            tape=self._tape,
            mode=mode,
        )
        self._minor_cycles, self._orders = begun + run.minor_cycles, self._orders + run.orders
        self._exchange(run.words_read, run.printed)
        log = _order_log(run.log, here, begun)
        if board.status != Status.STOPPED:
            return Slice(Stop[board.status.name], log)
        watched = Mark.WATCH in board.met
        if resumed:
            watched = not request.watchpoints.isdisjoint(
                Order.decode(board.position().order).stores
            )
        if watched:
            return Slice(Stop.WATCHPOINT, log)
        return Slice(Stop.BREAKPOINT if Mark.BREAK in board.met else None, log)


def _order_log(logged: list[LoggedOrder], address: int, begun: int) -> OrderLog:
    """The records of a run that began at that address and minor cycle."""
    records = []
    for each in logged:
        stored = each.stored if Order.decode(each.order).stores else 0
        cycles = (begun + each.minor_cycles) * MINOR_CYCLE
        records.append((address, each.order, stored, each.overflow, cycles))
        address = each.next
    return np.array(records, ORDER_RECORD)
