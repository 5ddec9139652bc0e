"""Inequalities and identities with explicit constants."""
