"""Following a run: the value of each formula along it, with its rounding error."""
