"""SIGTERM and SIGHUP act as Ctrl-C does, so that a command saves its work and leaves no draft."""

import os
import signal

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

_received: list[int] = []


def told_to_end() -> bool:
    """Whether such a signal has come. A command that outlives Ctrl-C must then end all the same."""
    return bool(_received)


def prepare_signals() -> None:
    terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]

    def end(number: int, _frame: object) -> None:
        for descriptor in terminals:
            if not os.isatty(descriptor):  # it has hung up, and writing to it would fail
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        _received.append(number)
        # `timeout` and shells send two, and the second would interrupt the saving.
        if len(_received) == 1:
            signal.raise_signal(signal.SIGINT)

    def interrupt_if_told(_number: int, _frame: object) -> None:
        if told_to_end():
            raise KeyboardInterrupt

    for number in _ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as nohup leaves it
            signal.signal(number, end)
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:  # as a script's & leaves it
        signal.signal(signal.SIGINT, interrupt_if_told)
