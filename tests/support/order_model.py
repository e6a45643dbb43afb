"""The machine of docs/machine.md, an order at a time and as plainly as it can be written.

It shares no rule with the engines. Run this file to make the results in tests/vectors again.
"""

import json
from itertools import product
from statistics import mean

from vectors import FOLDER, NAMES, load_vector

from seac.sim.words import format_word

ADD, SUB, MUL, MULR, MULL, DIV, MASK, CMP, CMPM, IN, OUT = 5, 4, 8, 9, 10, 11, 3, 12, 13, 0, 15
UNIT_TIME = [41_667, 25_000, 72]
FULL = 2**44
OTHER_MODELS = [(2, 1), (4, 2), (16, 4), (32, 1)]


def value(word):
    return -(word >> 1) if word & 1 else word >> 1


def calculate(op, alpha, beta, gamma):
    """The result, or for a comparison whether it jumps; and whether it overflows."""
    a, b, sign = alpha >> 1, beta >> 1, (alpha ^ beta) & 1
    if op in (CMP, CMPM):
        return (value(alpha) < value(beta) if op == CMP else a < b), False
    if op == MASK:
        return alpha & beta | gamma & ~beta, False
    if op == DIV:
        exact = a * 2**42 // b if b else FULL
        return min(exact, FULL - 1) << 1 | sign, exact >= FULL
    if op in (ADD, SUB):
        total = value(alpha) + (value(beta) if op == ADD else -value(beta))
        exact, sign = abs(total), total < 0
    else:
        exact = {MUL: a * b // 2**42, MULR: (a * b + 2**41) // 2**42, MULL: a * b % 2**42}[op]
    return exact % FULL << 1 | sign, exact >= FULL


class OrderModel:
    def __init__(self, memory, start, tape=(), words_per_line=8, multiplier_digits=1):
        self.memory, self.next, self.tape = list(memory), start, list(tape)
        self.words_per_line, self.multiplier_digits = words_per_line, multiplier_digits
        self.time, self.orders, self.overflow, self.output = 1, 0, False, []

    def reach(self, address, williams_time):
        waiting = (address - self.time) % self.words_per_line
        self.time += waiting + 1 if address < 512 else williams_time

    def read(self, address):
        self.reach(address, 1)
        return self.memory[address]

    def write(self, address, word):
        self.reach(address, 2)
        self.memory[address] = word

    def obey(self):
        """One order. Returns why the machine stops, if it does."""
        order = self.read(self.next)
        alpha, beta, gamma, following = (order >> shift & 1023 for shift in (35, 25, 15, 5))
        op = order >> 1 & 15
        if op in (IN, OUT) and alpha < 3:
            for address in range(gamma, gamma + (1 if beta % 2 else 8)):
                if op == OUT:
                    self.output.append(self.read(address % 1024))
                    self.time += UNIT_TIME[alpha]
                elif self.tape:
                    self.time += UNIT_TIME[alpha]
                    self.write(address % 1024, self.tape.pop(0))
                else:
                    return "input"
        elif op in (ADD, SUB, MUL, MULR, MULL, DIV, MASK, CMP, CMPM):
            b = self.read(beta)
            result, overflow = calculate(op, self.read(alpha), b, self.memory[gamma])
            self.overflow |= overflow
            if op in (MUL, MULR, MULL, DIV):
                self.time += 44 if op == DIV else 44 // self.multiplier_digits
            if op in (CMP, CMPM):
                self.time += 1
                following = gamma if result else following
            else:
                self.write(gamma, result)
        else:
            return "illegal"
        self.next = following
        self.orders += 1
        return "halt" if order & 1 else None

    def run(self, max_orders):
        """The record that `seac run --json --dump` prints."""
        stop = None
        while not stop and self.orders < max_orders:
            stop = self.obey()
        return {
            "stop": stop or "limit",
            "cycles": self.time * 48,
            "orders": self.orders,
            "next": self.next,
            "overflow": self.overflow,
            "output": [format_word(word) for word in self.output],
            "memory": [format_word(word) for word in self.memory],
        }


def order_times(op, first):
    """The least, mean and most µs of an order, over every way of placing it from `first` on."""
    times = []
    for here, alpha, beta, gamma in product(range(8), repeat=4):
        order = first + 8 + alpha << 35 | first + 8 + beta << 25 | first + 8 + gamma << 15 | op << 1
        machine = OrderModel([order] * 1024, first + here)
        machine.obey()
        times.append((machine.time - 1) * 48)
    return min(times), mean(times), max(times)


def vector_files():
    """The text of each file of expected results, by name."""
    files = {}
    for name in NAMES:
        image, tape, max_orders, _ = load_vector(name)
        result = OrderModel(image.memory(), image.start, tape).run(max_orders)
        files[f"{name}.json"] = json.dumps({"max_orders": max_orders, **result}) + "\n"
    image, tape, max_orders, _ = load_vector("random-2")
    files["models.jsonl"] = ""
    for words, digits in OTHER_MODELS:
        cycles = OrderModel(image.memory(), image.start, tape, words, digits).run(max_orders)[
            "cycles"
        ]
        model = f"words-per-line={words},multiplier-digits={digits}"
        files["models.jsonl"] += (
            json.dumps({"vector": "random-2", "model": model, "cycles": cycles}) + "\n"
        )
    return files


if __name__ == "__main__":
    for name, text in vector_files().items():
        (FOLDER / name).write_text(text)
