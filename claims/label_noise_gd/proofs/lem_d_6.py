"""The proof of Lemma D.6. For one filter w, a stands for <w, xi> and b for <w, v>."""

from dataclasses import replace
from typing import Any

from sympy import Abs, Max, symbols

from theorycheck import Asymptotic, Inequality, Omega, Readings, at, mean_over, min_over

from ..assumption import assumption_3_1
from ..shift import fit, for_fresh_noise, for_training_noise, lam, of_class, rise, sigma, small_start, w_v
from ..symbols import mu, r, s, sigma_0, w_test
from . import lem_d_6_fresh, lem_d_6_length, lem_d_6_products
from .lem_d_6_fresh import least_activation

a, b, a_other, b_other, L, size, level, lambda_n = symbols("a b a_other b_other L size level lambda_n")


def _pair(activation: Any, shift: Any) -> Any:
    return sigma(activation + shift) - sigma(activation) + sigma(-activation + shift) - sigma(-activation)


def _four_times(w_noise: Any) -> Any:
    return min_over(of_class(1, _pair(w_noise, w_v) - 4 * Abs(w_noise) * w_v), r) >= 0


_crude = (a + Abs(b)) ** 2 + (-a + Abs(b)) ** 2 - a**2

_ONE_NEURON = [
    Inequality(
        "convexity",
        sigma(a + b) - sigma(a) >= 2 * Max(0, a) * b,
        covers=[5, 6],
        where="Appendix D.3, convexity; the second line is the first at -a",
    ),
    Readings(
        "factor-four",
        [
            for_fresh_noise("fresh-noise", _four_times),
            for_training_noise("training-noise", _four_times),
        ],
        covers=[7, 8],
        where="Appendix D.3, the sum of the two convexity bounds",
        note=(
            "The two convexity bounds add up to 2*|<w, xi>|*<w, v>, where the proof has 4 for 2. Only one of "
            "<w, xi> and <w, -xi> is positive."
        ),
        repair=Inequality(
            "factor-two", _pair(a, b) >= 2 * Abs(a) * b, note="The lemma's Omega absorbs the factor."
        ),
    ),
    Inequality(
        "other-class", _pair(a, b) <= _crude, covers=[9, 10], where="Appendix D.3, a filter of class -1"
    ),
    Inequality(
        "other-class-expanded",
        _crude <= a**2 + 2 * b**2,
        covers=[11],
        where="Appendix D.3, that bound expanded",
    ),
]


def _gain(w_noise: Any) -> Any:
    return mean_over(of_class(1, Abs(w_noise) * Abs(w_v)), r)


def _loss(w_noise: Any) -> Any:
    return mean_over(of_class(-1, w_noise**2 + 2 * w_v**2), r)


def _combined(w_noise: Any) -> Any:
    return rise(w_noise) >= 4 * _gain(w_noise) + _loss(w_noise)


def _sharper(w_noise: Any) -> Any:
    gained, lost = 2 * Abs(w_noise) * w_v, 2 * Abs(w_noise * w_v) + 2 * w_v**2
    return mean_over(of_class(1, gained) - of_class(-1, lost), r)


_final = 4 * (lam / 2) * least_activation

_SUBTRACTED = [
    Inequality(
        "other-class-sharper",
        _pair(a, b) <= 2 * Abs(a * b) + 2 * b**2,
        note="With factor-two, this bounds the left side from below by the left side of the next repair.",
    ),
    for_fresh_noise(
        "combination-sharper",
        lambda w_noise: _sharper(w_noise) >= _final,
        on=small_start,
        where="Appendix D.3, the corrected bounds put together, against the last line",
    ),
    Inequality(
        "gain-outweighs-loss",
        2 * Abs(a) * b - 2 * Abs(a_other * b_other) - 2 * b_other**2 >= size * level * lambda_n,
        given={
            "class +1": (Abs(a) >= size) & (size > 0) & (b >= level * lambda_n) & (level > 0),
            "class -1": (Abs(a_other) <= L) & (Abs(b_other) <= lambda_n * L),
            "lambda*n is small": (lambda_n > 0) & (lambda_n <= 1),
            "the start is small": 4 * L**2 <= size * level,
        },
        note=(
            "Why the repair before holds beyond our runs, for one neuron of each class. Up to logarithms, "
            "level is 1, and L and size are sigma_0*sigma_p*sqrt(d), so the last hypothesis is item 4 of the "
            "assumption. That size comes from the initial weights; the proof's own is far too small."
        ),
    ),
]

_CONCLUSION = [
    Readings(
        "combination",
        [
            for_fresh_noise(
                "fresh-noise",
                _combined,
                on=small_start,
                shows={
                    "the right side with minus signs, at the best test point": -at(
                        min_over(_loss(w_test) - 4 * _gain(w_test), s), fit
                    ),
                },
            ),
            for_training_noise("training-noise", _combined, on=small_start),
        ],
        covers=[25],
        where="Appendix D.3, the bounds put together, with g(j*xi) and with the free index r averaged over",
        note=(
            "Class -1 enters g with a minus sign, so its bound <w, xi>^2 + 2*<w, v>^2 must be subtracted, "
            "and the proof adds it. The sign alone does not mend this, because <w, xi>^2 outweighs the gain "
            "from class +1. The proof goes on if 2*|<w, xi>*<w, v>| replaces that square and the lower bound "
            "on |<w, xi>| counts the initial weights."
        ),
        repair=_SUBTRACTED,
    ),
    for_fresh_noise(
        "combination-bound",
        lambda w_noise: 4 * _gain(w_noise) + _loss(w_noise) >= _final,
        on=small_start,
        covers=[26],
        where="Appendix D.3, last line, first inequality",
        note="The bound is smaller by a factor n than the lines before it would give.",
    ),
    Asymptotic(
        "final-order",
        Omega(sigma_0**2 * mu**2, tilde=True).contains(_final),
        given=assumption_3_1.as_orders("sigma_0-upper"),
        covers=[26],
        where="Appendix D.3, last line, second inequality",
    ),
]

STEPS = [
    *(replace(step, supports="norm") for step in lem_d_6_length.STEPS),
    *(
        replace(step, supports="rise")
        for step in (*_ONE_NEURON, *lem_d_6_products.STEPS, *lem_d_6_fresh.STEPS, *_CONCLUSION)
    ),
]
