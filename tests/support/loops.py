"""Random loops of additions, for the placement's tests and its benchmark."""

from random import Random

from seac.sim.engines import create_machine


def additions(seed, orders, variables):
    """For each order, the numbers of the variables that are its α, β and γ."""
    chance = Random(seed)
    return [[chance.randrange(variables) for _ in range(3)] for _ in range(orders)]


def loop_source(seed, orders=40, variables=24, turns=50):
    """A counted loop, in the least syntax, that prints its variables at the end."""
    lines = ["top:"]
    lines += [f"add v{a}, v{b}, v{c}" for a, b, c in additions(seed, orders, variables)]
    lines += ["add count, one, count", "cmp count, turns, top", "out! wire, 1, v0"]
    lines += [f"v{n}: .int {n + 1}" for n in range(variables)]
    lines += ["count: .int 0", "one: .int 1", f"turns: .int {turns}"]
    return "\n".join(lines)


def run_image(image, tape=(), max_orders=200_000, model=None):
    machine = create_machine(image, "fast", model=model)
    machine.feed(tape)
    return machine.run(max_orders=max_orders), machine
