"""Brings a board to a saved state. The console has no key for the overflow lamp, for the phase of
the delay lines or for half an input order, so the machine is made to run into them."""

from seac.hdl.isa import FIRST_FETCH, MAGNITUDE_MASK, MINOR_CYCLE, Op, Order
from seac.hdl.steps import Status
from seac.sim.board.remote import Remote
from seac.sim.errors import SeacError
from seac.sim.snapshot import Reading, Snapshot


def load_state(board: Remote, state: Snapshot) -> None:
    if state.registers is not None:
        raise SeacError(
            "this state was saved in the middle of an order, and a board takes only whole "
            "orders: resume it on the rtl engine"
        )
    minor_cycle = max(state.cycles // MINOR_CYCLE, FIRST_FETCH)
    if state.reading:
        _wait_for_input(board, state, state.reading, minor_cycle)
    else:
        _stand_before(board, state, minor_cycle)
    board.write(dict(enumerate(state.memory)))


def _stand_before(board: Remote, state: Snapshot, minor_cycle: int) -> None:
    """One addition leads to the next order, overflows or not, and ends as its word comes round."""
    line = board.model.words_per_line
    here, operand = line, line + 1  # clear of the first line, where the total goes
    addition = Order(Op.ADD, operand, operand, (minor_cycle - 1) % line, state.next)
    board.reset(here)
    board.write({here: addition.encode(), operand: state.overflow * MAGNITUDE_MASK << 1})
    board.go(orders=1)


def _wait_for_input(board: Remote, state: Snapshot, reading: Reading, minor_cycle: int) -> None:
    """Run the input order up to the word that it waits for. A first try shows when to begin."""
    begin = minor_cycle
    for _ in range(2):
        _stand_before(board, state, begin)
        board.write({state.next: reading.order})
        taken = board.go(orders=1, tape=[0] * reading.words_read).minor_cycles
        out_of_phase = (begin + taken - minor_cycle) % board.model.words_per_line
        if board.status == Status.INPUT and not out_of_phase:
            return
        begin = minor_cycle - taken
    raise SeacError("no run leads to this state, so a board cannot take it: use the fast engine")
