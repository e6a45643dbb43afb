"""The plain model makes the vectors, and the published times follow from its rules."""

import pytest
from order_model import ADD, CMP, DIV, MUL, order_times, vector_files
from vectors import FOLDER


def test_it_makes_every_vector_again():
    files = vector_files()
    assert sorted(files) == sorted(path.name for path in FOLDER.glob("*.json*"))
    assert files == {name: (FOLDER / name).read_text() for name in files}


@pytest.mark.parametrize(
    ("op", "first", "microseconds"),
    [
        (ADD, 0, (192, 864, 1536)),
        (MUL, 0, (2304, 2976, 3648)),
        (DIV, 0, (2304, 2976, 3648)),
        (CMP, 0, (192, 696, 1200)),
        (ADD, 512, (240, 240, 240)),
        (MUL, 512, (2352, 2352, 2352)),
    ],
)
def test_the_least_mean_and_most_time_of_an_order(op, first, microseconds):
    assert order_times(op, first) == microseconds
