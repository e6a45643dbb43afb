"""Hands a bitstream to the programmer that amaranth-boards names for a board."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from seac.sim.errors import SeacError

if TYPE_CHECKING:
    from seac.hdl.boards.catalogue import Board

# In Debian and in Homebrew.
_PACKAGES = {
    "iceprog": ("fpga-icestorm", "icestorm"),
    "openFPGALoader": ("openfpgaloader", "openfpgaloader"),
}


def check_programmer(board: "Board") -> None:
    """Refuse, before any work is done, to build what could not be put on the board."""
    if not (name := board.programmer):
        return
    variable = name.upper()
    if shutil.which(program := os.environ.get(variable, name)):
        return
    advice = "Install it"
    if name in _PACKAGES:
        debian, homebrew = _PACKAGES[name]
        advice += (
            f" with 'sudo apt install {debian}' or 'brew install {homebrew}', or on Windows from "
            "YosysHQ's OSS CAD Suite"
        )
    raise SeacError(
        f"cannot find the board's programmer, {program}. {advice}. "
        f"If it is not on the PATH, set {variable} to its full name"
    )


def program_board(board: "Board", bitstream: Path) -> None:
    from amaranth.build.run import LocalBuildProducts

    try:
        check_programmer(board)
        with _stdout_to_stderr():
            board.platform().toolchain_program(LocalBuildProducts(bitstream.parent), bitstream.stem)
    except SeacError as error:
        cause = str(error)
    except OSError as error:
        cause = f"cannot run the board's programmer, {error.filename}: {error.strerror}"
    except subprocess.CalledProcessError as error:
        cause = f"{error.cmd[0]} could not program the board: is it plugged in?"
    except NotImplementedError:
        cause = "amaranth-boards knows no programmer for this board"
    else:
        return
    raise SeacError(f"{cause}\nThe bitstream is {bitstream}")


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """A programmer's chatter must not get among our JSON."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)
