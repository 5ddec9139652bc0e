"""Compiled kernels with explicit vector instructions, written in Python. It knows no network."""
