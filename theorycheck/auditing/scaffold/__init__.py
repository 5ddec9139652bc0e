"""The files that `theorycheck new` writes."""
