from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from seac.sim.errors import SeacError
from seac.tools.common.ranges import check_number, check_whole


@pytest.mark.parametrize(
    "value", ["1/16", " 1 / 16 ", "0.0625", Fraction(1, 16), Decimal("0.0625"), np.float32(0.0625)]
)
def test_any_spelling_of_a_number_becomes_a_float(value):
    number = check_number("it", value, 0, 1)
    assert (number, type(number)) == (0.0625, float)


@pytest.mark.parametrize("value", [str(2**64 - 1), Decimal(2**64 - 1), np.uint64(2**64 - 1)])
def test_a_whole_number_keeps_every_digit(value):
    assert check_whole("it", value, 0, 2**64) == 2**64 - 1


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("much", "must be a number from 0 to 1, not 'much'"),
        ("1/0", "must be a number"),
        (None, "must be a number"),
        (1j, "must be a number"),
        (Fraction(3, 2), "must be from 0 to 1, not 3/2"),
        (float("nan"), "not nan"),
        ("1e999999999", "must be from 0 to 1"),
    ],
)
def test_the_message_tells_a_wrong_kind_from_a_wrong_size(value, message):
    with pytest.raises(SeacError, match=message):
        check_number("it", value, 0, 1)
