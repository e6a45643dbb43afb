"""The one way to report progress, and the one way to cancel.

Long work calls `tick` many times a second, as `Machine.run` does, and may say how far it is with
`describing`. Whoever wants to know is `listening`, and asks for `current_progress`. To cancel, a
listener raises `KeyboardInterrupt`, so that cancelling and Ctrl-C are the same thing. All of this
is kept for each thread apart.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    note: str = ""
    done: float = 0
    total: float | None = None  # None if the end is not known


class _Audience(threading.local):
    def __init__(self) -> None:
        self.listeners: list[Callable[[], object]] = []
        self.describers: list[Callable[[], Progress]] = []
        self.news: list[str] = []


_audience = _Audience()


def tick() -> None:
    """Call every listener. The work must be in a state to be cancelled."""
    for listener in _audience.listeners[::-1]:
        listener()


def listening(listener: Callable[[], object] | None) -> AbstractContextManager[None]:
    """Meanwhile `listener` is called at every tick."""
    return _member(_audience.listeners, listener)


def describing(describe: Callable[[], Progress]) -> AbstractContextManager[None]:
    """Meanwhile `describe` says how far the work is, unless it is part of larger work that does."""
    return _member(_audience.describers, describe)


@contextmanager
def compiling() -> Iterator[None]:
    """Say why there is a wait during which nothing ticks."""
    with _member(_audience.news, "compiling the engine, on first use only"):
        tick()
        yield


def current_progress() -> Progress:
    progress = _audience.describers[0]() if _audience.describers else Progress()
    return progress._replace(note=_audience.news[-1]) if _audience.news else progress


@contextmanager
def _member(members: list[T], member: T | None) -> Iterator[None]:
    if member is None:
        yield
        return
    members.append(member)
    try:
        yield
    finally:
        members.remove(member)
