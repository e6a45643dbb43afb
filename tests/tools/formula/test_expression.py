from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seac.tools.formula.cover import cheapest_cover
from seac.tools.formula.expression import length, shortest, truth_table
from seac.tools.formula.sentence import OF_THE_OPPONENT, TO_THE_PLAYER

NAMES = ("a1", "o1", "a2", "o2", "a3", "o3", "a4", "o4")


def evaluate(text, names):
    """Python's own reading of a formula, which has the same operators in the same order."""
    values = dict(zip(names, np.indices((2,) * len(names)).astype(bool), strict=True))
    return np.broadcast_to(eval(text, values), (2,) * len(names)).astype(bool)


def minimise(text):
    names = [name for name in NAMES if name in text]
    table = evaluate(text, names)
    return shortest(names, table, ~table)


@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("(a1 & ~o1) | (~a1 & o1)", "a1 ^ o1"),
        ("(a1 & o1) | (a1 & ~o1)", "a1"),
        ("~(a1 | o2)", "~a1 & ~o2"),
        ("(a1 & o1) | (a1 & a2)", "a1 & (o1 | a2)"),
        ("(a1 & o1) ^ (a2 | o4)", "(a1 & o1) ^ (a2 | o4)"),
        (" ^ ".join(NAMES), " ^ ".join(NAMES)),
        ("(a1 & o1) | (~a1 & a2) | (o1 & a2)", "(~a1 & a2) | (a1 & o1)"),
        ("a1 & ~a1", "0"),
        ("a1 | ~a1", "1"),
    ],
)
def test_known_least_forms(text, least):
    assert str(minimise(text)) == least


def test_a_cover_with_no_forced_term_is_still_least():
    assert length(minimise("(a1 ^ o1) | (o1 ^ a2)")) == 6


def test_undecided_cases_shorten_the_formula():
    ones, zeros = (evaluate(text, NAMES[:3]) for text in ("a1 & o1 & a2", "~a1"))
    assert str(shortest(NAMES[:3], ones, zeros)) == "a1"


@given(
    st.integers(1, 5).flatmap(lambda n: st.lists(st.integers(0, 2), min_size=2**n, max_size=2**n))
)
def test_the_formula_agrees_with_every_decided_case(cases):
    names = NAMES[: len(cases).bit_length() - 1]
    table = np.reshape(cases, (2,) * len(names))
    formula = shortest(names, table == 1, table == 0)
    values = evaluate(str(formula), names)
    assert (values == truth_table(formula, names)).all()
    assert (values == table)[table < 2].all()


def test_no_function_of_two_moves_names_either_twice():
    for cases in product((False, True), repeat=4):
        table = np.reshape(cases, (2, 2))
        assert length(shortest(NAMES[:2], table, ~table)) <= 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("~a1", "plays the opposite of the animal's last move"),
        ("o2", "repeats its own move before last"),
        ("a1 ^ o1", "the animal's last move and its own last move differed"),
        ("~(a1 ^ o1)", "were the same"),
        ("~a1 ^ o1 ^ a3", "an even number of ones"),
        ("a1 & ~o4", "last move was 1 and its own move of 4 plays back was 0"),
        ("a1 ^ (o1 | a2)", "just one of these holds"),
    ],
)
def test_sentences(text, words):
    assert words in OF_THE_OPPONENT.rule(minimise(text))


def test_a_person_is_addressed():
    assert TO_THE_PLAYER.rule(minimise("a1 & ~o1")) == (
        "You play 1 when the animal's last move was 1 and your last move was 0; "
        "otherwise you play 0."
    )


@given(st.data())
def test_the_cover_is_the_cheapest(data):
    columns = data.draw(st.integers(1, 7))
    costs = data.draw(st.lists(st.integers(1, 5), min_size=columns, max_size=columns))
    row = st.lists(st.booleans(), min_size=columns, max_size=columns).filter(any)
    covers = np.array(data.draw(st.lists(row, min_size=1, max_size=9)))
    subsets = (np.array(each) for each in product((False, True), repeat=columns))
    least = min(each @ costs for each in subsets if covers[:, each].any(axis=1).all())
    chosen = cheapest_cover(covers, costs)
    assert covers[:, chosen].any(axis=1).all()
    assert sum(costs[column] for column in chosen) == least
