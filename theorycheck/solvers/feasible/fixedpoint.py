"""Logarithms as big integers, so that linear programs in them give the same answer on every machine."""

from fractions import Fraction
from functools import lru_cache

from mpmath import libmp

BITS = 512
ONE = 1 << BITS
ROUNDING = ONE >> 450
"""More than any error in a sum of these logarithms. Bounds are loosened by it, so that ties survive."""
POINT = ONE >> 400
"""An interval narrower than this is a single point."""
STRICT = ONE >> 200
"""The room by which the search keeps a strict inequality."""
HUGE = ONE * 20_000
"""The logarithm of a value beyond any use."""

_PRECISION = BITS + 40


@lru_cache(maxsize=4096)
def log(value: Fraction | int) -> int:
    """log(value), in units of 1/ONE."""
    number = libmp.from_rational(value.numerator, value.denominator, _PRECISION)
    return int(libmp.to_int(libmp.mpf_shift(libmp.mpf_log(number, _PRECISION), BITS)))


def exp(logarithm: Fraction | int) -> Fraction:
    """The inverse of `log`."""
    return _exp(int(logarithm))


@lru_cache(maxsize=4096)
def _exp(logarithm: int) -> Fraction:
    number = libmp.mpf_exp(libmp.from_man_exp(logarithm, -BITS), _PRECISION)
    numerator, denominator = libmp.to_rational(number)
    return Fraction(int(numerator), int(denominator))
