"""A `Constant` in a `Probe` or a `MeanBound`: choosing its value, and whether any value will do."""
