"""The long formulas of precise arithmetic, each written once: for numpy's arrays, and for numba's numbers.

A value is `high + low` to within `error`, and is passed as those three. A `LongFormula` takes six numbers and
gives three, so that one loop serves them all.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

UNIT = 2.0**-52
_SPLITTER = 2.0**27 + 1

UNKNOWN = -1e-300
"""The score between violated and holds, so that `and` is a minimum and `or` a maximum."""

WIDEST_TIE = 1e-6
"""Relative to the larger side. Beyond it, rounding has eaten the digits that the comparison needs."""

NARROW_TIE = 1e-10
"""Up to this, it is the plain rounding of float64, which no finer trainer would lessen."""

Parts = tuple[Any, Any, Any]
LongFormula = Callable[[Any, Any, Any, Any, Any, Any], Parts]


def where(condition: Any, then: Any, otherwise: Any) -> Any:
    return np.where(condition, then, otherwise)


def two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    """The rounded sum and, exactly, what the rounding lost (Knuth)."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def split(a: Any) -> tuple[Any, Any]:
    """Two halves whose products are exact (Dekker)."""
    scaled = _SPLITTER * a
    head = scaled - (scaled - a)
    return head, a - head


def long_sum(a: Any, a_low: Any, a_error: Any, b: Any, b_low: Any, b_error: Any) -> Parts:
    high, low = two_sum(a, b)
    error = a_error + b_error + UNIT * (np.abs(low) + np.abs(a_low) + np.abs(b_low))
    high, low = two_sum(high, low + (a_low + b_low))
    return high, low, error


def product_error(a: Any, a_error: Any, b: Any, b_error: Any) -> Any:
    return a_error * (np.abs(b) + b_error) + b_error * np.abs(a)


def long_product(a: Any, a_low: Any, a_error: Any, b: Any, b_low: Any, b_error: Any) -> Parts:
    product = a * b
    (a_head, a_rest), (b_head, b_rest) = split(a), split(b)
    low = ((a_head * b_head - product) + a_head * b_rest + a_rest * b_head) + a_rest * b_rest
    high, low = two_sum(product, low + (a * b_low + a_low * b))
    inexact = (a_low != 0) | (b_low != 0)
    return high, low, product_error(a, a_error, b, b_error) + inexact * 4 * UNIT**2 * np.abs(product)


def larger(a: Any, a_low: Any, a_error: Any, b: Any, b_low: Any, b_error: Any) -> Parts:
    first = (a > b) | ((a == b) & (a_low >= b_low)) | np.isnan(a)
    high = where(first, a, b)
    in_doubt = np.abs(a - b) <= a_error + b_error + 2 * UNIT * np.abs(high)
    error = where(in_doubt, np.maximum(a_error, b_error), where(first, a_error, b_error))
    return high, where(first, a_low, b_low), error


def lift(top: Any, x: Any, error: Any) -> Any:
    """An element's error matters to a maximum only as far as it could lift that element to the top."""
    return error - np.maximum(top - 2 * UNIT * np.abs(top) - x, 0.0)


def scored(margin: Any, error: Any, lhs: Any, rhs: Any, ties_hold: Any, strict: Any) -> Parts:
    """The score, margin and tolerance of a comparison. `Truth` says what they mean."""
    tolerance = error + UNIT * np.abs(margin)
    size = np.maximum(np.abs(lhs), np.abs(rhs))
    relative, tied = margin / size, np.abs(margin) <= tolerance
    score = where(tied, UNKNOWN, where(margin < 0, np.minimum(relative, 2 * UNKNOWN), relative))
    if ties_hold:
        # A wide tie decides before a narrow one, which would otherwise hide it.
        tie = where(tolerance <= NARROW_TIE * size, -UNKNOWN, 0.0)
        score = where(tied & (tolerance <= WIDEST_TIE * size), tie, score)
    if strict:
        score = where((margin == 0) & (tolerance == 0), 2 * UNKNOWN, score)
    return where(np.isfinite(margin) & np.isfinite(tolerance), score, UNKNOWN), margin, tolerance
