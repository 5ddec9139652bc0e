"""Exact reasoning about formulas: parsing, inequalities, orders of magnitude, feasible points."""
