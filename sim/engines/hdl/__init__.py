"""The engines that run the HDL: one harness, and a back end for each simulator that clocks it."""
