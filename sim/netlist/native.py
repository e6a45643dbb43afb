"""From LLVM text to object code for this processor, and from object code to a callable."""

import ctypes
import logging
import threading
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from seac.sim.netlist.cache import cached

ENTRY = "entry"
_building = threading.Lock()


@cache
def _processor() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return (
        llvm.get_process_triple(),
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
    )


def _target_machine(effort: int) -> Any:
    triple, name, features = _processor()
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=name, features=features, opt=effort, codemodel="jitdefault", jit=True
    )


def build_key(sources: Sequence[Path], *more: object) -> bytes:
    """A cache key for object code made from `sources` by this compiler for this processor."""
    texts = [path.read_bytes() for path in (Path(__file__), *sources)]
    return repr((llvmlite.__version__, _processor(), more)).encode() + b"".join(texts)


def cached_object(kind: str, key: bytes, build: Callable[[], bytes]) -> bytes:
    """`cached`, saying why there is a wait to whoever shows progress."""

    def announce_and_build() -> bytes:
        logging.getLogger(__name__).info("compiling the engine, on first use only")
        return build()

    return cached(kind, key, announce_and_build)


def compile_object(text: str, *, optimize: bool, effort: int = 2) -> bytes:
    """Compile a module. `optimize` runs LLVM's IR passes; `effort` is the back end's level."""
    machine = _target_machine(effort)
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    module.verify()
    if optimize:
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2))
        passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


class NativeFunction:
    """The function `entry` of an object: it takes addresses and integers, and frees the GIL."""

    def __init__(self, code: bytes, arguments: int) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine(0))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)
        self._call: Callable[..., int] = prototype(self._engine.get_function_address(ENTRY))

    def __call__(self, *arguments: int) -> int:
        return self._call(*arguments)


def numba_kernel(module: str, arguments: int, depends_on: tuple[str, ...] = ()) -> NativeFunction:
    """The `numba.cfunc` named `kernel` in `module`, which is imported only if the cache is cold.

    Importing numba takes longer than most runs. The kernel takes pointers and 64-bit integers,
    returns a 64-bit integer, and must neither allocate nor raise. `depends_on` names the modules
    whose constants it uses.
    """
    with _building:
        return _load_kernel(module, arguments, depends_on)


@cache
def _load_kernel(module: str, arguments: int, depends_on: tuple[str, ...]) -> NativeFunction:
    specs = [find_spec(name) for name in (module, *depends_on)]
    sources = [Path(spec.origin) for spec in specs if spec and spec.origin]
    code = cached_object("kernels", build_key(sources), lambda: _compile_kernel(module))
    return NativeFunction(code, arguments)


def _compile_kernel(module: str) -> bytes:
    kernel = import_module(module).kernel
    code = llvm.parse_assembly(kernel.inspect_llvm())
    code.get_function(kernel.native_name).name = ENTRY
    for function in code.functions:
        if function.is_declaration and function.name.startswith(("numba_", "NRT_", "Py")):
            raise RuntimeError(f"{module}.kernel needs numba's run time: it calls {function.name}")
    return compile_object(str(code), optimize=False, effort=3)
