"""The debugger, and the commands that scripts and the front panel give it. See docs/debugger.md."""

from seac.tools.debug.commands import execute
from seac.tools.debug.debugger import Debugger, Stride, open_debugger
from seac.tools.debug.report import Interrupted, Reply

__all__ = ["Debugger", "Interrupted", "Reply", "Stride", "execute", "open_debugger"]
