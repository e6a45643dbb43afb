"""The stops that no engine makes by itself: marks with a condition, and overflow."""

from seac.sim.machine import Machine, Stop
from seac.sim.observer import Needs, Observer, Slice
from seac.tools.debug.lookahead import Lookahead, OrderEvent

_STOPS = {
    OrderEvent.ARRIVAL: Stop.BREAKPOINT,
    OrderEvent.STORE: Stop.WATCHPOINT,
    OrderEvent.OVERFLOW: Stop.OVERFLOW,
}
_MACHINES_OWN = (Stop.HALT, Stop.INPUT, Stop.ILLEGAL)


class StopAtMatch(Observer):
    """Ends a run before an order that the lookahead finds by arrival, and after any other."""

    def __init__(self, lookahead: Lookahead) -> None:
        self.lookahead = lookahead

    def is_spent(self, machine: Machine) -> bool:
        return self.lookahead.match is not None and machine.orders >= self._last_order()

    def before_slice(self, machine: Machine) -> Needs:
        lookahead = self.lookahead
        while lookahead.orders <= machine.orders and lookahead.advance(machine):
            pass
        # A copy that got nowhere is stuck, and the machine has to find that out for itself.
        return Needs(max_orders=max(self._last_order(), machine.orders + 1))

    def after_slice(self, machine: Machine, done: Slice) -> Stop | None:
        match = self.lookahead.match
        if match and machine.orders == self._last_order() and done.stop not in _MACHINES_OWN:
            return _STOPS[match.event]
        return None

    def _last_order(self) -> int:
        match = self.lookahead.match
        return self.lookahead.orders + bool(match and match.event != OrderEvent.ARRIVAL)
