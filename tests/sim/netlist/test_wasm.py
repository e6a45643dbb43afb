import numpy as np
import pytest
import wasmtime
from amaranth import Module, Signal

from seac.sim.netlist.circuit import UnsupportedDesignError
from seac.sim.netlist.program import running_module
from seac.sim.netlist.simulator import CompiledDesign, CompiledSimulator
from seac.sim.netlist.wasm import compile_wasm

ADDRESS = 4096


def test_module_leaves_the_same_state_as_native_code():
    design, value = Module(), Signal(61, init=1)
    design.d.sync += value.eq(value * 5 + (value >> 7))
    native = CompiledSimulator(CompiledDesign(design))
    store = wasmtime.Store()
    memory = wasmtime.Memory(store, wasmtime.MemoryType(wasmtime.Limits(1, None)))
    memory.write(store, native.state.tobytes(), ADDRESS)
    code = compile_wasm(running_module(native.design.circuit, hinted=False))
    instance = wasmtime.Instance(store, wasmtime.Module(store.engine, code), [memory])

    assert instance.exports(store)["entry"](store, float(ADDRESS), 1000.0) == 0
    native.run(1000)
    state = memory.read(store, ADDRESS, ADDRESS + native.state.nbytes)
    assert np.frombuffer(state, np.uint64).tolist() == native.state.tolist()


def test_code_with_a_table_is_refused():
    text = """
    @table = internal constant [3 x i64] [i64 7, i64 1, i64 9]
    define i64 @entry(i64 %index) {
      %place = getelementptr i64, ptr @table, i64 %index
      %value = load i64, ptr %place
      ret i64 %value
    }"""
    with pytest.raises(UnsupportedDesignError, match="constants"):
        compile_wasm(text)
