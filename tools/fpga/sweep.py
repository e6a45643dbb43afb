"""Adds to a sweep of the models what each takes on a board."""

from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from seac.sim.progress import Progress, describing
from seac.tools.common.parallel import run_jobs
from seac.tools.fpga.flow import BuildInputs, DoesNotFit, implement, usage_of
from seac.tools.fpga.synth import find_board, plan_build
from seac.tools.fpga.usage import Usage
from seac.tools.models import Size, Sweep

if TYPE_CHECKING:
    from seac.hdl.boards.catalogue import Board


def add_sizes(
    sweep: Sweep, board: "str | Board", *, bare: bool = False, workers: int | None = None
) -> Sweep:
    """Build each model as `synthesize` would, on all cores unless `workers` says otherwise."""
    board = find_board(board)
    designs = (plan_build(board, bare=bare, model=row.model) for row in sweep.rows)
    sizes: list[Size] = []
    with (
        describing(lambda: Progress("building", len(sizes), len(sweep.rows))),
        closing(run_jobs(_size_of, designs, workers=workers)) as results,
    ):
        sizes.extend(results)
    rows = [replace(row, size=size) for row, size in zip(sweep.rows, sizes, strict=True)]
    return replace(sweep, rows=rows)


def _size_of(design: BuildInputs) -> Size:
    try:
        total = Usage.sum(usage_of(implement(design)).values())
    except DoesNotFit as error:
        return Size(error.logic_cells, error.ram_blocks, None, error.shortage)
    return Size(total.logic_cells, total.ram_blocks, total.fmax_mhz)
