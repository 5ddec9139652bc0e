"""`Gap`, `GapGrowth` and `WiderRegion`: statements on the two arms of an `Experiment`."""
