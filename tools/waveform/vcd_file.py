"""The Value Change Dump of IEEE 1364, plain or compressed with gzip."""

import sys
import zlib
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO

import numpy as np

from seac.tools.waveform.changes import SLACK, Changes, Tag, VariableKind, load
from seac.tools.waveform.changes import load_code as load_changes
from seac.tools.waveform.wave_file import Ration, Variable, WaveFile, in_scopes

_STAMP_BYTES = 24  # at most
_BUFFER_BYTES = 1 << 25  # enough for the worst; the usual takes a tenth
_CODE_CHARACTERS = bytes(range(ord("!"), ord("~") + 1)).replace(b"#", b"").replace(b"$", b"")
_GZIP_LEVEL, _GZIP_WRAPPER = 2, 16 + zlib.MAX_WBITS
_HAS_THREADS = sys.platform != "emscripten"

# A variable's tag is what follows its value, as up to eight bytes, and how many there are.
# A time is spelt from its last digit, in room that is not in use yet, and then moved into place.
FUNCTIONS = f"""
define internal ptr @deliver(ptr %file, ptr %tag, ptr %text, ptr %end) alwaysinline {{
  {load("code", "tag", 0)}
  {load("length", "tag", 8)}
  store i64 %code, ptr %end, align 1
  %next = getelementptr i8, ptr %end, i64 %length
  ret ptr %next
}}
define internal ptr @stamp(ptr %file, i64 %time, ptr %out) alwaysinline {{
begin:
  %newline = getelementptr i8, ptr %out, i32 {2 * _STAMP_BYTES}
  store i8 10, ptr %newline
  br label %next_digit
next_digit:
  %number = phi i64 [%time, %begin], [%tens, %next_digit]
  %length = phi i32 [1, %begin], [%longer, %next_digit]
  %tens = udiv i64 %number, 10
  %units = urem i64 %number, 10
  %small = trunc i64 %units to i8
  %digit = or i8 %small, {ord("0")}
  %back = sub i32 0, %length
  %first = getelementptr i8, ptr %newline, i32 %back
  store i8 %digit, ptr %first
  %longer = add i32 %length, 1
  %more = icmp ne i64 %tens, 0
  br i1 %more, label %next_digit, label %move
move:
  %digits = load <{_STAMP_BYTES} x i8>, ptr %first, align 1
  store i8 {ord("#")}, ptr %out
  %text = getelementptr i8, ptr %out, i32 1
  store <{_STAMP_BYTES} x i8> %digits, ptr %text, align 1
  %next = getelementptr i8, ptr %text, i32 %longer
  ret ptr %next
}}"""


def load_code() -> None:
    """Compile what a VCD file needs, for a target that keeps what is loaded through it."""
    load_changes(FUNCTIONS)


class VcdFile(WaveFile):
    """While one buffer of text is filled, a second thread compresses and writes the other."""

    functions, pads_vectors = FUNCTIONS, False

    def __init__(self, file: BinaryIO, max_bytes: int, *, compressed: bool = False) -> None:
        super().__init__(max_bytes)
        self._file = file
        self._gzip = zlib.compressobj(_GZIP_LEVEL, wbits=_GZIP_WRAPPER) if compressed else None
        self._ration = Ration(max_bytes, self._end_block) if compressed else None
        self._text_bytes = self._file_bytes = 0
        self._begun = False
        self._longest_pulse = _STAMP_BYTES  # bytes
        self._buffers = [np.empty(0, np.uint8)] * 2
        self._writer = ThreadPoolExecutor(1) if _HAS_THREADS else None
        self._writing: Future[None] | None = None

    def declare(self, variables: Sequence[Variable], names: Sequence[str]) -> list[Tag]:
        tags, declared = [], dict[str, str]()
        for number, variable in enumerate(variables):
            code = _code(number)
            kind = "string 1" if variable.width is None else f"wire {variable.width}"
            declared |= dict.fromkeys(variable.names, f"{kind} {code}")
            tail = f"{' ' * (variable.kind != VariableKind.BIT)}{code}\n".encode()
            tags.append((int.from_bytes(tail, "little"), len(tail)))
            self._longest_pulse += 1 + variable.longest + len(tail)
        lines = ["$timescale 1 us $end", "$version seac $end"]
        for left, entered, name in in_scopes(names):
            lines += ["$upscope $end"] * left + [f"$scope module {each} $end" for each in entered]
            if name:
                lines.append(f"$var {declared[name]} {name.rpartition('.')[2]} $end")
        self._put("\n".join([*lines, "$enddefinitions $end\n"]).encode())
        return tags

    def spell(self, value: str, width: int | None) -> bytes:
        return f"{'s' if width is None else 'b'}{value}".encode()

    def write(self, changes: Changes) -> None:
        while changes.left and not self.full:
            pulses = min(changes.left, _BUFFER_BYTES // self._longest_pulse) if self._begun else 1
            if self._ration and not (pulses := self._ration.grant(pulses)):
                self.full = True
                return
            text = self._spell(changes, pulses)
            self.end = changes.time
            if not self._begun:
                stamp, values = bytes(text).split(b"\n", 1)
                text, self._begun = memoryview(b"%s\n$dumpvars\n%s$end\n" % (stamp, values)), True
            self._put(text if self._ration else self._what_fits(text))

    def finish(self, end: int) -> None:
        self._put(f"#{end}\n".encode())
        self._wait()
        if self._gzip:
            self._file.write(self._gzip.flush())

    def close(self) -> None:
        if self._writer:
            self._writer.shutdown()

    def _spell(self, changes: Changes, pulses: int) -> memoryview:
        self._buffers.reverse()
        if len(self._buffers[0]) < (most := pulses * self._longest_pulse + SLACK):
            self._buffers[0] = np.empty(most, np.uint8)
        return self._buffers[0].data[: changes.spell(pulses, 0, self._buffers[0])]

    def _what_fits(self, text: memoryview) -> memoryview:
        """Whole pulses, with room left for the last time."""
        room = max(self.max_bytes - self._text_bytes - _STAMP_BYTES, 0)
        if len(text) <= room:
            return text
        whole = bytes(text)
        cut = whole.rfind(b"\n#", 0, room + 1) + 1
        self.full, self.end = True, int(whole[cut + 1 : whole.index(b"\n", cut)])
        return text[:cut]

    def _end_block(self) -> int:
        assert self._gzip
        self._wait()
        self._file_bytes += self._file.write(self._gzip.flush(zlib.Z_SYNC_FLUSH))
        return self._file_bytes

    def _put(self, text: bytes | memoryview) -> None:
        self._wait()
        self._text_bytes += len(text)
        if self._writer:
            self._writing = self._writer.submit(self._store, text)
        else:
            self._store(text)

    def _store(self, text: bytes | memoryview) -> None:
        self._file_bytes += self._file.write(self._gzip.compress(text) if self._gzip else text)

    def _wait(self) -> None:
        """A failure is raised every time, since the file has a gap and must not be kept."""
        if self._writing:
            self._writing.result()


def _code(number: int) -> str:
    """A variable's name in the body of the file."""
    more, last = divmod(number, len(_CODE_CHARACTERS))
    return (_code(more - 1) if more else "") + chr(_CODE_CHARACTERS[last])
