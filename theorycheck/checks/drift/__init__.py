"""`ExpectedDrift` and `ObservedDrift`: whether a squared distance is a supermartingale."""
