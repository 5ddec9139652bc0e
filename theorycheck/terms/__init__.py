"""The terms that claims are written in: symbols, quantifiers and times, as sympy objects."""
