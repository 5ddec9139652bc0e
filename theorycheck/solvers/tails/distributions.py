"""Enclosures of binomial, Gaussian and chi-square tails at the working precision.

Each works out the tail on the far side from the mean, so that a small probability keeps its relative
accuracy. A ball's exponent has no bound, so nothing underflows.
"""

import math
from collections.abc import Callable

from flint import arb, ctx, fmpq, fmpz

from theorycheck.terms.truth import ONE, ZERO, Real

_EXACT_TRIALS, _EXACT_BITS = 2_000, 50_000
_SUMMED_VARIANCE = 100_000
_SERIES_FREEDOM = 2_000
_PIECES_PER_BIT = 8
_HALF = Real(fmpq(1, 2))


def binomial_tail(n: int, p: Real, k: int) -> Real:
    """P(X >= k) for X ~ Binomial(n, p), with p in [0, 1]."""
    if k <= 0 or k > n:
        return ONE if k <= 0 else ZERO
    q = ONE - p
    if p.sign() == 0 or q.sign() == 0:
        return p
    if p.is_exact and n <= _EXACT_TRIALS and n * p.rational.height_bits() <= _EXACT_BITS:
        return Real(_exact_sum(n, p.rational, k))
    if p.is_exact and p.rational == _HALF.rational and 2 * k == n + 1:
        return _HALF
    if k > n * p.ball:
        return Real(rest=_far_binomial(n, p.ball, q.ball, k))
    return ONE - Real(rest=_far_binomial(n, q.ball, p.ball, n - k + 1))


def gaussian_tail(z: Real) -> Real:
    """P(Z >= z) for a standard normal Z."""
    if z.ball.is_zero():
        return _HALF
    if z.ball < 0:
        return ONE - gaussian_tail(ZERO - z)
    # At the two ends, since flint widens erfc of an inexact argument by far too much in the deep tail.
    scaled = z.ball / arb(2).sqrt()
    return Real(rest=scaled.lower().erfc().union(scaled.upper().erfc()) / 2)


def chi_square_tail(freedom: Real, x: Real) -> Real:
    """P(X >= x) for a chi-square X with a positive number of degrees of freedom."""
    if x.sign() <= 0:
        return ONE
    shape, start = freedom.ball / 2, x.ball / 2
    above = start > shape
    if freedom.ball < _SERIES_FREEDOM:
        far = _incomplete_gamma(shape, start, above=above)
    else:
        scale = shape.lgamma()
        far = _log_concave_tail(
            lambda t: (shape - 1) * t.log() - t - scale,
            lambda t: (shape - 1) / t - 1,
            start,
            width=start / shape.sqrt(),
            direction=1 if above else -1,
        )
    return Real(rest=far) if above else ONE - Real(rest=far)


def _incomplete_gamma(shape: arb, start: arb, *, above: bool) -> arb:
    """Flint's series cancel heavily, so they get extra digits and exact arguments, at two corners."""
    corners = (shape.lower(), start.upper()), (shape.upper(), start.lower())
    function = arb.gamma_upper if above else arb.gamma_lower
    with ctx.workprec(ctx.prec + 8 * math.ceil(float(shape))):
        return arb.union(*(function(x, a, regularized=1) for a, x in corners))


def _exact_sum(n: int, p: fmpq, k: int) -> fmpq:
    hit, miss = p.p, p.q - p.p
    term, total = hit**n, fmpz(0)
    for j in range(n, k - 1, -1):
        total += term
        term = term * j * miss // ((n - j + 1) * hit)
    return fmpq(total, p.q**n)


def _far_binomial(n: int, p: arb, q: arb, k: int) -> arb:
    """P(X >= k) for k above the mean."""
    log_ways = arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()
    if n * p * q < _SUMMED_VARIANCE:
        return _sum_from((log_ways + k * p.log() + (n - k) * q.log()).exp(), n, p / q, k)
    # The tail is the chance that the k-th smallest of n uniform draws is below p.
    scale = log_ways + arb(k).log()
    return _log_concave_tail(
        lambda t: scale + (k - 1) * t.log() + (n - k) * (1 - t).log(),
        lambda t: (k - 1) / t - (n - k) / (1 - t),
        p,
        width=1 / (k / p**2 + (n - k) / q**2).sqrt(),
        direction=-1,
    )


def _sum_from(term: arb, n: int, odds: arb, k: int) -> arb:
    """The ratio of one term to the last keeps falling, so a geometric series bounds those left out."""
    total, negligible = arb(0), term * arb(2) ** (-ctx.prec // 2)
    for j in range(k, min(n + 1, k + 100 * ctx.prec)):
        total += term
        ratio = odds * (n - j) / (j + 1)
        term *= ratio
        if term < negligible:
            break
    return total.union(total + term / (1 - ratio)) if ratio < 1 else arb.nan()


def _log_concave_tail(
    log_density: Callable[[arb], arb], slope: Callable[[arb], arb], start: arb, width: arb, direction: int
) -> arb:
    """The mass from `start` outwards, of a density whose concave log curves on the scale of `width`.

    On each piece the log lies above its chord, and below its tangent at the middle. Past the last piece it
    lies below the tangent there.
    """
    pieces = _PIECES_PER_BIT * ctx.prec
    length = (20 / (abs(slope(start)) + 3 / width) / pieces).mid()
    step = direction * length
    lower = upper = arb(0)
    near = log_density(start)
    for piece in range(1, pieces + 1):
        end = start + piece * step
        middle, far = end - step / 2, log_density(end)
        rise = slope(middle) * length / 2
        lower += ((near + far) / 2).exp()  # Jensen's inequality on the chord
        upper += (log_density(middle) + rise * rise / 6).exp()  # sinh(y)/y <= exp(y^2/6)
        near = far
    decay = -direction * slope(end)
    return (length * lower).union(length * upper + near.exp() / decay) if decay > 0 else arb.nan()
