"""`Probe`: a relation that should hold on runs."""
