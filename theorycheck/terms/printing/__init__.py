"""Formulas as plain text, as they were typed, and as LaTeX."""
