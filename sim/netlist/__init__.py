"""A compiler from any single-clock Amaranth design to native code. It knows nothing of SEAC.

extract   Amaranth's netlist → a `Circuit` of a dozen primitive operations
unroll    the circuit, some registers held constant → many clocks as one straight `Block`
widen     the block's one-bit gates and carry chains → operations on whole words
emit      the block → LLVM text;  program  joins the blocks, and  recorder  samples signals
target    that text → code, for this processor (native) or for a browser (wasm)
design    builds the code as it is needed;  simulator  runs a copy of the design
"""
