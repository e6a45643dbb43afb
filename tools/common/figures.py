"""The look that every plot shares, and saving one. Needs no display."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seac.sim.errors import SeacError, require_extra
from seac.tools.common.files import check_output, whole_binary_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK = "#26221c"
BLUE = "#1f5f8b"  # what we measured
RED = "#b3361f"  # what was published
GOLD = "#c08a1e"
GREEN = "#3f7d52"
GREY = "#9a9285"

FORMATS = (".png", ".svg", ".pdf")

_STYLE: dict[Any, Any] = {
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.prop_cycle": f"cycler(color={[BLUE, RED, GOLD, GREEN, '#7a4f8f', INK, GREY]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "font.family": "serif",
    "font.size": 11,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "text.color": INK,
    "text.parse_math": False,  # a file name with $ in it stays text
    "xtick.color": INK,
    "ytick.color": INK,
}


@contextmanager
def new_figure(width: float = 6.4, height: float = 3.4) -> Iterator["Figure"]:
    """A figure of that many inches. Whatever is drawn inside the block takes the shared style."""
    require_extra("experiments", "matplotlib")
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE):
        figure = Figure(figsize=(width, height), layout="constrained")
        # Without this, a notebook draws a figure only once pyplot has been loaded.
        figure._repr_png_ = partial(_render, figure, "png")  # type: ignore[attr-defined]
        yield figure


def check_plot(path: Path | None, *inputs: Path | None) -> None:
    """Refuse, before any work is done, a plot that could not be saved."""
    if path is None:
        return
    if path.suffix.lower() not in FORMATS:
        raise SeacError(f"{path}: a plot's name must end in one of {', '.join(FORMATS)}")
    require_extra("experiments", "matplotlib")
    check_output(path, *inputs)


def save_figure(figure: "Figure", path: Path) -> None:
    """Write the figure whole, in the format that the name ends in."""
    check_plot(path)
    with whole_binary_file(path) as file:
        file.write(_render(figure, path.suffix[1:].lower(), dpi=130))


def figure_svg(figure: "Figure") -> bytes:
    """The figure for a page to embed: transparent, and the same bytes every time."""
    return _render(figure, "svg", transparent=True, metadata={"Date": None})


def _render(figure: "Figure", kind: str, **options: Any) -> bytes:
    from matplotlib import rc_context

    drawn = io.BytesIO()
    with rc_context(_STYLE | {"svg.hashsalt": "seac"}):  # ticks are made only now
        figure.savefig(drawn, format=kind, **options)
    return drawn.getvalue()
