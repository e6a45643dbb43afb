"""The `Machine` interface on a board. Like `fast`, it stops only between orders, or for input."""

from dataclasses import replace

import numpy as np

from seac.hdl.boards.protocol import Mark, Mode
from seac.hdl.isa import COMPARE_OPS, FIRST_FETCH, MEMORY_WORDS, MINOR_CYCLE, SEAC, Model, Op, Order
from seac.hdl.steps import Status
from seac.sim.board.loading import load_state
from seac.sim.board.port import Port
from seac.sim.board.remote import Remote
from seac.sim.machine import ORDER_RECORD, Machine, Request, Stop
from seac.sim.observer import Slice
from seac.sim.snapshot import Reading, Snapshot

# Minor cycles in a fifth of a second, at 24 MHz and at 1 MHz.
SLICE = 100_000
PACED_SLICE = 4_000


class BoardMachine(Machine):
    """Stops the board at `port` as it finds it: until `load`, the memory is what the board's own
    program left there, and the counts are 0. It runs flat out or, if `paced`, at 1 MHz."""

    def __init__(self, port: str, *, paced: bool = False, model: Model = SEAC) -> None:
        super().__init__(model)
        self.paced = paced
        self._minor_cycles = self._orders = self._regeneration = 0
        self._port = Port(port)
        try:
            self._board = Remote(self._port)
        except BaseException:
            self.close()
            raise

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

    def _capture(self) -> Snapshot:
        waiting = self._board.status == Status.INPUT
        return replace(
            super()._capture(),
            regeneration=self._regeneration,
            reading=Reading(*self._board.order_in_hand()) if waiting else None,
        )

    def _restore(self, state: Snapshot) -> None:
        load_state(self._board, state)
        self._minor_cycles, self._orders = state.cycles // MINOR_CYCLE, state.orders
        self._regeneration = state.regeneration

    def _run_slice(self, request: Request) -> Slice:
        board = self._board
        mode, longest = (Mode.PACED, PACED_SLICE) if self.paced else (Mode(0), SLICE)
        if request.breakpoints or request.watchpoints:
            mode |= Mode.MARKED
            board.mark(request.breakpoints, request.watchpoints)
        # A waiting input order has stored its first words under an earlier run's watchpoints.
        resumed = board.status == Status.INPUT and (request.watchpoints or Mark.WATCH in board.met)
        here, begun = self.next, max(self._minor_cycles, FIRST_FETCH)
        leg = board.go(
            orders=1 if request.log or resumed else min(request.max_orders - self._orders, longest),
            minor_cycles=min(-(-request.max_cycles // MINOR_CYCLE) - begun, longest),
            tape=self._tape,
            mode=mode,
        )
        self._minor_cycles, self._orders = begun + leg.minor_cycles, self._orders + leg.orders
        self._exchange(leg.words_read, leg.printed)
        log = np.array([self._record(here)] if request.log and leg.orders else [], ORDER_RECORD)
        if board.status != Status.STOPPED:
            return Slice(Stop[board.status.name], log)
        watched = Mark.WATCH in board.met
        if resumed:
            watched = not request.watchpoints.isdisjoint(self._last_order()[1])
        if watched:
            return Slice(Stop.WATCHPOINT, log)
        return Slice(Stop.BREAKPOINT if Mark.BREAK in board.met else None, log)

    def _last_order(self) -> tuple[int, list[int]]:
        """The order just finished, and the addresses that it stored to."""
        word, _ = self._board.order_in_hand()
        order = Order.decode(word)
        words = order.words if order.op == Op.IN else order.op not in (*COMPARE_OPS, Op.OUT)
        return word, [(order.gamma + index) % MEMORY_WORDS for index in range(words)]

    def _record(self, address: int) -> tuple[int, ...]:
        """The log's line for the order just finished."""
        word, stores = self._last_order()
        return address, word, self._examine(stores[-1]) if stores else 0, self.overflow, self.cycles
