import pytest

from seac.sim.engines import Engine, create_machine
from seac.sim.words import from_int
from seac.tools.asm import assemble_text
from seac.tools.running import FirstOverflow

SUM = assemble_text("""
again:  in    wire, 1, x
sum:    add   total, x, total
        cmp   x, x, again, again
x:      .int  0
total:  .int  2 ** 44 - 1
""")


def watched(engine, tape, **limits):
    machine, observer = create_machine(SUM.image, engine), FirstOverflow(engine)
    machine.feed(map(from_int, tape))
    with machine.observed_by(observer):
        machine.run(**limits)
    return machine, observer.find()


@pytest.mark.parametrize("engine", [Engine.FAST, Engine.RTL])
@pytest.mark.parametrize("zeros", [0, 1, 6, 5000])
@pytest.mark.parametrize("after", [0, 3])
def test_it_finds_the_first_of_several(engine, zeros, after):
    _, found = watched(engine, [0] * zeros + [1] + [2**44 - 1] * after)
    assert found == (3 * zeros + 2, SUM.address("sum"))


def test_a_run_may_end_on_any_pulse():
    end = watched(Engine.FAST, [1], max_orders=2)[0].cycles
    for cycles in range(end - 60, end + 60, 7):
        machine, found = watched(Engine.RTL, [1], max_cycles=cycles)
        assert found == ((2, SUM.address("sum")) if machine.overflow else None)


def test_a_lamp_that_was_lit_before_has_no_first_order():
    machine, observer = watched(Engine.FAST, [1, 1], max_orders=2)[0], FirstOverflow()
    with machine.observed_by(observer):
        machine.run()
    assert observer.find() is None
