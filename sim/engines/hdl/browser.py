"""The `rtl` engine in a browser, which has no compiler: its code is collected beforehand."""

from collections.abc import Callable, Collection
from functools import cache

from seac.sim.errors import SeacError
from seac.sim.netlist.target import Entry


class BrowserTarget:
    """`instantiate` returns the `entry` of the module with a key, or None if it cannot be had."""

    def __init__(self, keys: Collection[str], instantiate: Callable[[str], Entry | None]) -> None:
        self._keys, self._instantiate = keys, instantiate

    def has(self, key: str) -> bool:
        return key in self._keys

    def load(self, key: str, text: Callable[[], str], arguments: int) -> Entry:
        if not self.has(key):
            raise SeacError("the site was built without this kind of machine: use the command line")
        if (entry := self._instantiate(key)) is None:
            raise SeacError(
                "this model of the machine could not be downloaded: "
                "check the connection, and try again"
            )
        return entry


class CollectingTarget:
    """Keeps WebAssembly for all the code that is asked for. What is called runs natively."""

    def __init__(self) -> None:
        self.modules: dict[str, bytes] = {}

    def has(self, key: str) -> bool:
        return key in self.modules

    def load(self, key: str, text: Callable[[], str], arguments: int) -> Entry:
        from seac.sim.netlist.native import NativeTarget
        from seac.sim.netlist.wasm import compile_wasm

        source = text()
        self.modules[key] = compile_wasm(source)
        native = cache(lambda: NativeTarget().load(key, lambda: source, arguments))
        return lambda *values: native()(*values)
