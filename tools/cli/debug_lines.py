"""The debugger a line at a time: from a script, from a pipe or at a prompt."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module

from seac.sim.errors import SeacError
from seac.tools.cli.common import print_json
from seac.tools.cli.signals import told_to_end
from seac.tools.debug import Debugger, Interrupted, Reply, execute
from seac.tools.debug.commands import MAX_LINE

PROMPT = "seac> "


def run_script(debugger: Debugger, name: str, lines: Iterable[str], as_json: bool) -> bool:
    """The first mistake ends it. Returns whether it said quit."""
    for number, line in enumerate(lines, 1):
        try:
            reply = execute(debugger, line)
        except SeacError as error:
            raise SeacError(f"{name}:{number}:1: {error}") from None
        except Interrupted as cancelled:
            _show(cancelled.reply, as_json)
            raise
        if reply.quit:
            return True
        _show(reply, as_json)
    return False


def piped_lines() -> Iterator[str]:
    """Each as it comes, so that a program at the other end can wait for the answer."""
    with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as pipe:
        yield from iter(lambda: pipe.readline(MAX_LINE + 1), "")


def run_prompt(debugger: Debugger, as_json: bool) -> None:
    """Here a mistake ends only its command, and so does Ctrl-C."""
    with suppress(ImportError):  # Windows has none, and its console edits lines by itself
        import_module("readline")
    _show(execute(debugger, "where"), as_json)
    with suppress(EOFError):
        while True:
            line = input("" if as_json else PROMPT)
            try:
                reply = execute(debugger, line)
            except SeacError as error:
                print(error, file=sys.stderr)
                continue
            except Interrupted as cancelled:
                if told_to_end():
                    raise
                print(file=sys.stderr)
                reply = cancelled.reply
            if reply.quit:
                return
            _show(reply, as_json)


def _show(reply: Reply, as_json: bool) -> None:
    if as_json and reply.data:
        print_json(reply.data)
    elif reply.lines:
        print(reply, flush=True)
