"""Where a program's 1954 time goes, and a log of its orders. See docs/placement.md."""

from seac.tools.asm.profile import Profile, Row, Time
from seac.tools.asm.profiler import Profiler
from seac.tools.profiling.runs import ProfileSoFar, profile_game, profile_program
from seac.tools.profiling.trace import OrderTrace

__all__ = [
    "OrderTrace",
    "Profile",
    "ProfileSoFar",
    "Profiler",
    "Row",
    "Time",
    "profile_game",
    "profile_program",
]
