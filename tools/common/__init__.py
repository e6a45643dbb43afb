"""What every tool needs: files, ranges, units, plots and parallel jobs."""
