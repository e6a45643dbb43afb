import pytest

from seac.sim.errors import SeacError
from seac.tools.common.figures import figure_svg, new_figure, save_figure


def drawn():
    with new_figure() as figure:
        figure.subplots().set_title(r"$\not math$")
    return figure


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_the_name_chooses_the_format(tmp_path, name, start):
    save_figure(drawn(), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_another_name_is_refused(tmp_path):
    with pytest.raises(SeacError, match="must end in"):
        save_figure(drawn(), tmp_path / "a.txt")


def test_a_figure_gives_the_same_bytes_each_time():
    assert figure_svg(drawn()) == figure_svg(drawn())
