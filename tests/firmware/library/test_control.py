import pytest
from library_rig import MOST, pairs, run
from loops import run_image

from seac.sim.words import to_int
from seac.tools.asm import assemble_text


def printed(source, **options):
    stop, machine = run_image(assemble_text(f'.include "library.seac"\n{source}', **options).image)
    assert stop == "halt"
    return [to_int(word) for _, word in machine.output]


def test_a_program_pays_nothing_for_what_it_does_not_use():
    plain = "add! x, x, x\nx: .int 1"
    assert assemble_text(f'.include "library.seac"\n{plain}').image == assemble_text(plain).image


def test_each_file_of_the_library_can_be_included_alone_and_again():
    uses = {
        "control": "",
        "whole": "divide x, #3, x, x",
        "tables": "load x, x, x",
        "text": 'type "a"',
        "decimal": "print_int x",
        "functions": "cos x, x",
        "double": "print_double x, 3",
    }
    for name, use in uses.items():
        source = f'.include "{name}.seac"\n' * 2 + f"{use}\nadd! x, x, x\nx: .space 2"
        assert run_image(assemble_text(source).image)[0] == "halt"


@pytest.mark.parametrize("optimize", [True, False])
def test_a_users_routines_call_each_other_and_return_to_each_caller(optimize):
    source = """
        call    twice
        out     wire, 1, n
        call    once
        call    twice
        out     wire, 1, n
        halt
    n:  .int    0
        .routine twice
    entry: call once
        call    once
        return
        .endroutine
        .routine once
    entry: add  n, #1, n
        return
        .endroutine
    """
    assert printed(source, optimize=optimize) == [2, 5]


def test_loops():
    assert printed("top: out wire, 1, i\nloop i, #7, top, step=#3\nhalt\ni: .int -2") == [
        -2,
        1,
        4,
        7,
    ]
    assert printed("top: out wire, 1, i\ncount_down i, top\nhalt\ni: .int 3") == [3, 2, 1]


def test_tests():
    cases = pairs(MOST, 100)
    taken = "copy #1, r\n{}, after\ncopy #0, r"
    assert run(taken.format("if_equal a, b"), cases).singles == [a == b for a, b in cases]
    assert run(taken.format("if_zero a"), cases).singles == [a == 0 for a, _ in cases]


@pytest.mark.parametrize("memory", ["mercury", "williams"])
def test_a_table_may_be_longer_than_256_words(memory):
    call = "load table, a, r\nstore b, table, a"
    cases = [(index, 7 * index - 900 + turn) for turn in range(2) for index in range(400)]
    outcome = run(call, cases, data=f".memory {memory}\ntable: .space 400")
    assert outcome.singles == [0] * 400 + [value for _, value in cases[:400]]
