"""The parity experiment in floating point, with the true logistic. It shares only the generator."""

import math
from itertools import count, islice

from seac.tools.common.parallel import generator_seed


def uniform(seed, purpose):
    x = generator_seed(seed, purpose)
    while True:
        x = x * 5**17 % 2**42
        yield x / 2**42


def strings(seed, task):
    """The training set, and then the test set."""
    chance = uniform(seed, "strings")
    for index in count():
        length = task.shortest + int(next(chance) * (task.longest - task.shortest + 1))
        bits = "".join("1" if x >= 0.5 else "0" for x in islice(chance, length - 1))
        yield bits + ("1" if bits.count("0") % 2 == index % task.strings % 2 else "0")


def draws(seed, design):
    """Candidate weights, as (hidden, output)."""
    chance = uniform(seed, "learner")

    def row(*present):
        return [200 * next(chance) - 100 if there else 0.0 for there in present]

    while True:
        hidden = [row(1, 1, 1, design.hidden_self) for _ in range(design.hidden_units)]
        yield hidden, row(1, 1, design.output_self, *[1] * design.hidden_units)


def logistic(x):
    return (1 + math.tanh(x / 2)) / 2


def step(hidden, output, state, bit):
    x, (y, *past) = (1 if bit == "1" else -1), state
    units = [
        logistic(bias + from_input * x + from_output * y + from_self * old)
        for (bias, from_input, from_output, from_self), old in zip(hidden, past, strict=True)
    ]
    return [logistic(sum(w * a for w, a in zip(output, [1, x, y, *units], strict=True))), *units]


def trace(hidden, output, bits):
    state = [0.0] * (1 + len(hidden))
    for bit in bits:
        state = step(hidden, output, state, bit)
        yield state


def error(hidden, output, bits):
    *_, last = trace(hidden, output, bits)
    return abs(last[0] - bits.count("0") % 2)


def search(design, seed, task):
    """The trials, the weights, and the error on each test string."""
    source = strings(seed, task)
    training, test = list(islice(source, task.strings)), list(islice(source, task.strings))
    for trial, weights in enumerate(draws(seed, design), 1):
        if all(error(*weights, bits) < 0.1 for bits in training):
            return trial, weights, [error(*weights, bits) for bits in test]
    raise AssertionError("the draws never end")
