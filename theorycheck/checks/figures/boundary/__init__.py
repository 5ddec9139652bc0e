"""`Boundary`: where an outcome changes, against a printed power law."""
