"""The assembler's options, for every command that takes source."""

import sys
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

import typer

from seac.sim.errors import SeacError

if TYPE_CHECKING:
    from seac.tools.asm import Assembly

_MOST_REMARKS = 5

SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set a .param.")
]
OptimizeOption = Annotated[
    bool, typer.Option(help="Place the words so that they wait least, or keep source order.")
]


def parameters_from(settings: Sequence[str] | None) -> dict[str, int | Fraction]:
    return dict(map(_setting, settings or []))


def print_remarks(assembly: "Assembly | None") -> None:
    """Warn, on standard error, of what is legal in the source but seldom meant."""
    remarks = assembly.remarks if assembly else ()
    for remark in remarks[:_MOST_REMARKS]:
        print(remark, file=sys.stderr)
    if len(remarks) > _MOST_REMARKS:
        print(f"... and {len(remarks) - _MOST_REMARKS} more like these", file=sys.stderr)


def _setting(text: str) -> tuple[str, int | Fraction]:
    from seac.tools.asm import calculate

    name, equals, value = text.partition("=")
    if not equals:
        raise SeacError(f"--set takes NAME=VALUE, not {text!r}")
    return name.strip(), calculate(value, name=f"--set {name}")
