"""Code that samples signals at every clock."""

from collections.abc import Sequence

from seac.sim.netlist.circuit import SLOT_BITS, Circuit
from seac.sim.netlist.emit import Emitter
from seac.sim.netlist.graph import Vector, resized
from seac.sim.netlist.target import deep_recursion
from seac.sim.netlist.unroll import Unroller
from seac.sim.netlist.widen import widen


@deep_recursion()
def recording_module(circuit: Circuit, probes: Sequence[Vector]) -> str:
    """`entry(state, clocks, rows)` runs like `running_module`'s, for one clock or more. Before
    each clock it writes a row of the probes' values, a slot each."""
    before = [resized(probe, SLOT_BITS) for probe in probes]
    block = Unroller(circuit).unroll({}, 1, before=before, after=[(circuit.pause,)])
    emitter = Emitter(circuit, widen(block))
    *samples, stopped = emitter.body()
    for column, sample in enumerate(samples):
        place = emitter.instruction(f"getelementptr i64, ptr %row, i64 {column}")
        emitter.lines.append(f"  store i64 {sample}, ptr {place}")
    body = "\n".join(emitter.lines)
    return f"""
define i64 @entry(ptr noalias %state, i64 %clocks, ptr noalias %rows) nounwind {{
start:
  br label %clock
clock:
  %left = phi i64 [%clocks, %start], [%remaining, %latch]
  %row = phi ptr [%rows, %start], [%next_row, %latch]
{body}
  br label %latch
latch:
  %remaining = sub i64 %left, 1
  %next_row = getelementptr i64, ptr %row, i64 {len(probes)}
  %finished = icmp eq i64 %remaining, 0
  %leave = or i1 %finished, {stopped}
  br i1 %leave, label %return, label %clock
return:
  ret i64 %remaining
}}"""
