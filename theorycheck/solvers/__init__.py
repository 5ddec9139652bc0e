"""Exact reasoning about formulas: inequalities, orders of magnitude, tails and feasible points."""
