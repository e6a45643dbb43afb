"""Joins blocks into an LLVM module, whose function `entry` returns the clocks not run.

A specialised block runs only where its pinned bits really have those values, and the general
block covers everything else. So a wrong hint costs speed and never correctness. Each block ends by
testing the few bits that it has left open, and jumps straight to the next. There are no tables, so
the code also runs in a browser, in memory that it does not own.
"""

from seac.sim.netlist.circuit import GENERAL_CLOCKS_SLOT, Circuit, Pins, Specialization
from seac.sim.netlist.emit import Emitter
from seac.sim.netlist.graph import Bit, Graph
from seac.sim.netlist.target import deep_recursion
from seac.sim.netlist.unroll import Block, Unroller
from seac.sim.netlist.widen import widen

CONVENTION = "preserve_nonecc"  # no registers to save, so a jump between blocks is only a jump
_NO_HINTS = Specialization(1, {}, [])

_Choice = tuple[str, Pins]  # a block, and the values that lead to it


@deep_recursion()
def running_module(circuit: Circuit, hinted: bool) -> str:
    """`entry(state, clocks)` runs that many clocks, or until the circuit's `pause` is high."""
    hints = (hinted and circuit.hints) or _NO_HINTS
    cases = [(f"case{number}", hints.anchor | case) for number, case in enumerate(hints.cases)]
    steering = tuple(dict.fromkeys(bit for _, pins in cases for bit in pins))
    unroller = Unroller(circuit)

    def function(name: str, pins: Pins, clocks: int) -> str:
        exits = [(bit,) for bit in (circuit.pause if clocks else 0, *steering)]
        block = unroller.unroll(pins, clocks, after=exits)
        return _Function(circuit, widen(block), hints.period).text(name, steering, cases)

    return "\n".join(
        [
            function("choose", {}, 0),
            function("general", {}, 1),
            *(function(name, pins, hints.period) for name, pins in cases),
            "define i64 @entry(ptr %state, i64 %clocks) nounwind {",
            f"  %left = call {CONVENTION} i64 @choose(ptr %state, i64 %clocks)",
            "  ret i64 %left\n}",
        ]
    )


class _Function:
    """A block, and the jump to the next one."""

    def __init__(self, circuit: Circuit, block: Block, period: int) -> None:
        self._block, self._period = block, period
        self._emitter = Emitter(circuit, block)
        self._values = dict(zip(block.results, self._emitter.body(), strict=True))
        self._tests: dict[str, str] = {}  # the text of each test, and its label
        self._jumps = {"general": None}

    def text(self, name: str, steering: tuple[Bit, ...], cases: list[_Choice]) -> str:
        block, emitter = self._block, self._emitter
        pause, *ends = block.results
        if name == "general":
            emitter.count(GENERAL_CLOCKS_SLOT)
            first = self._jump("choose") if cases else self._jump("general")
        else:
            at_end = dict(zip(steering, ends, strict=True))
            possible = [(to, self._conditions(pins, at_end)) for to, pins in cases]
            first = self._decide([(to, pins) for to, pins in possible if pins is not None])
        body = "\n".join(emitter.lines)
        tests = "\n".join(f"{label}:\n  {test}" for test, label in self._tests.items())
        jumps = "\n".join(
            f"to_{to}:\n  %from_{to} = musttail call {CONVENTION} i64 @{to}"
            f"(ptr %state, i64 %remaining)\n  ret i64 %from_{to}"
            for to in self._jumps
        )
        return f"""
define internal {CONVENTION} i64 @{name}(ptr noalias %state, i64 %left) nounwind noinline {{
{body}
  %remaining = sub i64 %left, {block.clocks}
  br i1 {self._values[pause]}, label %return, label %go_on
go_on:
  %room = icmp uge i64 %remaining, {self._period}
  br i1 %room, label %{first}, label %last_clocks
last_clocks:
  %finished = icmp eq i64 %remaining, 0
  br i1 %finished, label %return, label %to_general
{tests}
{jumps}
return:
  ret i64 %remaining
}}"""

    def _conditions(self, pins: Pins, at_end: dict[Bit, tuple[Bit, ...]]) -> Pins | None:
        """What the block's open bits must be for a case to follow it. None if it never can."""
        conditions: Pins = {0: 0, 1: 1}
        for pinned, value in pins.items():
            bit, inverted = _uninverted(self._block.graph, at_end[pinned][0])
            if conditions.setdefault(bit, value ^ inverted) != value ^ inverted:
                return None
        return {bit: value for bit, value in conditions.items() if bit > 1}

    def _decide(self, choices: list[_Choice]) -> str:
        """The label of the tests that find the first choice that fits."""
        if not choices or not choices[0][1]:
            return self._jump(choices[0][0] if choices else "general")
        bit = max(choices[0][1], key=lambda each: sum(each in pins for _, pins in choices))
        if_clear, if_set = (
            self._decide(
                [
                    (to, {each: wanted for each, wanted in pins.items() if each != bit})
                    for to, pins in choices
                    if pins.get(bit, value) == value
                ]
            )
            for value in (0, 1)
        )
        test = f"br i1 {self._emitter.pack((bit,))}, label %{if_set}, label %{if_clear}"
        return self._tests.setdefault(test, f"test{len(self._tests)}")

    def _jump(self, to: str) -> str:
        self._jumps[to] = None
        return f"to_{to}"


def _uninverted(graph: Graph, bit: Bit) -> tuple[Bit, bool]:
    node = graph.node_of(bit)
    return (node.args[0][0], True) if node.op == "not" and node.width == 1 else (bit, False)
