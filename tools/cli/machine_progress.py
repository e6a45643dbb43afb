"""A progress bar for a running machine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from seac.tools.cli.common import progress_bar
from seac.tools.common.units import format_cycles

if TYPE_CHECKING:
    from seac.sim.machine import Machine


@contextmanager
def machine_progress(
    title: str, max_orders: int | None, max_cycles: int | None
) -> Iterator[Callable[["Machine"], None]]:
    """Yield a function that shows how far a machine has come toward its limit."""
    with progress_bar(title, max_orders or max_cycles) as update:
        yield lambda machine: update(
            machine.orders if max_orders else machine.cycles,
            f"{machine.orders:,} orders, {format_cycles(machine.cycles)} in 1954",
        )
