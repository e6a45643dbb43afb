"""What the worker does before its first call."""

import gc
from collections.abc import Callable, Iterable

from seac.sim.engines.hdl.browser import BrowserTarget
from seac.sim.engines.hdl.compiled import use_target
from seac.sim.netlist.target import Entry


def start(keys: Iterable[str], instantiate: Callable[[str], Entry | None]) -> None:
    gc.set_threshold(200_000)  # imports make many objects and little garbage
    use_target(BrowserTarget(frozenset(keys), instantiate))
