"""Assumptions, and the parameter values that runs are made at."""
