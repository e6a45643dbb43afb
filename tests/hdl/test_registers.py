"""Each unit names all its registers."""

import pytest

from seac.hdl.isa import SEAC, Model
from seac.hdl.registers import Role
from seac.sim.engines.hdl.compiled import compiled_harness

MACHINES = [(SEAC, False), (SEAC, True), (Model(2, 4), False)]


def unnamed_flip_flops(circuit, registers):
    """Those of the netlist, the harness's apart, with a bit that none of `registers` holds."""
    names = [name for name in circuit.values if name in registers or name.startswith("harness.")]
    named = {bit for name in names for bit in circuit.values[name]}
    used = {bit for node in circuit.graph.nodes for arg in node.args for bit in arg}
    used |= {
        bit for each in circuit.registers if each.next != each.now for bit in each.now + each.next
    }
    return [each for each in circuit.registers if (set(each.now) & used) - named]


@pytest.mark.parametrize(("model", "fallible"), MACHINES, ids=str)
def test_every_flip_flop_is_saved_or_declared_derived(model, fallible):
    harness = compiled_harness(model, fallible)
    circuit, registers = harness.design.circuit, harness.description.registers
    paths = {bits: name for name, bits in circuit.values.items()}
    assert [paths.get(each.now, each) for each in unnamed_flip_flops(circuit, registers)] == []
    memories = {name for name in circuit.memory_numbers if name.startswith("seac.")}
    held = {f"seac.williams.{name}" for name, facts in registers.items() if facts.depth}
    assert memories == {"seac.mercury.tanks", "seac.williams.tubes", *held}


def test_that_check_misses_no_register_that_is_dropped():
    harness = compiled_harness(SEAC, True)
    circuit, description = harness.design.circuit, harness.description
    for name, facts in description.registers.items():
        if not facts.depth:
            assert unnamed_flip_flops(circuit, description.registers.keys() - {name}), name


def test_the_names_in_released_snapshots_stay():
    registers = compiled_harness().description.registers
    saved = {name for name, facts in registers.items() if facts.marks.role == Role.SAVED}
    assert saved == {
        *("order", "address", "step", "action", "coming_step", "needs_memory", "word_at_hand"),
        *("ends_order", "illegal", "rounds", "words_moved", "device_started", "stop_cause"),
        *("beta", "beta_sign", "alpha_sign", "accumulator", "accumulator_delayed", "multiplier"),
        *("multiplier_delayed", "multiplier_digit", "carry", "less", "differ", "alpha_nonzero"),
        *("negate_accumulator", "negate_beta", "minus", "shift_register", "pickup", "first_slot"),
        *("io_register", "device_elapsed", "device_expired", "word_offered"),
    }
