"""Standard streams that may be absent, or lose their reader, without a file being lost."""

import errno
import io
import os
import sys
from typing import Any, TextIO

from seac.tools.common.files import outputs_promised

_READER_GONE = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it


class _Outlet(io.FileIO):
    """A stream that drops what it cannot write."""

    fault: OSError | None = None

    def write(self, data: Any) -> int:
        if self.fault is None:
            try:
                return super().write(data)
            except OSError as error:
                self.fault = BrokenPipeError() if error.errno in _READER_GONE else error
                self._on_fault(self.fault)
        return memoryview(data).nbytes

    def _on_fault(self, fault: OSError) -> None:
        pass


class _MainOutlet(_Outlet):
    def _on_fault(self, fault: OSError) -> None:
        """The command ends here, unless it has files to write as well."""
        if not outputs_promised():
            raise fault


def prepare_streams() -> None:
    """Make pipes and files UTF-8 on every system, and let no character be an error."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # this also keeps a later file off the free descriptor
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, closefd=False))
    sys.stdout, sys.stderr = _prepared(sys.stdout, _MainOutlet), _prepared(sys.stderr, _Outlet)


def _prepared(stream: TextIO, outlet: type[_Outlet]) -> TextIO:
    if stream.isatty():
        stream.reconfigure(errors="replace")  # type: ignore[attr-defined]
        return stream
    buffer = io.BufferedWriter(outlet(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, "utf-8", "replace", line_buffering=outlet is _Outlet)


def output_fault() -> OSError | None:
    """Why standard output is being dropped, if it is."""
    outlet = getattr(sys.stdout.buffer, "raw", None)
    return outlet.fault if isinstance(outlet, _Outlet) else None


def check_output_stream() -> None:
    """Raise any fault, once the files are written. That a reader left early is then no fault."""
    fault = output_fault()
    if fault and not (isinstance(fault, BrokenPipeError) and outputs_promised()):
        raise fault
