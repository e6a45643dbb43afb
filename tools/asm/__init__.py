"""The assembler and the disassembler. docs/assembler.md describes the language."""

from seac.tools.asm.advice import LonePlayerError
from seac.tools.asm.assembly import Assembly
from seac.tools.asm.build import assemble, assemble_text, calculate
from seac.tools.asm.disassemble import disassemble, format_order
from seac.tools.asm.mistakes import FIRMWARE, AssemblyError
from seac.tools.asm.object_code import Kind, Memory, SourceLine
from seac.tools.asm.sources import Source, firmware_file
from seac.tools.asm.traffic import Traffic

__all__ = [
    "FIRMWARE",
    "Assembly",
    "AssemblyError",
    "Kind",
    "LonePlayerError",
    "Memory",
    "Source",
    "SourceLine",
    "Traffic",
    "assemble",
    "assemble_text",
    "calculate",
    "disassemble",
    "firmware_file",
    "format_order",
]
