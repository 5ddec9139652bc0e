"""`MeanBound`: a relation between expectations."""
