"""Compiles the kernel with numba, and caches its object code: importing numba takes longer than
most runs."""

import threading
from functools import cache
from pathlib import Path

import llvmlite.binding as llvm

import seac.hdl
from seac.sim.netlist.native import (
    ENTRY,
    NativeFunction,
    cached_object,
    compile_object,
    target_machine,
)
from seac.sim.netlist.target import Entry, digest_of
from seac.sim.progress import compiling

KERNEL_ARGUMENTS = 7
_building = threading.Lock()


def load_kernel() -> Entry:
    with _building:
        return _load_kernel()


@cache
def _load_kernel() -> Entry:
    tables = [Path(seac.hdl.__file__).with_name(name) for name in ("isa.py", "steps.py")]
    key = digest_of([*tables, *Path(__file__).parent.glob("*.py")])
    return NativeFunction(cached_object(key, _compile_kernel), KERNEL_ARGUMENTS)


def _compile_kernel() -> bytes:
    """The kernel must neither allocate nor raise, or it would need numba when it runs."""
    with compiling():
        from seac.sim.engines.fast.kernel import kernel

        code = llvm.parse_assembly(kernel.inspect_llvm())
        code.get_function(kernel.native_name).name = ENTRY
        # Seeing the whole module, LLVM finds that nothing raises, and drops the code for that.
        for function in code.functions:
            if function.name != ENTRY and not function.is_declaration:
                function.linkage = "internal"
        passes = llvm.create_pass_builder(target_machine(2), llvm.create_pipeline_tuning_options(2))
        passes.getModulePassManager().run(code, passes)
        for function in code.functions:
            if function.is_declaration and function.name.startswith(("numba_", "NRT_", "Py")):
                raise RuntimeError(f"the kernel needs numba's run time: it calls {function.name}")
        return compile_object(str(code), optimize=False, effort=3)
