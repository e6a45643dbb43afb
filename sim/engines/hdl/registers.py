"""The registers that the units name, out of a simulator and back in."""

from collections.abc import Mapping, Sequence

from seac.hdl.registers import Role
from seac.hdl.steps import Step
from seac.sim.engines.hdl.simulator import EVERY_ROW, RegisterFacts, Simulator, set_all
from seac.sim.errors import SeacError
from seac.sim.snapshot import Snapshot


class HdlRegisters:
    def __init__(self, registers: Mapping[str, RegisterFacts], simulator: Simulator) -> None:
        self._simulator = simulator
        self._saved, self._lasting, self._wear, derived = (
            {name: facts for name, facts in registers.items() if facts.marks.role == role}
            for role in (Role.SAVED, Role.LASTING, Role.WEAR, Role.DERIVED)
        )
        marks = {name: facts.marks for name, facts in derived.items()}
        self._steady = {name: m.steady for name, m in marks.items() if m.steady is not None}
        self._by_pulse = {name: m.by_pulse for name, m in marks.items() if m.by_pulse}

    def read(self) -> dict[str, int | str]:
        return {name: _decode(self._simulator.get(name), at) for name, at in self._saved.items()}

    def read_wear(self) -> dict[str, Sequence[int]] | None:
        simulator = self._simulator
        return {
            name: simulator.read_rows(name, EVERY_ROW).tolist()
            if at.depth
            else [simulator.get(name)]
            for name, at in self._wear.items()
        } or None

    def write(self, state: Snapshot) -> None:
        """Nothing is changed unless all of it fits."""
        given = self._between_orders(state) if state.registers is None else state.registers
        _check_names(given, self._saved)
        values = {name: _encode(name, value, self._saved[name]) for name, value in given.items()}
        values |= {name: getattr(state, name) for name in self._lasting} | self._steady
        if state.tubes:
            self._write_wear(state.wear)
            values["hold"] = state.tubes.hold_minor_cycles
            values["read_around"] = state.tubes.read_around
            values["regenerate"] = state.tubes.regenerate
        set_all(self._simulator, values)
        self.set_clock(state.cycles)

    def set_clock(self, cycles: int) -> None:
        """Put the timing generator where it is that many pulses after power-up."""
        for name, values in self._by_pulse.items():
            self._simulator.set(name, values[cycles % len(values)])

    def _between_orders(self, state: Snapshot) -> dict[str, int | str]:
        order, words = state.reading or (0, 0)
        step = Step.DEVICE if state.reading else Step.FETCH if state.cycles else Step.START
        cleared = {name: _decode(at.marks.steady or 0, at) for name, at in self._saved.items()}
        return cleared | {"order": order, "words_moved": words, "step": step.name}

    def _write_wear(self, wear: Mapping[str, Sequence[int]] | None) -> None:
        wear = wear or {name: [0] * (at.depth or 1) for name, at in self._wear.items()}
        _check_names(wear, self._wear)
        for name, (_, width, depth) in self._wear.items():
            values = wear[name]
            if len(values) != (depth or 1) or not all(0 <= each < 1 << width for each in values):
                raise SeacError(f"the saved wear of the tubes does not fit: see {name!r}")
        for name, values in wear.items():
            if self._wear[name].depth:
                self._simulator.write_rows(name, EVERY_ROW, values)
            else:
                self._simulator.set(name, values[0])


def _check_names(saved: Mapping[str, object], wanted: Mapping[str, object]) -> None:
    if odd := sorted(set(saved) ^ set(wanted)):
        raise SeacError(f"the saved registers are not this machine's: see {odd[0]!r}")


def _decode(value: int, facts: RegisterFacts) -> int | str:
    return facts.marks.names(value).name if facts.marks.names else value


def _encode(name: str, value: int | str, facts: RegisterFacts) -> int:
    if names := facts.marks.names:
        if isinstance(value, str) and value in names.__members__:
            return int(names[value].value)
    elif isinstance(value, int) and 0 <= value < 1 << facts.width:
        return value
    raise SeacError(f"the register {name} cannot hold the saved value {value!r}")
