"""Orders, counts and speeds as an operator types them."""

import re
from collections.abc import Callable, Sequence

from seac.hdl.isa import BLOCK_WORDS, TRANSFER_OPS, Op, Order, Unit
from seac.sim.errors import SeacError

_COUNT = re.compile(r"[0-9]{1,18}|[0-9]{1,3}(?:,[0-9]{3}){1,5}")
_FACTOR = re.compile(r"([0-9]*\.?[0-9]+)(?:/([1-9][0-9]*))?x")
_NAMED_SPEEDS = {"max": None, "1954": 1.0}


def parse_order(text: str, address_of: Callable[[str], int]) -> int:
    """The reverse of `format_order`."""
    mnemonic, *operands = text.upper().replace(",", " ").split() or [""]
    op = Op.__members__.get(mnemonic.removesuffix("!"))
    if op is None or len(operands) != 4:
        raise SeacError("write one value, or an order with four addresses: add a, b, sum, next")
    if op in TRANSFER_OPS:
        if operands[0] not in Unit.__members__ or operands[1] not in ("1", str(BLOCK_WORDS)):
            raise SeacError("in and out take a unit, and 1 or 8 words: out wire, 1, sum, next")
        operands[0] = str(Unit[operands[0]].value)
    alpha, beta, gamma, delta = (address_of(operand.lower()) for operand in operands)
    return Order(op, alpha, beta, gamma, delta, mnemonic.endswith("!")).encode()


def parse_count(text: str) -> int:
    if not _COUNT.fullmatch(text) or not text.strip("0,"):
        raise SeacError(f"{text[:40]!r} is not a count: write a whole number from 1 up")
    return int(text.replace(",", ""))


def parse_spans(words: Sequence[str]) -> list[tuple[str, str | None]]:
    """Places, each with its count of words if it has one.

    A number straight after a place is its count. After a comma, or where there are three or more
    numbers and nothing else, it is an address.
    """
    if len(words) > 2 and all(word.isdecimal() for word in words):
        return [(word, None) for word in words]
    spans: list[tuple[str, str | None]] = []
    may_count = False
    for word in words:
        whole = may_count and _COUNT.fullmatch(word)  # 1,000 is one number
        for piece in [word] if whole else filter(None, re.split("(,)", word)):
            if may_count and _COUNT.fullmatch(piece):
                spans[-1], may_count = (spans[-1][0], piece), False
            elif may_count := piece != ",":
                spans.append((piece, None))
    return spans


def parse_speed(text: str) -> float | None:
    text = text.lower()
    if text in _NAMED_SPEEDS:
        return _NAMED_SPEEDS[text]
    if match := _FACTOR.fullmatch(text):
        return float(match[1]) / float(match[2] or 1)
    raise SeacError("a speed is max, 1954, or a multiple of 1954's such as 60x or 1/1000x")


def format_speed(speed: float | None) -> str:
    for name, value in _NAMED_SPEEDS.items():
        if speed == value:
            return name
    assert speed is not None
    return f"{speed:g}x" if speed > 1 else f"1/{1 / speed:.6g}x"
