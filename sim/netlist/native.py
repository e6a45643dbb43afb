"""From LLVM text to object code for this processor, and from object code to a callable."""

import ctypes
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from seac.sim.netlist.cache import cached, fetch
from seac.sim.netlist.target import Entry, digest_of

ENTRY = "entry"
_CACHE_KIND = "objects"


class NativeTarget:
    """Compiles for this processor, inside `announce`, and keeps the code in the disk cache."""

    def __init__(self, announce: Callable[[], AbstractContextManager[None]] = nullcontext) -> None:
        self._announce = announce

    def has(self, key: str) -> bool:
        return fetch(_CACHE_KIND, _for_this_processor(key)) is not None

    def load(self, key: str, text: Callable[[], str], arguments: int) -> Entry:
        def build() -> bytes:
            with self._announce():
                return compile_object(text(), optimize=True)

        return NativeFunction(cached_object(key, build), arguments)


@cache
def _processor() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return (
        llvm.get_process_triple(),
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
    )


def target_machine(effort: int) -> Any:
    triple, name, features = _processor()
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=name, features=features, opt=effort, codemodel="jitdefault", jit=True
    )


def _for_this_processor(key: str) -> bytes:
    return digest_of([Path(__file__)], key, llvmlite.__version__, _processor()).encode()


def cached_object(key: str, build: Callable[[], bytes]) -> bytes:
    return cached(_CACHE_KIND, _for_this_processor(key), build)


def compile_object(text: str, *, optimize: bool, effort: int = 1) -> bytes:
    """Compile a module for this processor. `effort` is the level of LLVM's back end."""
    return object_code(target_machine(effort), text, optimize=optimize)


def object_code(machine: Any, text: str, *, optimize: bool) -> bytes:
    """`optimize` has LLVM simplify the text first."""
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    module.verify()
    if optimize:  # the blocks are straight and folded already, so the other passes find little
        passes = llvm.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        passes.add_instruction_combine_pass()
        passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return bytes(machine.emit_object(module))


class NativeFunction:
    """The function `entry` of an object: it takes addresses and integers, and frees the GIL."""

    def __init__(self, code: bytes, arguments: int) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(0))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)
        self._call: Callable[..., int] = prototype(self._engine.get_function_address(ENTRY))

    def __call__(self, *arguments: int) -> int:
        return self._call(*arguments)
