"""What other models of SEAC would have gained, and cost. docs/fpga.md has the findings."""

from seac.tools.models.plot import plot_sweep
from seac.tools.models.results import Row, Size, Sweep
from seac.tools.models.timing import sweep_models

__all__ = ["Row", "Size", "Sweep", "plot_sweep", "sweep_models"]
