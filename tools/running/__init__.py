"""Running a program to its end, and saying how it ended. `seac run` and the site share this."""

from seac.tools.running.ending import describe_stop, describe_unread_tape
from seac.tools.running.overflow import FirstOverflow, Overflow
from seac.tools.running.run import describing_run, run_program, run_record

__all__ = [
    "FirstOverflow",
    "Overflow",
    "describe_stop",
    "describe_unread_tape",
    "describing_run",
    "run_program",
    "run_record",
]
