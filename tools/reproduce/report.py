"""The chapters as one HTML page that needs no other file."""

import base64
from collections.abc import Iterable
from pathlib import Path

from seac.sim.errors import require_extra
from seac.tools.common.figures import figure_svg
from seac.tools.common.files import check_output, write_text
from seac.tools.reproduce.results import Chapter, Chart, Plan, figure_text

_TEMPLATE = Path(__file__).with_name("report.html.jinja")


def check_report(path: Path) -> None:
    """Refuse, before any game is played, a report that could not be written."""
    require_extra("experiments", "jinja2", "matplotlib")
    check_output(path)


def write_report(
    path: Path | str, chapters: Iterable[Chapter], plan: Plan | None, command: str = ""
) -> None:
    """With no `plan`, the page says nothing of many games, and ends with `command`."""
    path = Path(path)
    check_report(path)
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "figure": figure_text,
        "kind": lambda block: type(block).__name__,
        "picture": _picture,
    }
    page = environment.from_string(_TEMPLATE.read_text(encoding="utf-8"))
    write_text(path, page.render(chapters=list(chapters), plan=plan, command=command))


def _picture(chart: Chart) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(figure_svg(chart.draw())).decode()
