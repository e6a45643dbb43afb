"""The named state of sim/state_table.py, out of a simulator and back in."""

from collections.abc import Mapping, Sequence
from typing import Any

from amaranth import Value

from seac.hdl.computer import Computer
from seac.hdl.fallible_tubes import FallibleWilliams
from seac.hdl.steps import Status, Step
from seac.sim.engines.hdl.simulator import EVERY_ROW, Simulator, set_all
from seac.sim.engines.hdl.state_table import named_registers, tube_memories, tube_registers
from seac.sim.errors import SeacError
from seac.sim.snapshot import Snapshot

_ENUMS: dict[str, Any] = {"step": Step, "action": Step, "coming_step": Step, "stop_cause": Status}


class HdlRegisters:
    def __init__(self, computer: Computer, simulator: Simulator) -> None:
        self._table = named_registers(computer)
        self._tubes = computer.williams if isinstance(computer.williams, FallibleWilliams) else None
        self._simulator = simulator

    def read(self) -> dict[str, int | str]:
        values: dict[str, int | str] = {}
        for name, signal in self._table.items():
            value = self._simulator.get(signal)
            values[name] = _ENUMS[name](value).name if name in _ENUMS else value
        return values

    def read_wear(self) -> dict[str, Sequence[int]] | None:
        if self._tubes is None:
            return None
        simulator = self._simulator
        wear: dict[str, Sequence[int]] = {
            name: simulator.read_rows(memory, EVERY_ROW).tolist()
            for name, memory in tube_memories(self._tubes).items()
        }
        return wear | {name: [simulator.get(s)] for name, s in tube_registers(self._tubes).items()}

    def write(self, state: Snapshot) -> None:
        """Nothing is changed unless all of it fits."""
        values = self._between_orders(state) if state.registers is None else state.registers
        _check_names(values, self._table)
        settings = [(self._table[n], _encode(n, self._table[n], v)) for n, v in values.items()]
        if self._tubes and state.tubes:
            self._write_wear(self._tubes, state.wear)
            settings += [
                (self._tubes.hold, state.tubes.hold_minor_cycles),
                (self._tubes.read_around, state.tubes.read_around),
                (self._tubes.regenerate, state.tubes.regenerate),
            ]
        set_all(self._simulator, *settings)

    def _between_orders(self, state: Snapshot) -> dict[str, int | str]:
        order, words = state.reading or (0, 0)
        step = "DEVICE" if state.reading else "FETCH" if state.cycles else "START"
        cleared = {name: _ENUMS[name](0).name if name in _ENUMS else 0 for name in self._table}
        return cleared | {"first_slot": 1, "order": order, "words_moved": words, "step": step}

    def _write_wear(
        self, tubes: FallibleWilliams, wear: Mapping[str, Sequence[int]] | None
    ) -> None:
        registers, memories = tube_registers(tubes), tube_memories(tubes)
        sizes = {name: (1, len(signal)) for name, signal in registers.items()}
        sizes |= {name: (memory.depth, memory.shape) for name, memory in memories.items()}
        wear = wear or {name: [0] * depth for name, (depth, _) in sizes.items()}
        _check_names(wear, sizes)
        for name, (depth, width) in sizes.items():
            if len(wear[name]) != depth or not all(0 <= each < 1 << width for each in wear[name]):
                raise SeacError(f"the saved wear of the tubes does not fit: see {name!r}")
        for name, memory in memories.items():
            self._simulator.write_rows(memory, EVERY_ROW, wear[name])
        set_all(self._simulator, *((signal, wear[name][0]) for name, signal in registers.items()))


def _check_names(saved: Mapping[str, object], wanted: Mapping[str, object]) -> None:
    if odd := sorted(set(saved) ^ set(wanted)):
        raise SeacError(f"the saved registers are not this machine's: see {odd[0]!r}")


def _encode(name: str, signal: Any, value: int | str) -> int:
    if name in _ENUMS:
        if value in _ENUMS[name].__members__:
            return int(_ENUMS[name][value].value)
    elif isinstance(value, int) and 0 <= value < 1 << len(Value.cast(signal)):
        return value
    raise SeacError(f"the register {name} cannot hold the saved value {value!r}")
