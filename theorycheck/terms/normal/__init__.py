"""The normal form that solvers compute in, and the one reader that takes a formula there.

A `Term` multiplies sums out, so that whatever cancels is seen to. A `Product` holds each sum together, for
orders of magnitude, where log(1 + 1/n) says more than log(n + 1) - log(n).
"""
