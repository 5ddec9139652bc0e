"""Constraints between products of powers: a cheap point that meets them, and what they imply."""
