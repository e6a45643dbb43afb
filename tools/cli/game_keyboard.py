"""A person's moves: single keys at a terminal, or lines from a pipe."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from seac.sim.errors import SeacError

if TYPE_CHECKING:
    from prompt_toolkit.input import Input

_MOVES = {"0": 0, "t": 0, "tails": 0, "1": 1, "h": 1, "heads": 1, "left": 0, "right": 1}
_LEAVING = ("q", "quit", "c-d")
_WORD = re.compile(r"[01]|[^\s,01]+")
_LONGEST_LINE = 1 << 20


@contextmanager
def persons_moves() -> Iterator[Iterator[int]]:
    """The moves end when the person leaves."""
    if not sys.stdin.isatty():
        yield _piped_moves()
        return
    from prompt_toolkit.input import create_input

    keyboard = create_input()
    # It stays in this mode for the whole game, so that no quick key is lost or echoed.
    with keyboard.raw_mode():
        yield _typed_moves(keyboard)


def _typed_moves(keyboard: "Input") -> Iterator[int]:
    import asyncio

    async def wait_for_keys() -> None:
        pressed = asyncio.Event()
        with keyboard.attach(pressed.set):
            await pressed.wait()

    while not keyboard.closed:
        asyncio.run(wait_for_keys())
        for key in (press.key.lower() for press in keyboard.read_keys()):
            if key == "c-c":
                raise KeyboardInterrupt
            if key in _LEAVING:
                return
            if key in _MOVES:
                yield _MOVES[key]


def _piped_moves() -> Iterator[int]:
    with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as lines:
        for number, line in enumerate(iter(lambda: lines.readline(_LONGEST_LINE), ""), 1):
            for word in _WORD.finditer(line.partition(";")[0].lower()):
                if word[0] in _LEAVING:
                    return
                if word[0] not in _MOVES:
                    raise SeacError(
                        f"<stdin>:{number}:{word.start() + 1}: {word[0][:40]!r} is not a move: "
                        "write 0 or 1 (or t or h), or q to leave, as UTF-8 text"
                    )
                yield _MOVES[word[0]]
