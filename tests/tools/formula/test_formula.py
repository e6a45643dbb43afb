import json
import random
import re
from itertools import product

import pytest

from seac.tools.formula.strategy import find_formula, read_moves

MOVES = [f"{player}{back}" for back in range(1, 5) for player in "ao"]
STIMULI = [dict(zip(MOVES, bits, strict=True)) for bits in product((0, 1), repeat=8)]


def value(text, stimulus):
    return eval(text, {}, stimulus) & 1


def errors(rule, strategy):
    """The stimuli at which the table departs from the rule. It must match the formula anywhere."""
    wrong = []
    for stimulus in STIMULI:
        index = int("0" + "".join(str(stimulus[name]) for name in strategy.variables), 2)
        assert strategy.table[index] == value(strategy.formula, stimulus)
        if strategy.table[index] != value(rule, stimulus):
            wrong.append(stimulus)
    return wrong


@pytest.mark.parametrize(
    ("rule", "noise"),
    [
        ("~a1", 0),
        ("a1&a2 | a1&o3 | a2&o3", 0),
        ("^".join(MOVES), 0),
        ("a1&o1", 10),
        ("o1&o2&o3&o4", 20),
        ("a2 & ~o4", 40),
        ("&".join(MOVES), 40),
    ],
)
def test_rules_are_recovered_exactly(rule, noise):
    strategy = find_formula(f"rule:{rule}", noise=noise)
    assert errors(rule, strategy) == []
    assert set(strategy.variables) == {name for name in MOVES if name in rule}
    assert strategy.fit == pytest.approx(1 - noise / 200, abs=0.005)


def test_a_rule_that_sticks_is_unknown_where_it_never_goes():
    strategy = find_formula("rule:a1&o1")
    assert (strategy.formula, strategy.unknown) == ("0", "o1 | o2 | o3 | o4")
    assert strategy.unknown_stimuli == 240


@pytest.mark.parametrize(
    ("opponent", "options", "reason"),
    [
        ("random", {}, "chance"),
        ("random", {"trials": 1}, "chance"),
        ("echo:10", {}, "a10"),
        ("echo:10", {"learner": "kirsch", "time_constant": 2}, "a10"),
        ("rule:a1&a5", {"noise": 20}, "not part of the stimulus"),
        ("rule:a1^(a5&a6)", {}, "some stimuli"),
        ("rule:a1 ^ ((a5^a6) & (a7^a8))", {}, "some stimuli"),
        ("rule:a1 ^ ((a15^a26^a33) & (a17^a28^a40))", {"noise": 20}, "follow a pattern"),
        ("rule:~o4|o3|~a4|a9|o5", {"noise": 10}, "follow a pattern"),
        ("rule:a1&(a11^a17)", {"stimulus": "pairs:1"}, "some stimuli"),
        ("rule:a1", {"stimulus": "opponent:4"}, "a1"),
    ],
)
def test_no_rule_is_claimed_where_the_stimulus_holds_none(opponent, options, reason):
    strategy = find_formula(opponent, **{"trials": 50_000} | options)
    assert (strategy.formula, strategy.variables, strategy.table) == (None, (), ())
    assert "no rule" in strategy.sentence
    assert reason in strategy.sentence


def test_kirschs_own_animal_serves_against_a_noisy_rule():
    options = {"learner": "kirsch", "time_constant": 16, "trials": 10_000, "noise": 30}
    assert find_formula("rule:a1^o3", **options).formula == "a1 ^ o3"


def test_the_command_gives_json_on_any_engine(seac):
    call = ("formula", "--opponent", "rule:a1&~o2", "--noise", 30, "--trials", 3000, "--json")
    fast, rtl = (json.loads(seac(*call, *more).stdout) for more in ((), ("--engine", "rtl")))
    assert fast == rtl
    assert (fast["formula"], fast["variables"]) == ("a1 & ~o2", ["a1", "o2"])
    assert fast["table"] == [0, 0, 1, 0]


def test_the_command_reads_a_person(seac):
    printed = seac("formula", "--opponent", "human", stdin="0\n1\n" * 30).stdout
    assert "Formula: ~o1" in printed
    assert "you play the opposite of your last move" in printed
    assert "unknown" in printed


def test_a_short_game_is_read_from_its_moves_alone():
    chance = random.Random(1)
    animal = [chance.getrandbits(1) for _ in range(60)]
    contrary = [0, *(1 - move for move in animal[:-1])]
    contrary[20] ^= 1
    assert read_moves(contrary, animal).formula == "~a1"
    assert read_moves([chance.getrandbits(1) for _ in animal], animal).formula is None
    assert read_moves([], []).formula is None


def test_a_person_who_leaves_at_once_has_no_rule(seac):
    assert "no rule" in seac("formula", "--opponent", "human").stdout


def test_a_learner_with_no_number_for_each_stimulus_is_refused(seac):
    assert "no conditioning number" in seac("formula", "--learner", "champion", expect=2).stderr


def random_rule(chance, names):
    parts = [chance.choice(("", "~")) + name for name in names]
    while len(parts) > 1:
        chance.shuffle(parts)
        parts.append(f"({parts.pop()} {chance.choice('&|^')} {parts.pop()})")
    return parts[0]


@pytest.mark.slow
@pytest.mark.parametrize("noise", [0, 10, 20, 40])
def test_random_rules_are_right_wherever_they_are_called_known(noise):
    chance = random.Random(noise)
    exact = 0
    for seed in range(50):
        rule = random_rule(chance, chance.sample(MOVES, chance.randint(1, 8)))
        strategy = find_formula(f"rule:{rule}", seed, noise=noise)
        wrong = errors(rule, strategy)
        assert all(value(strategy.unknown or "0", stimulus) for stimulus in wrong), rule
        exact += not wrong
    print(f"{exact} of 50 exact at {noise}% noise")
    assert exact >= 48 or noise == 0


@pytest.mark.slow
@pytest.mark.parametrize("noise", [0, 10, 30])
def test_no_rule_that_looks_further_back_is_called_known_or_blamed_on_another_move(noise):
    """Only the animal's moves lie beyond the stimulus, so that the game reaches every case."""
    chance = random.Random(noise)
    for seed in range(15):
        beyond = [f"a{back}" for back in chance.sample(range(5, 43), chance.randint(1, 3))]
        names = MOVES + beyond
        rule = random_rule(chance, chance.sample(MOVES, chance.randint(1, 4)) + beyond)
        strategy = find_formula(f"rule:{rule}", seed, noise=noise)
        assert set(re.findall(r"go with (\w+)", strategy.sentence)) <= set(beyond), rule
        for bits in product((0, 1), repeat=len(names)) if strategy.formula else ():
            case = dict(zip(names, bits, strict=True))
            known = not value(strategy.unknown or "0", case)
            assert not known or value(strategy.formula, case) == value(rule, case), rule
