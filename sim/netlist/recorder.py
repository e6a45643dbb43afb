"""Code that runs a circuit a clock at a time, and writes a record of its probes before each.

Between the ends of a period most strobes rest, and so does most of the circuit. A second block,
made for those quiet clocks, copies the general block's last record and works out only what can
have changed.
"""

from itertools import pairwise

from seac.sim.netlist.circuit import Circuit, Pins
from seac.sim.netlist.emit import Emitter
from seac.sim.netlist.graph import POSITION_BITS, Bit, resized
from seac.sim.netlist.probes import Layout
from seac.sim.netlist.target import deep_recursion
from seac.sim.netlist.unroll import Block, Unroller
from seac.sim.netlist.widen import widen

_RARE = 1 / 12  # of a period: a register that leaves its usual value for no longer is a strobe
_GENERAL, _QUIET, _PAUSE = range(3)  # what comes after a clock


@deep_recursion()
def recording_module(circuit: Circuit, layout: Layout) -> str:
    """`entry(state, clocks, records)` runs like `running_module`'s, for one clock or more."""
    unroller = Unroller(circuit)
    pins = _resting_pins(circuit, unroller)
    blocks = [
        _clock_function(name, circuit, unroller, layout, pins, quiet=name == "quiet")
        for name in ("general", "quiet")
    ]
    return f"""{"".join(blocks)}
define i64 @entry(ptr %state, i64 %clocks, ptr %records) nounwind {{
start:
  br label %general
general:
  %left = phi i64 [%clocks, %start], [%remaining, %go_on]
  %record = phi ptr [%records, %start], [%next_record, %go_on]
  %after_general = call i32 @general(ptr %state, ptr %record, ptr poison)
  br label %count
quiet:
  %after_quiet = call i32 @quiet(ptr %state, ptr %next_record, ptr %model)
  br label %count
count:
  %was_left = phi i64 [%left, %general], [%remaining, %quiet]
  %written = phi ptr [%record, %general], [%next_record, %quiet]
  %model = phi ptr [%record, %general], [%model, %quiet]
  %coming = phi i32 [%after_general, %general], [%after_quiet, %quiet]
  %remaining = sub i64 %was_left, 1
  %next_record = getelementptr i8, ptr %written, i64 {layout.size}
  %finished = icmp eq i64 %remaining, 0
  br i1 %finished, label %return, label %go_on
go_on:
  switch i32 %coming, label %return [i32 {_GENERAL}, label %general i32 {_QUIET}, label %quiet]
return:
  ret i64 %remaining
}}"""


def _resting_pins(circuit: Circuit, unroller: Unroller) -> Pins:
    """The anchored bits that leave one value only once in a period, and briefly; and that value."""
    if circuit.hints is None:
        return {}
    period, known, _ = circuit.hints
    seen: dict[Bit, list[int]] = {bit: [] for bit in known}
    for _ in range(period):
        for bit in seen.keys() & known.keys():
            seen[bit].append(known[bit])
        known = dict(known)
        for number, value in unroller.unroll(known, 1).updates.items():
            known.update(zip(circuit.registers[number].now, value, strict=True))
        known = {bit: value for bit, value in known.items() if value <= 1}
    pins = {}
    for bit, values in seen.items():
        usual = round(sum(values) / len(values))
        changes = sum(old != new for old, new in pairwise(values))
        if changes <= 2 and values.count(1 - usual) <= _RARE * period:
            pins[bit] = usual
    return pins


def _clock_function(
    name: str, circuit: Circuit, unroller: Unroller, layout: Layout, pins: Pins, quiet: bool
) -> str:
    """A quiet clock may follow one before which, and after which, the pins have their values."""
    pinned, wanted = tuple(pins), tuple(pins.values())
    values = [resized(probe.bits, 8 * probe.size) for probe in layout.probes]
    block = unroller.unroll(
        pins if quiet else {}, 1, before=[*values, pinned], after=[pinned, (circuit.pause,)]
    )
    *values, before, after, pause = block.results
    changing = _changing_nodes(block)
    taken = [
        (probe, value)
        for probe, value in zip(layout.probes, values, strict=True)
        if not quiet or any(bit >> POSITION_BITS in changing for bit in value)
    ]
    resting = int(bool(pins))
    for bit, usual in zip(before + after, wanted + wanted, strict=True):
        resting = block.graph.gate("and", resting, block.graph.equal((bit,), (usual,)))
    block.results = [*(value for _, value in taken), (resting,), pause]
    block = widen(block)
    emitter = Emitter(circuit, block)
    if quiet:
        whole = f"<{layout.size // 8} x i64>"
        model = emitter.instruction(f"load {whole}, ptr %model, align 1")
        emitter.lines.append(f"  store {whole} {model}, ptr %record, align 1")
    for (probe, _), value in zip(taken, block.results, strict=False):
        field = emitter.instruction(f"getelementptr i8, ptr %record, i64 {probe.offset}")
        sample = emitter.pack(value)
        emitter.lines.append(f"  store i{len(value)} {sample}, ptr {field}")
    *_, rests, pauses = emitter.body()
    body = "\n".join(emitter.lines)
    return f"""
define internal i32 @{name}(ptr noalias %state, ptr noalias %record, ptr noalias %model)
    nounwind noinline {{
{body}
  %running = select i1 {rests}, i32 {_QUIET}, i32 {_GENERAL}
  %coming = select i1 {pauses}, i32 {_PAUSE}, i32 %running
  ret i32 %coming
}}"""


def _changing_nodes(block: Block) -> set[int]:
    """Those that may differ from one run of the block to the next."""
    written, changing = {store.memory for store in block.stores}, set[int]()
    for number, (op, _, args, source) in enumerate(block.graph.nodes):
        own = source in {"register": block.updates, "read": written}.get(op, ())
        if own or any(bit >> POSITION_BITS in changing for arg in args for bit in arg):
            changing.add(number)
    return changing
