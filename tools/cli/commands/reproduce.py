from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from textwrap import fill
from typing import Annotated

import typer

from seac.sim.engines import Engine
from seac.sim.progress import Progress, describing
from seac.tools.cli.common import (
    EngineOption,
    JsonOption,
    ModelOption,
    print_json,
    print_table,
    progress_bar,
)
from seac.tools.cli.game_options import SeedOption, WorkersOption
from seac.tools.reproduce.results import Finding, Plan, figure_text
from seac.tools.reproduce.run import CHAPTERS, chapter_names
from seac.tools.reproduce.run import reproduce as run_chapters


def reproduce(
    games: Annotated[int, typer.Option(metavar="N", help="Games of each kind.")] = Plan.games,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write an illustrated page.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="PART", help=f"Run one of {', '.join(CHAPTERS)}. May be repeated."),
    ] = None,
    seed: SeedOption = 0,
    engine: EngineOption = None,
    model: ModelOption = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Rerun each published experiment many times.

    It shows where the published figure falls among ours.
    """
    from seac.tools.reproduce.report import check_report, write_report

    plan = Plan(games, seed, engine or Engine.FAST, workers, model)
    names = chapter_names(only or (), report=report is not None)
    if report is not None:
        check_report(report)
    with progress_bar("Reproducing"):
        chapters = list(run_chapters(plan, names))
        if report is not None:
            with describing(lambda: Progress("drawing")):
                write_report(report, chapters, plan)
    findings = [finding for chapter in chapters for finding in chapter.findings]
    if json:
        for finding in findings:
            print_json(finding.as_json())
        return
    if findings:
        _print_findings(findings)
    print(
        f"\nWrote {report}." if report else "\nAdd --report FILE.html for the illustrated account."
    )


def _print_findings(findings: Sequence[Finding]) -> None:
    rows = []
    for source, group in groupby(findings, lambda finding: finding.source):
        rows += [[source, "", "", "", ""], *map(_row, group)]
    print_table(("experiment", "published", "our median", "middle 90%", "percentile"), rows)
    print()
    if fitted := dict.fromkeys(finding.fitted for finding in findings if finding.fitted):
        print(
            fill(f"* Fitted to the paper, so agreement confirms nothing: {'; '.join(fitted)}.", 80)
        )
    if not all(finding.typical for finding in findings):
        print("! The published figure is not typical of our runs.")
    print()
    for finding in findings:
        text = f"{finding.title}: {finding.measure}. {finding.remark}"
        print(fill(text, 80, subsequent_indent="    "))


def _row(finding: Finding) -> list[str]:
    return [
        f"  {finding.title}{' *' if finding.fitted else ''}",
        finding.published,
        figure_text(finding.median),
        " to ".join(map(figure_text, finding.usual_range)),
        f"{finding.percentile:.1f}" + ("  " if finding.typical else " !"),
    ]
