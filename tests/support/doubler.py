"""A small program for the debugger's and the panel's tests."""

from seac.tools.asm import Source, assemble
from seac.tools.debug import open_debugger
from seac.tools.programs import Program

SOURCE = """\
again:  in      wire, 1, number         ; [bold]text[/] \x1b[2J
double: mull    number, #2, twice
        out     wire, 1, twice
count:  add     turns, #1, turns
        cmp     turns, #3, again
last:   add!    turns, #0, table, last
number: .int    0
twice:  .int    0
turns:  .int    0
table:  .space  3
"""
ASSEMBLY = assemble(Source("doubler.seac", SOURCE))


def open_doubler(engine="rtl", tape=(2, 4, 6), **options):
    debugger = open_debugger(Program(ASSEMBLY.image, ASSEMBLY), engine, **options)
    debugger.feed(tape)
    return debugger
