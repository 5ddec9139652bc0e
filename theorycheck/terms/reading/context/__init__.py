"""Respelling or refusing tokens in the light of the whole problem."""
