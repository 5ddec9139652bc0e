"""Audit the theorems of machine-learning papers."""
