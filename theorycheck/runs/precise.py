"""Array arithmetic that keeps small differences between large numbers, and knows its own rounding error.

The two sides of a bound can agree to more digits than float64 has: a coefficient of 1e-25 is added to an
initial weight of 1e-5 on both sides. So a value is the unevaluated sum `high + low`, in which what is common
to both sides cancels exactly, and `exp` and `log` go through `expm1` and `log1p`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

UNIT = 2.0**-52
_SPLITTER = 2.0**27 + 1


@dataclass(frozen=True, slots=True)
class Precise:
    """A number within `error` of `high + low`. `low` is None where the error would swamp it anyway."""

    high: Any
    low: Any
    error: Any

    @property
    def tail(self) -> Any:
        return 0.0 if self.low is None else self.low

    def map(self, function: Callable[[Any], Any]) -> "Precise":
        """Index or reshape every part alike."""
        high, low, error = np.broadcast_arrays(self.high, self.tail, self.error)
        return Precise(function(high), None if self.low is None else function(low), function(error))

    def __neg__(self) -> "Precise":
        return Precise(-self.high, None if self.low is None else -self.low, self.error)

    def __abs__(self) -> "Precise":
        low = None if self.low is None else np.where(self.high < 0, -self.low, self.low)
        return Precise(np.abs(self.high), low, self.error)

    def __add__(self, other: "Precise") -> "Precise":
        error = self.error + other.error
        if self.low is None and other.low is None:
            return _rounded(self.high + other.high, error)
        high, low = _two_sum(self.high, other.high)
        if not (np.any(self.tail) or np.any(other.tail)):
            return Precise(high, low, error)
        error = error + UNIT * (np.abs(low) + np.abs(self.tail) + np.abs(other.tail))
        return Precise(*_two_sum(high, low + (self.tail + other.tail)), error)

    def __sub__(self, other: "Precise") -> "Precise":
        return self + -other

    def __mul__(self, other: "Precise") -> "Precise":
        product = self.high * other.high
        error = self.error * (np.abs(other.high) + other.error) + other.error * np.abs(self.high)
        if self.low is None or other.low is None:
            return _rounded(product, error)
        (a, a_rest), (b, b_rest) = _split(self.high), _split(other.high)
        low = ((a * b - product) + a * b_rest + a_rest * b) + a_rest * b_rest
        cross = self.high * other.low + self.low * other.high
        inexact = (self.low != 0) | (other.low != 0)
        return Precise(*_two_sum(product, low + cross), error + inexact * 4 * UNIT**2 * np.abs(product))


def exactly(values: Any) -> Precise:
    return Precise(values, 0.0, 0.0)


def _rounded(values: Any, error: Any) -> Precise:
    return Precise(values, None, error + 2 * UNIT * np.abs(values))


def _two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    """The rounded sum and, exactly, what the rounding lost (Knuth)."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _split(a: Any) -> tuple[Any, Any]:
    """Two halves whose products are exact (Dekker)."""
    scaled = _SPLITTER * a
    head = scaled - (scaled - a)
    return head, a - head


def monotone(function: Callable[[Any], Any], x: Precise) -> Precise:
    """`function(x)`, with the error read off the ends of x's interval."""
    reach = x.error + 2 * UNIT * np.abs(x.high)
    middle = function(x.high)
    spread = np.fmax(np.abs(function(x.high + reach) - middle), np.abs(function(x.high - reach) - middle))
    return _rounded(middle, spread)


def exp(x: Precise) -> Precise:
    near_one = exactly(1.0) + monotone(np.expm1, x)
    small = np.abs(x.high) < 0.5
    return near_one if np.all(small) else select(small, near_one, monotone(np.exp, x))


def log(x: Precise) -> Precise:
    return select(np.abs(x.high - 1) < 0.5, monotone(np.log1p, x - exactly(1.0)), monotone(np.log, x))


def reciprocal(x: Precise) -> Precise:
    size = np.abs(x.high)
    error = np.where(x.error < size, x.error / (size * (size - x.error)), np.inf)
    guess = 1 / x.high
    if x.low is None:
        return _rounded(guess, error)
    residual = exactly(1.0) - Precise(x.high, x.low, 0.0) * exactly(guess)
    return Precise(*_two_sum(guess, guess * residual.high), error + 8 * UNIT**2 / size)


def power(x: Precise, exponent: int) -> Precise:
    if exponent < 0:
        return reciprocal(power(x, -exponent))
    if exponent <= 1:
        return x if exponent else exactly(1.0)
    half = power(x, exponent // 2)
    return half * half * x if exponent % 2 else half * half


def select(mask: Any, then: Precise, otherwise: Precise) -> Precise:
    rough = then.low is None and otherwise.low is None
    low = None if rough else np.where(mask, then.tail, otherwise.tail)
    return Precise(
        np.where(mask, then.high, otherwise.high), low, np.where(mask, then.error, otherwise.error)
    )


def larger(a: Precise, b: Precise) -> Precise:
    """The element-wise maximum; NaN if either is."""
    chosen = select((a.high > b.high) | ((a.high == b.high) & (a.tail >= b.tail)) | np.isnan(a.high), a, b)
    in_doubt = np.abs(a.high - b.high) <= a.error + b.error + 2 * UNIT * np.abs(chosen.high)
    return Precise(chosen.high, chosen.low, np.where(in_doubt, np.maximum(a.error, b.error), chosen.error))


def largest(x: Precise, axes: tuple[int, ...]) -> Precise:
    high = np.max(x.high, axis=axes, keepdims=True)
    # An element's error matters only as far as it could lift that element to the top.
    below = np.maximum(high - 2 * UNIT * np.abs(high) - x.high, 0.0)
    error = np.max(x.error - below, axis=axes, keepdims=True)
    if x.low is None:
        return Precise(high, None, error)
    lows = np.broadcast_to(x.low, np.shape(x.high))
    return Precise(high, np.max(lows, axis=axes, keepdims=True, where=x.high == high, initial=-np.inf), error)


def contenders(terms: list[Precise], axes: tuple[int, ...]) -> list[Precise]:
    """`terms`, less the indices on the last of `axes` at which their sum is at no time the largest.

    Time is dimension 0. Over a short stretch this leaves few, and spares the rest a precise sum.
    """
    lows = [np.min(np.atleast_1d(term.high), axis=0, keepdims=True) for term in terms]
    highs = [np.max(np.atleast_1d(term.high), axis=0, keepdims=True) for term in terms]
    sizes = sum(np.max(np.abs(end)) for end in (*lows, *highs))
    slack = 2 * sum(np.max(term.error) for term in terms) + 4 * len(terms) * UNIT * sizes
    beaten = sum(highs) + slack < np.max(sum(lows), axis=axes, keepdims=True)
    axis = axes[-1]
    kept = np.flatnonzero(~np.all(beaten, axis=tuple(k for k in range(beaten.ndim) if k != axis)))
    varies = [np.ndim(term.high) > 0 and np.shape(term.high)[axis] > 1 for term in terms]
    return [
        term.map(lambda part: np.take(part, kept, axis)) if cut else term
        for term, cut in zip(terms, varies, strict=True)
    ]


def total(x: Precise, axes: tuple[int, ...]) -> Precise:
    terms = int(np.prod([np.shape(x.high)[axis] for axis in axes]))
    error = np.sum(x.error + (terms + 1) * UNIT * np.abs(x.high), axis=axes, keepdims=True)
    return Precise(np.sum(x.high, axis=axes, keepdims=True), None, error)
