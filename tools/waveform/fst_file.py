"""GTKWave's compressed format, written by its own library, which our compiled code calls."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np

from seac.sim.errors import SeacError, require_extra
from seac.tools.waveform.changes import SLACK, Changes, Tag, load
from seac.tools.waveform.wave_file import Ration, Variable, WaveFile, in_scopes

_MICROSECONDS = -6

# The file is the library's context and its function for a time. A variable's tag is its handle and
# the library's function for its values. That for a vector has no use for the length.
FUNCTIONS = f"""
define internal ptr @deliver(ptr %file, ptr %tag, ptr %text, ptr %end) alwaysinline {{
  {load("context", "file", 0, "ptr")}
  {load("handle", "tag", 0, "i32")}
  {load("emit", "tag", 8, "ptr")}
  {load("room", "file", 16, "ptr")}
  %text.address = ptrtoint ptr %text to i32
  %end.address = ptrtoint ptr %end to i32
  %length = sub i32 %end.address, %text.address
  call void %emit(ptr %context, i32 %handle, ptr %text, i32 %length)
  ret ptr %room
}}
define internal ptr @stamp(ptr %file, i64 %time, ptr %out) alwaysinline {{
  {load("context", "file", 0, "ptr")}
  {load("emit", "file", 8, "ptr")}
  call void %emit(ptr %context, i64 %time)
  ret ptr %out
}}"""


def check_fst_available(path: Path) -> None:
    if sys.platform != "linux":
        raise SeacError(f"{path}: FST is written on Linux only; end the name in .vcd.gz or .vcd")
    require_extra("fst", "pylibfst")


class FstFile(WaveFile):
    """The library needs a file in which it can seek, and others beside it. So it works in a folder
    of its own, and the finished file is copied out."""

    functions, pads_vectors = FUNCTIONS, True

    def __init__(self, file: BinaryIO, max_bytes: int) -> None:
        from pylibfst import ffi, lib

        super().__init__(max_bytes)
        self._ffi, self._lib, self._file = ffi, lib, file
        self._ration = Ration(max_bytes, self._end_block)
        self._room = np.empty(0, np.uint8)  # for one value
        self._folder = TemporaryDirectory(prefix="seac-")
        self._draft = Path(self._folder.name) / "draft.fst"
        self._context = lib.fstWriterCreate(bytes(self._draft), 1)
        if not self._context:
            self._folder.cleanup()
            raise SeacError(f"cannot write the draft of an FST file in {self._draft.parent.parent}")
        lib.fstWriterSetPackType(self._context, lib.FST_WR_PT_ZLIB)
        lib.fstWriterSetTimescale(self._context, _MICROSECONDS)
        lib.fstWriterSetVersion(self._context, b"seac")
        lib.fstWriterSetDate(self._context, b"")

    def declare(self, variables: Sequence[Variable], names: Sequence[str]) -> list[Tag]:
        lib, context = self._lib, self._context
        numbers = {name: number for number, each in enumerate(variables) for name in each.names}
        handles = [0] * len(variables)
        for left, entered, name in in_scopes(names):
            for _ in range(left):
                lib.fstWriterSetUpscope(context)
            for scope in entered:
                lib.fstWriterSetScope(
                    context, lib.FST_ST_VCD_MODULE, scope.encode(), self._ffi.NULL
                )
            if name:
                number = numbers[name]
                handles[number] = self._create(variables[number], name, handles[number])
        self._room = np.empty(max(each.longest for each in variables) + SLACK, np.uint8)
        vector = self._function("fstWriterEmitValueChange")
        string = self._function("fstWriterEmitVariableLengthValueChange")
        return [
            (handle, string if variable.width is None else vector)
            for handle, variable in zip(handles, variables, strict=True)
        ]

    def spell(self, value: str, width: int | None) -> bytes:
        return value.rjust(width or 0, "x" if value == "x" else "0").encode()

    def write(self, changes: Changes) -> None:
        addresses = [self._address(self._context), self._function("fstWriterEmitTimeChange")]
        file = np.array([*addresses, self._room.ctypes.data], np.uint64)
        while changes.left and not self.full:
            if pulses := self._ration.grant(changes.left):
                changes.spell(pulses, file.ctypes.data, self._room)
                self.end = changes.time
            self.full = not pulses

    def finish(self, end: int) -> None:
        self._lib.fstWriterEmitTimeChange(self._context, end)
        if self._lib.fstWriterGetFseekFailed(self._context):
            raise SeacError(f"cannot write the draft of an FST file in {self._draft.parent.parent}")
        self._close_draft()
        with self._draft.open("rb") as draft:
            shutil.copyfileobj(draft, self._file)

    def close(self) -> None:
        self._close_draft()
        self._folder.cleanup()

    def _close_draft(self) -> None:
        if self._context:
            self._lib.fstWriterClose(self._context)
            self._context = None

    def _create(self, variable: Variable, name: str, alias_of: int) -> int:
        lib, leaf = self._lib, name.rpartition(".")[2].encode()
        kind = lib.FST_VT_GEN_STRING if variable.width is None else lib.FST_VT_VCD_WIRE
        arguments = kind, lib.FST_VD_IMPLICIT, variable.width or 0, leaf, alias_of
        return int(lib.fstWriterCreateVar(self._context, *arguments))

    def _end_block(self) -> int:
        self._lib.fstWriterFlushContext(self._context)
        self._lib.fstWriterEmitTimeChange(self._context, self.end - 1)  # the flush waits for one
        return self._draft.stat().st_size

    def _function(self, name: str) -> int:
        return self._address(self._ffi.addressof(self._lib, name))

    def _address(self, pointer: Any) -> int:
        return int(self._ffi.cast("uintptr_t", pointer))
