"""The harnessed machine, elaborated, with a name for every part that the host reaches."""

from collections.abc import Iterator
from itertools import chain, count
from typing import Any

from amaranth import Value
from amaranth.hdl import Fragment
from amaranth.lib.memory import Memory

from seac.hdl.computer import Computer
from seac.hdl.isa import MINOR_CYCLE
from seac.hdl.naming import named_memories, named_signals
from seac.sim.engines.hdl.harness import Harness
from seac.sim.engines.hdl.simulator import Description, RegisterFacts
from seac.sim.netlist.circuit import SLOT_BITS
from seac.sim.netlist.extract import driven_signals
from seac.sim.netlist.hints import Hints


class Design:
    """In `parts`, a register has the name that its unit gives it, a signal or a memory its dotted
    path after `seac.`, and what belongs to the harness its path after `harness.`."""

    def __init__(self, computer: Computer) -> None:
        self.computer = computer
        self.harness = harness = Harness(computer)
        self.fragment = Fragment.get(harness, None)
        self.registers = computer.registers()
        signals = dict(self._signals())
        self.parts: dict[str, Any] = {
            **named_signals(harness, "harness."),
            **named_memories(harness, "harness."),
            **named_memories(computer, "seac."),
            **{f"seac.{path}": signal for path, signal in signals.items()},
            **{name: register.value for name, register in self.registers.items()},
        }
        self.description = Description(
            {path: len(signal) for path, signal in signals.items()},
            {
                name: RegisterFacts(register._replace(value=None), *_size(register.value))
                for name, register in self.registers.items()
            },
        )

    def hints(self) -> Hints:
        """A minor cycle at a time, with code for each way in which the units can be steered."""
        anchor = [(self.harness.attention, 0)]
        for register in self.registers.values():
            if len(register.by_pulse) == MINOR_CYCLE:
                anchor.append((register.value, register.by_pulse[0]))
            elif register.steady is not None:
                anchor.append((register.value, register.steady))
        return Hints(MINOR_CYCLE, anchor, self.computer.control.steering())

    def _signals(self) -> Iterator[tuple[str, Any]]:
        """The public ones and those local to an `elaborate`; a wide one in slices."""
        found = named_signals(self.computer)
        known = {id(signal) for signal in found.values()}
        for path, signal in driven_signals(self.fragment.find_subfragment("seac")):
            if id(signal) not in known and signal.name and not signal.name.startswith("time__"):
                path = path.replace("._", ".").replace("__", ".")
                numbered = (f"{path}_{number}" for number in count(2))
                found[next(each for each in chain([path], numbered) if each not in found)] = signal
                known.add(id(signal))
        for path, signal in found.items():
            if len(signal) <= SLOT_BITS:
                yield path, signal
                continue
            for low in range(0, len(signal), SLOT_BITS):
                yield f"{path}_from_{low}", signal[low : low + SLOT_BITS]


def _size(value: Any) -> tuple[int, int | None]:
    return (
        (value.shape, value.depth) if isinstance(value, Memory) else (len(Value.cast(value)), None)
    )
