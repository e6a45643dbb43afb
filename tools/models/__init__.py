"""What other models of SEAC would have gained, and cost. docs/fpga.md has the findings."""

from seac.tools.models.plot import plot_sweep
from seac.tools.models.results import ModelRow, Size, Sweep
from seac.tools.models.timing import sweep_models

__all__ = ["ModelRow", "Size", "Sweep", "plot_sweep", "sweep_models"]
