from dataclasses import replace
from itertools import islice
from statistics import fmean

import numpy as np
import parity_model as model
import pytest

from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import Stop
from seac.sim.words import from_float, to_float
from seac.tools.asm import assemble, firmware_file
from seac.tools.parity.programs import run_to_halt, search_program, seeded_image
from seac.tools.parity.random_search import search, search_image, search_many
from seac.tools.parity.settings import PAPER_TASK, Net, Task

SHORT = Task(strings=20, shortest=8, longest=15)
MARKS = {"zero": "0", "one": "1", "next": " "}


def flat(hidden, output):
    return [*np.ravel(hidden), *output]


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("net", Net)
def test_the_search_finds_what_floating_point_finds(net, seed):
    run = search(net, seed, task=SHORT)
    trials, weights, errors = model.search(net.design, seed, SHORT)
    assert (run.trials, run.solved) == (trials, True)
    assert flat(run.weights.hidden, run.weights.output) == pytest.approx(flat(*weights), abs=1e-9)
    assert run.test_correct == sum(error < 0.1 for error in errors)
    assert run.test_error == pytest.approx(fmean(errors), abs=2e-5)


def test_the_papers_task_too():
    run = search(Net.A2_NO_SELF, 1)
    trials, _, errors = model.search(Net.A2_NO_SELF.design, 1, PAPER_TASK)
    assert (run.trials, run.test_correct) == (trials, sum(error < 0.1 for error in errors))
    assert run.test_error == pytest.approx(fmean(errors), abs=2e-6)


@pytest.mark.parametrize("net", Net)
def test_a_search_that_gives_up_reports_its_last_draw(net):
    run = search(net, 5, task=SHORT, max_trials=3)
    *_, weights = islice(model.draws(5, net.design), 3)
    assert (run.trials, run.solved) == (3, False)
    assert flat(run.weights.hidden, run.weights.output) == pytest.approx(flat(*weights), abs=1e-9)
    test = islice(model.strings(5, SHORT), SHORT.strings, 2 * SHORT.strings)
    errors = [model.error(*weights, bits) for bits in test]
    assert run.test_correct == sum(error < 0.1 for error in errors)
    assert run.test_error == pytest.approx(fmean(errors), abs=1e-4)


@pytest.mark.parametrize("task", [Task(strings=10), Task(7, 1, 3)])
def test_the_strings_are_the_models(task):
    program = search_program(Net.A1)
    machine = create_machine(search_image(Net.A1, 3, task=task, max_trials=1), "fast")
    machine.jump(program.address("strings.training"))
    machine.deposit(program.address("testing"), 2)  # so that no wrong answer ends the set
    marks = {program.address(f"strings.{name}"): mark for name, mark in MARKS.items()}
    seen = ""
    while machine.run(breakpoints=marks) == Stop.BREAKPOINT:
        seen += marks[machine.next]
    made = seen.split()
    assert made == list(islice(model.strings(3, task), task.strings))
    assert [bits.count("0") % 2 for bits in made] == [i % 2 for i in range(task.strings)]
    assert all(task.shortest <= len(bits) <= task.longest for bits in made)


def test_the_logistic_is_within_a_millionth():
    program = search_program(Net.A1)
    machine = create_machine(program.image, "fast")
    for x in np.linspace(-15, 15, 601):
        machine.deposit(program.address("net.sum"), from_float(x / 512))
        machine.jump(program.address("net.logistic.entry"))
        machine.run(breakpoints=[program.address("net.logistic.exit")])
        machine.run(max_orders=machine.orders + 1)
        value = to_float(machine.examine(program.address("net.logistic.value")))
        assert value == pytest.approx(model.logistic(x), abs=1e-6)


@pytest.mark.parametrize("net", Net)
def test_the_table_of_states_changes_only_the_time(net):
    task, design = Task(10, 80, 100), net.design
    parameters = {
        "hidden_units": design.hidden_units,
        "hidden_self": int(design.hidden_self),
        "output_self": int(design.output_self),
    }
    printed, orders = [], []
    for states in (0, 3, 28):  # a table of 3 is for ever filling up
        program = assemble(
            firmware_file("parity.seac"), parameters=parameters | {"remembered_states": states}
        )
        machine = create_machine(seeded_image(program, task, 2, {}), "fast")
        printed.append(run_to_halt(machine))
        orders.append(machine.orders)
        assert not machine.overflow
    assert printed[0] == printed[1] == printed[2]
    assert orders[2] < orders[0]


@pytest.mark.parametrize(
    ("net", "most"), [(Net.A1, 1500), (Net.A2, 10_000), (Net.A2_NO_SELF, 5000)]
)
def test_orders_a_trial(net, most):
    """Without the screen they are about 5,500, 16,400 and 7,500, the test set included."""
    runs = list(search_many(net, 4, max_trials=1000))
    assert sum(run.orders for run in runs) / sum(run.trials for run in runs) < most


@pytest.mark.parametrize("task", [Task(1, 3, 3), Task(2, 1, 1), Task(6, 1, 4), Task(12, 2, 3)])
@pytest.mark.parametrize("net", Net)
def test_no_draw_is_rejected_that_fits_a_small_training_set(net, task):
    for seed in range(4):
        assert search(net, seed, task=task).trials == model.search(net.design, seed, task)[0]


def test_another_model_changes_only_the_time():
    run, other = (search(task=SHORT, model=each) for each in (None, "multiplier-digits=4"))
    assert replace(other, cycles=run.cycles) == run
    assert other.cycles < 0.8 * run.cycles


@pytest.mark.parametrize("net", Net)
def test_rtl_and_fast_agree(net):
    settings = {"task": Task(4, 5, 9), "max_trials": 10}
    assert search(net, 4, engine="rtl", **settings) == search(net, 4, engine="fast", **settings)


def test_many_runs_do_not_depend_on_the_workers_and_can_be_repeated_singly():
    runs = list(search_many("A2-no-self", 4, 9, task=SHORT, workers=1))
    assert runs == list(search_many(Net.A2_NO_SELF, 4, 9, task=SHORT, workers=2))
    assert len({run.seed for run in runs}) == 4
    assert search(Net.A2_NO_SELF, runs[2].seed, task=SHORT) == runs[2]


@pytest.mark.parametrize(
    ("net", "low", "high"),
    [
        (Net.A2_NO_SELF, 185, 357),
        pytest.param(Net.A1, 6570, 12830, marks=pytest.mark.slow),
        pytest.param(Net.A2, 2230, 4520, marks=pytest.mark.slow),
    ],
)
def test_a_hundred_runs_agree_with_floating_point_models(net, low, high):
    runs = list(search_many(net, 100))
    assert low < fmean(run.trials for run in runs) < high
    assert sum(run.test_correct == 100 for run in runs) >= 98


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: search("a3"), "no net .a3.: choose from a1, a2"),
        (lambda: search(seed=-1), "seed must be"),
        (lambda: search(max_trials=0), "max_trials must be"),
        (lambda: search_many("a1", 0), "runs must be"),
        (lambda: Task(shortest=0), "length must be"),
        (lambda: Task(shortest=700), "cannot be longer"),
        (lambda: Task(strings=float("nan")), "strings must be"),
    ],
)
def test_bad_settings_are_refused(call, message):
    with pytest.raises(SeacError, match=message):
        call()
