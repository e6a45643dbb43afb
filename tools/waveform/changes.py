"""Compiled code that finds what changes from one record of samples to the next, and spells it.

It is LLVM text, so that the browser can run it too. Each file format supplies two functions, which
return where the next value may be spelt:

    ptr @stamp(ptr %file, i64 %time, ptr %out)                 begins a pulse that has changes
    ptr @deliver(ptr %file, ptr %tag, ptr %text, ptr %end)     takes a variable's new value
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seac.sim.engines.hdl.compiled import current_target
from seac.sim.netlist.probes import RECORD_UNIT
from seac.sim.netlist.target import Entry, digest_of

SLACK = 128  # bytes that the code may write, or read, beyond the last of a spelling
_LINE = RECORD_UNIT  # bytes that are compared at once, to make a mask with a bit for each

Bytes = NDArray[np.uint8]
Tag = tuple[int, int]  # what `@deliver` needs to know of a variable


class VariableKind(IntEnum):
    BIT = 0
    VECTOR = 1  # spelt with a `b` before `%text`
    SPELT = 2  # by Python: the field holds the spelling's start and length, in 32 bits each


class SampleField(NamedTuple):
    """Where a variable lies in the samples or, if it is SPELT, in the table of spellings."""

    kind: VariableKind
    offset: int
    size: int


# What the code knows of a line: where it is, what it last held, which of its bytes are wanted by
# each kind, and for each byte the variable that it is part of. Every number has 64 bits.
_VARIABLE = np.dtype(
    [("tag", "u8", 2), *((name, "u8") for name in ("word", "shift", "bits", "padding", "others"))]
)
_PLAN = np.dtype(
    [
        ("last", "u1", _LINE),
        ("address", "u8"),
        ("stride", "u8"),
        ("wanted", "u8", len(VariableKind)),
        ("variables", _VARIABLE, _LINE),
    ]
)


class Changes:
    """Spells the changes in a batch of pulses, in order, in as many pieces as the file likes."""

    def __init__(self, functions: str, variables: Iterable[tuple[SampleField, int, Tag]]) -> None:
        """Each variable comes with the least digits that it is spelt with."""
        self.time = self.left = 0  # the next pulse, and how many of the batch are still to come
        self._entry = load_code(functions)
        plans: dict[tuple[bool, int], np.void] = {}
        for (kind, offset, size), digits, tag in variables:
            line, at = divmod(offset, _LINE)
            plan = plans.setdefault((kind == VariableKind.SPELT, line), np.zeros(1, _PLAN)[0])
            own, bits = (1 << size) - 1 << at, (1 << 8 * size) - 1
            plan["wanted"][kind] |= own
            word, shift = (at, 0) if kind == VariableKind.BIT else (at - at % 8, at % 8 * 8)
            variable = (tag, word, shift, bits, 1 << digits - 1, ~own % (1 << _LINE))
            plan["variables"][at : at + size] = variable
        self._lines = sorted(plans)
        self._plans = np.array([plans[line] for line in self._lines], _PLAN)
        self._in_use: Sequence[Bytes] = ()

    def load(self, time: int, samples: Bytes, spelt: Bytes, spellings: Bytes) -> None:
        """Begin a batch. The two tables have a row for each pulse."""
        self.time, self.left, self._in_use = time, len(samples), (samples, spelt, spellings)
        tables = [(self._in_use[table], line) for table, line in self._lines]
        self._plans["address"] = [table.ctypes.data + line * _LINE for table, line in tables]
        self._plans["stride"] = [table.strides[0] for table, _ in tables]

    def follow(self, samples: Bytes | None, spelt: Bytes) -> None:
        """Say what came before the batch's first rows, if it was not the last batch's last."""
        for last, (table, line) in zip(self._plans["last"], self._lines, strict=True):
            if (row := spelt if table else samples) is not None:
                last[:] = row[line * _LINE :][:_LINE]

    def spell(self, pulses: int, file: int, out: Bytes) -> int:
        """Go on by that many pulses, one at the least. Returns how much of `out` is filled."""
        plans, spellings = self._plans, self._in_use[-1].ctypes.data
        end = self._entry(
            plans.ctypes.data, len(plans), self.time, pulses, spellings, file, out.ctypes.data
        )
        plans["address"] += plans["stride"] * np.uint64(pulses)
        self.time, self.left = self.time + pulses, self.left - pulses
        return end


def load_code(functions: str) -> Entry:
    text = module_text(functions)
    return current_target().load(digest_of((), text), lambda: text, 7)


def load(name: str, pointer: str, offset: int, kind: str = "i64") -> str:
    """Instructions that load `%name` from some bytes after a pointer."""
    return (
        f"%{name}.at = getelementptr i8, ptr %{pointer}, i32 {offset}\n"
        f"  %{name} = load {kind}, ptr %{name}.at, align 1"
    )


def _offset(record: np.dtype[np.void], name: str) -> int:
    assert record.fields
    return int(record.fields[name][1])


def _of_variable(*names: str) -> str:
    return "\n  ".join(load(name, "variable", _offset(_VARIABLE, name)) for name in names)


def _lanes(kind: str, values: Iterable[int]) -> str:
    return "<" + ", ".join(f"{kind} {value}" for value in values) + ">"


_VALUE = f"""{_of_variable("shift", "bits", "others")}
  %whole = load i64, ptr %value.at
  %shifted = lshr i64 %whole, %shift
  %value = and i64 %shifted, %bits"""

# Each spells the value at `%value.at` from `%text` up to `%end`, and sets `%others`: a mask that
# keeps the changed bytes of the variables still to come.
_SPELLING = {
    VariableKind.BIT: f"""%others = add i64 %left, -1
  %bit = load i8, ptr %value.at
  %digit = or i8 %bit, {ord("0")}
  store i8 %digit, ptr %out
  %text = getelementptr i8, ptr %out, i32 0
  %end = getelementptr i8, ptr %out, i32 1""",
    # The first digit is moved to the top. Each byte goes to eight lanes, which test a bit each.
    VariableKind.VECTOR: f"""{_VALUE}
  {_of_variable("padding")}
  %padded = or i64 %value, %padding
  %zeros = call i64 @llvm.ctlz.i64(i64 %padded, i1 true)
  %raised = shl i64 %value, %zeros
  %bytes = bitcast i64 %raised to <8 x i8>
  %spread = shufflevector <8 x i8> %bytes, <8 x i8> poison,
    <64 x i32> {_lanes("i32", (7 - lane // 8 for lane in range(64)))}
  %tested = and <64 x i8> %spread, {_lanes("i8", (128 >> lane % 8 for lane in range(64)))}
  %clear = icmp eq <64 x i8> %tested, zeroinitializer
  %less = sext <64 x i1> %clear to <64 x i8>
  %digits = add <64 x i8> %less, splat (i8 {ord("1")})
  store i8 {ord("b")}, ptr %out
  %text = getelementptr i8, ptr %out, i32 1
  store <64 x i8> %digits, ptr %text, align 1
  %length = sub i64 64, %zeros
  %end = getelementptr i8, ptr %text, i64 %length""",
    VariableKind.SPELT: f"""{_VALUE}
  %start = and i64 %value, {(1 << 32) - 1}
  %length = lshr i64 %value, 32
  %spelling = getelementptr i8, ptr %spellings, i64 %start
  %text = getelementptr i8, ptr %out, i32 0
  %end = getelementptr i8, ptr %out, i64 %length
  call void @copy(ptr %spelling, ptr %text, ptr %end)""",
}


def _delivering(kind: VariableKind) -> str:
    """A function that delivers each variable of one kind that has changed in a line."""
    return f"""
define internal ptr @{kind.name}(ptr %file, ptr %plan, ptr %line, i64 %changed, ptr %spellings,
    ptr %first_out) alwaysinline {{
begin:
  {load("wanted", "plan", _offset(_PLAN, "wanted") + 8 * kind)}
  %all = and i64 %changed, %wanted
  %variables = getelementptr i8, ptr %plan, i32 {_offset(_PLAN, "variables")}
  br label %ask
ask:
  %left = phi i64 [%all, %begin], [%still_left, %spell]
  %out = phi ptr [%first_out, %begin], [%next_out, %spell]
  %none = icmp eq i64 %left, 0
  br i1 %none, label %return, label %spell
spell:
  %byte = call i64 @llvm.cttz.i64(i64 %left, i1 true)
  %variable = getelementptr [{_VARIABLE.itemsize} x i8], ptr %variables, i64 %byte
  {_of_variable("word")}
  %value.at = getelementptr i8, ptr %line, i64 %word
  {_SPELLING[kind]}
  %still_left = and i64 %left, %others
  %next_out = call ptr @deliver(ptr %file, ptr %variable, ptr %text, ptr %end)
  br label %ask
return:
  ret ptr %out
}}"""


def _compare_line() -> str:
    """Set `%changed`, and keep the line as the last. A wider step would need a stack in
    WebAssembly, where our code has none."""
    lines, step, vector = [], 16, "<16 x i8>"
    for at in range(0, _LINE, step):
        so_far = f"%changed{at - step}" if at else "0"
        lines.append(f"""{load(f"now{at}", "line", at, vector)}
  {load(f"last{at}", "plan", _offset(_PLAN, "last") + at, vector)}
  store {vector} %now{at}, ptr %last{at}.at, align 1
  %differ{at} = icmp ne {vector} %now{at}, %last{at}
  %mask{at} = bitcast <{step} x i1> %differ{at} to i{step}
  %wide{at} = zext i{step} %mask{at} to i64
  %moved{at} = shl i64 %wide{at}, {at}
  %changed{at if at + step < _LINE else ""} = or i64 {so_far}, %moved{at}""")
    return "\n  ".join(lines)


def module_text(functions: str) -> str:
    """`entry(plans, lines, time, pulses, spellings, file, out)` returns the bytes put at `out`."""
    wanted = _offset(_PLAN, "wanted")
    context = "ptr %file, ptr %plan, ptr %line, i64 %changed, ptr %spellings"
    return f"""{functions}
{"".join(map(_delivering, VariableKind))}
define internal void @copy(ptr %first_from, ptr %first_to, ptr %end) alwaysinline {{
begin:
  br label %piece
piece:
  %from = phi ptr [%first_from, %begin], [%next_from, %piece]
  %to = phi ptr [%first_to, %begin], [%next_to, %piece]
  %bytes = load <16 x i8>, ptr %from, align 1
  store <16 x i8> %bytes, ptr %to, align 1
  %next_from = getelementptr i8, ptr %from, i32 16
  %next_to = getelementptr i8, ptr %to, i32 16
  %more = icmp ult ptr %next_to, %end
  br i1 %more, label %piece, label %return
return:
  ret void
}}
define i64 @entry(ptr noalias %plans, i64 %lines, i64 %first_time, i64 %pulses,
    ptr noalias %spellings, ptr %file, ptr %first_out) nounwind "no-builtins" {{
begin:
  %plans_end = getelementptr [{_PLAN.itemsize} x i8], ptr %plans, i64 %lines
  br label %pulse
pulse:
  %row = phi i64 [0, %begin], [%next_row, %pulse_done]
  %pulse_out = phi ptr [%first_out, %begin], [%line_end, %pulse_done]
  br label %compare
compare:
  %plan = phi ptr [%plans, %pulse], [%next_plan, %line_done]
  %line_out = phi ptr [%pulse_out, %pulse], [%line_end, %line_done]
  %stamped = phi i1 [false, %pulse], [%now_stamped, %line_done]
  {load("address", "plan", _offset(_PLAN, "address"))}
  {load("stride", "plan", _offset(_PLAN, "stride"))}
  %along = mul i64 %row, %stride
  %line.address = add i64 %address, %along
  %line = inttoptr i64 %line.address to ptr
  {_compare_line()}
  {load("bits", "plan", wanted + 8 * VariableKind.BIT)}
  {load("vectors", "plan", wanted + 8 * VariableKind.VECTOR)}
  {load("spelt", "plan", wanted + 8 * VariableKind.SPELT)}
  %sampled = or i64 %bits, %vectors
  %wanted = or i64 %sampled, %spelt
  %news = and i64 %changed, %wanted
  %quiet = icmp eq i64 %news, 0
  br i1 %quiet, label %line_done, label %stamp_once
stamp_once:
  br i1 %stamped, label %deliver, label %stamp
stamp:
  %time = add i64 %first_time, %row
  %after_stamp = call ptr @stamp(ptr %file, i64 %time, ptr %line_out)
  br label %deliver
deliver:
  %out = phi ptr [%line_out, %stamp_once], [%after_stamp, %stamp]
  %after_vectors = call ptr @VECTOR({context}, ptr %out)
  %after_bits = call ptr @BIT({context}, ptr %after_vectors)
  %after_all = call ptr @SPELT({context}, ptr %after_bits)
  br label %line_done
line_done:
  %line_end = phi ptr [%line_out, %compare], [%after_all, %deliver]
  %now_stamped = phi i1 [%stamped, %compare], [true, %deliver]
  %next_plan = getelementptr i8, ptr %plan, i32 {_PLAN.itemsize}
  %last_line = icmp eq ptr %next_plan, %plans_end
  br i1 %last_line, label %pulse_done, label %compare
pulse_done:
  %next_row = add i64 %row, 1
  %finished = icmp eq i64 %next_row, %pulses
  br i1 %finished, label %return, label %pulse
return:
  %end.address = ptrtoint ptr %line_end to i64
  %out.address = ptrtoint ptr %first_out to i64
  %filled = sub i64 %end.address, %out.address
  ret i64 %filled
}}"""
