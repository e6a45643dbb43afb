import numpy as np
import pytest
from random_programs import random_program

from seac.hdl.tube_model import TubeModel
from seac.sim.engines import create_machine
from seac.sim.observer import Needs, Observer


class Sampler(Observer):
    def __init__(self, pulses_at_a_time):
        self.pulses_at_a_time, self.taken = pulses_at_a_time, []

    def before_slice(self, machine):
        return Needs(max_cycles=machine.cycles + self.pulses_at_a_time, signals=["next"])

    def after_slice(self, machine, done):
        self.taken.append(done.samples)


@pytest.mark.parametrize(
    ("options", "pulses"),
    [
        ({}, 5000),
        pytest.param({}, 40_000, marks=pytest.mark.slow),
        pytest.param({"tubes": TubeModel()}, 20_000, marks=pytest.mark.slow),
        pytest.param(
            {"model": "words-per-line=2,multiplier-digits=4"}, 20_000, marks=pytest.mark.slow
        ),
    ],
)
def test_quiet_clocks_record_what_general_ones_do(options, pulses):
    """The first clock of every slice is a general one."""
    image, tape = random_program(1)
    runs = []
    for sampler in (Sampler(1), Sampler(pulses)):
        machine = create_machine(image, **options)
        machine.feed(tape)
        with machine.observed_by(sampler):
            machine.run(max_cycles=pulses)
        records = np.concatenate([each.view(np.uint8) for each in sampler.taken])
        runs.append((machine.snapshot(), records.view(machine.sample_record)))
    (state, general), (other_state, mixed) = runs
    assert (len(general), state) == (pulses, other_state)
    assert [name for name in general.dtype.names if (general[name] != mixed[name]).any()] == []
