"""From LLVM text to a WebAssembly module that needs no linker.

The module imports a memory, which it shares with its host, and exports `entry`. That takes and
returns doubles, since JavaScript's numbers hold addresses and counts exactly.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from seac.sim.netlist.circuit import UnsupportedDesignError
from seac.sim.netlist.native import ENTRY, object_code
from seac.sim.netlist.program import CONVENTION

_HEADER_BYTES = 8
_DATA_SECTION = 11


def compile_wasm(text: str) -> bytes:
    text = text.replace(CONVENTION, "fastcc")
    code = object_code(_target_machine(), _optimized(text + _exported_entry(text)), optimize=False)
    if _DATA_SECTION in _sections(code):
        raise UnsupportedDesignError("the code has constants, which would spoil its host's memory")
    if b"__stack_pointer" in code:
        raise UnsupportedDesignError("the code needs a stack, and its host gives it none")
    return code


@cache
def _target_machine() -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple("wasm32-unknown-unknown")
    return target.create_target_machine(features="+tail-call,+nontrapping-fptoint,+simd128", opt=2)


def _optimized(text: str) -> str:
    """All of LLVM's passes, since this is compiled once for every visitor. They save a fifth."""
    machine = _target_machine()
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    tuning = llvm.create_pipeline_tuning_options(2)
    tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return str(module)


def _exported_entry(text: str) -> str:
    parameters = text.partition(f"i64 @{ENTRY}(")[2].partition(")")[0].split(",")
    kinds = [parameter.split()[0] for parameter in parameters]
    conversions = "".join(
        f"  %i64{n} = fptoui double %double{n} to i64\n  %ptr{n} = inttoptr i64 %i64{n} to ptr\n"
        for n in range(len(kinds))
    )
    doubles = ", ".join(f"double %double{n}" for n in range(len(kinds)))
    arguments = ", ".join(f"{kind} %{kind}{n}" for n, kind in enumerate(kinds))
    return f"""
define double @exported({doubles}) "wasm-export-name"="{ENTRY}" {{
{conversions}  %whole = call i64 @{ENTRY}({arguments})
  %result = uitofp i64 %whole to double
  ret double %result
}}"""


def _sections(code: bytes) -> Iterator[int]:
    """The kind of each section. After its kind comes its size, seven bits to a byte."""
    at = _HEADER_BYTES
    while at < len(code):
        yield code[at]
        size = shift = 0
        while shift == 0 or code[at] & 0x80:
            at += 1
            size |= (code[at] & 0x7F) << shift
            shift += 7
        at += 1 + size
