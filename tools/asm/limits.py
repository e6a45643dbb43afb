"""How large a program's source may be. docs/assembler.md lists these."""

from seac.tools.formats import SIZE_LIMITS

MAX_SOURCE_CHARACTERS = SIZE_LIMITS[".seac"]  # all the files together
MAX_CODE_CHARACTERS = 1 << 18  # the same, without comments and spaces
MAX_NESTING = 40  # blocks, macro calls and includes
MAX_EXPRESSION_DEPTH = 150  # counted through the constants that an expression names
MAX_NUMBER_BITS = 2048
MAX_ADDRESS_TERMS = 32  # labels summed in one value
MAX_STEPS = 200_000  # statements expanded and operations worked out
MAX_MISTAKES = 100
MAX_REPEATED_MISTAKES = 1100  # more than one for every word
