"""exp on a vector: a call to the C library for each sample would be a large part of a small step."""

import math

from .codegen import FLOATS, INTEGERS, Register, fma, maximum, splat

# log 2 in two parts. The first has 32 bits, so its product with a small whole number is exact.
_LOG2_HIGH = float.fromhex("0x1.62e42feep-1")
_LOG2_LOW = float.fromhex("0x1.a39ef35793c76p-33")
# Adding this rounds a number to a whole one, and leaves that in the lowest bits.
_ROUNDER = 1.5 * 2.0**52
# For |r| <= log(2) / 2, Taylor's series leaves out less than 1e-17.
_DEGREE = 13
# 2^k itself may be too small for float64, so it is built this many powers of two higher.
_LIFT = 200


def exp_of_negative(x: Register) -> Register:
    """exp(x) for x <= 0, within one unit in the last place, as 2^k exp(r)."""
    x = maximum(x, -800.0)
    rounded = fma(x, 1 / math.log(2), _ROUNDER)
    k = rounded - _ROUNDER
    r = fma(k, -_LOG2_LOW, fma(k, -_LOG2_HIGH, x))
    series = splat(1 / math.factorial(_DEGREE))
    for power in reversed(range(_DEGREE)):
        series = fma(series, r, 1 / math.factorial(power))
    lifted = ((rounded.bits_as(INTEGERS) + (1023 + _LIFT)) << 52).bits_as(FLOATS)
    return series * lifted * 2.0**-_LIFT
