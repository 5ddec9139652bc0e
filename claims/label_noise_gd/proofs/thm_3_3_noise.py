"""Lines 13 to 23 of the proof of Theorem 3.3: the Lipschitz constant and the mean of g, and the norm of w.

For one filter w, a and a_other stand for <w, xi> and <w, xi'>.
"""

from typing import Any

from sympy import Abs, Eq, Max, Rational, exp, sqrt, symbols

from theorycheck import (
    Asymptotic,
    ChiSquareTail,
    Identity,
    Inequality,
    O,
    Probe,
    TailBound,
    at,
    define,
    for_all,
    mean_over,
    sum_over,
)

from ..assumption import assumption_3_1
from ..settings import label_noise
from ..shift import sigma
from ..stages import followed
from ..symbols import d, gamma, i, j, m, mu, n, r, rho, s, sigma_0, sigma_p, w0_mu, w_norm2, w_test, xi_norm2
from .lem_d_6_length import double_count
from .thm_3_3_exponent import ATTEMPTS

a, a_other, b, b_other = symbols("a a_other b b_other")
w_1, w_2, x_1, x_2 = symbols("w_1 w_2 x_1 x_2")
w, xi, xi_other, R, along, across, spread = symbols("w xi xi_other R along across spread")
C, L = symbols("C L")


def on_runs(name: str, relation: Any, **options: Any) -> Probe:
    """At the last step that runs follow."""
    likely = 1 - d ** Rational(-1, 4)
    return Probe(name, relation, on=label_noise, probability=likely, horizon=followed + 1, **options)


_lipschitz = Abs(sigma(w * xi) - sigma(w * xi_other)) <= 3 * w**2 * R * Abs(xi - xi_other)
_radius = {"R is sigma_p*sqrt(d)": R > 0}

_LIPSCHITZ = [
    Inequality(
        "triangle",
        Abs(sigma(a) + sigma(b) - sigma(a_other) - sigma(b_other))
        <= Abs(sigma(a) - sigma(a_other)) + Abs(sigma(b) - sigma(b_other)),
        covers=[13, 14],
        where="Appendix E.3, the triangle inequality, for two neurons",
    ),
    Inequality(
        "slope",
        Abs(sigma(a) - sigma(a_other)) <= 2 * Abs(a) * Abs(a - a_other),
        covers=[15],
        where="Appendix E.3, the change of one neuron",
        note=(
            "The proof bounds a neuron's change by its slope at xi, but convexity gives the slope at the "
            "larger of the two activations, which may be that of xi'."
        ),
        repair=Inequality(
            "slope-at-the-larger",
            Abs(sigma(a) - sigma(a_other)) <= 2 * Max(Abs(a), Abs(a_other)) * Abs(a - a_other),
            note="The repair lipschitz-on-a-ball goes on from this.",
        ),
    ),
    Inequality(
        "cauchy-schwarz",
        (w_1 * x_1 + w_2 * x_2) ** 2 <= (w_1**2 + w_2**2) * (x_1**2 + x_2**2),
        covers=[16],
        where="Appendix E.3, Cauchy-Schwarz for either factor, squared and in two coordinates",
    ),
    Inequality(
        "noise-length",
        2 * xi <= 3 * sigma_p * sqrt(d),
        given={"Lemma B.1": xi**2 <= 3 * sigma_p**2 * d / 2},
        covers=[17],
        where="Appendix E.3, the length of xi by Lemma B.1",
    ),
    Inequality(
        "lipschitz",
        _lipschitz,
        given=_radius,
        covers=[18],
        where="Appendix E.3, the Lipschitz constant of g, along one filter",
        note=(
            "The quoted concentration theorem needs a Lipschitz function, and g is quadratic. The bound "
            "holds on a ball that contains nearly every xi."
        ),
        repair=[
            Inequality(
                "lipschitz-on-a-ball",
                _lipschitz,
                given={"both are in the ball": (Abs(xi) <= 3 * R / 2) & (Abs(xi_other) <= 3 * R / 2)},
            ),
            TailBound(
                "outside-the-ball",
                ChiSquareTail(d - 1, 9 * d / 4) <= exp(-d / n**2),
                on=label_noise,
                note="What the restriction adds to the test error, against the theorem's bound.",
            ),
        ],
    ),
]

across_norm2 = define("across_norm2", w_norm2 - (w0_mu + j * gamma) ** 2 / mu**2)
_mean_of_g = sum_over(mean_over(sigma(w_test), s), r) / sum_over(sigma_p**2 / 2 * across_norm2, r)

_MEAN = Identity(
    "mean-of-g",
    Eq((spread * across) ** 2 / 2, spread**2 / 2 * (across**2 + along**2)),
    given={"spread is sigma_p": spread > 0, "the filter sees the signal": along > 0, "and noise": across > 0},
    covers=[19],
    where="Appendix E.3, the mean of g, for one filter with parts along and across mu",
    note=(
        "The proof gives <w, xi> the variance sigma_p^2*|w|^2, but the noise is orthogonal to mu, so only "
        "the part of w across mu counts. The next line leaves out the part along mu, so the two slips "
        "cancel."
    ),
    repair=on_runs(
        "mean-of-g-across",
        for_all(at(Abs(_mean_of_g - 1), followed) <= 6 * sqrt(5 / (256 * m)), j),
        note=(
            "From here on w can be read as its part across mu. The allowance is six standard errors of a "
            "mean over 256 test points and m neurons."
        ),
    ),
)

_expanded = 3 * n * C / (sigma_p**2 * d) + 2 * n**2 * sigma_p**2 * sqrt(d * L) / (sigma_p**2 * d) ** 2
_learned = define("learned_norm2", sum_over(rho**2 / xi_norm2, i))

_NORM = [
    Asymptotic(
        "weight-norm",
        O(n / (sigma_p**2 * d), tilde=True).contains(sigma_0**2 * d),
        given=assumption_3_1.as_orders(),
        covers=[20],
        where="Appendix E.3, the bound on the norm of w",
        note=(
            "The bound 4*n*C/(sigma_p^2*d) on a filter's squared norm is false, because it leaves out the "
            "initial weights. They contribute about sigma_0^2*d, which Assumption 3.1 makes far larger. With "
            "them, the exponent in the bound on the test error is at most of order 1/n^4, in place of d/n^2."
        ),
        fix=(
            "Keep the initial weights in the norm. A test error that vanishes then needs another argument, "
            "and perhaps a smaller exponent."
        ),
        repair=ATTEMPTS,
    ),
    on_runs(
        "weight-norm-measured",
        for_all(at(across_norm2, followed) <= at(n * _learned, followed), j, r),
        shows={
            "mean squared norm over sigma_0^2*d": at(mean_over(across_norm2, j, r), followed)
            / (sigma_0**2 * d)
        },
        covers=[20],
        finding="weight-norm",
        where="Appendix E.3, the squared norm of w across mu, against a bound on the equation's right side",
    ),
    double_count(
        "The step norm-terms bounds either form.",
        covers=[21],
        finding="lem-d.6/double-count",
        where="Appendix E.3, the expansion of the squared norm, for two samples and without a stray xi_i",
    ),
    Inequality(
        "norm-terms",
        n * C * 2 / (sigma_p**2 * d)
        + 2 * n**2 * C * (2 / (sigma_p**2 * d)) ** 2 * 2 * sigma_p**2 * sqrt(d * L)
        <= _expanded,
        given={"C bounds rho^2": C > 0, "L is a logarithm": L >= 0, "d is large": d >= 256 * n**2 * L},
        covers=[22],
        where="Appendix E.3, the two sums at their largest under Lemma B.1; L is log(4*n^2/delta)",
        note=(
            "The paper does not say what C is. Lemma 4.5 (i) bounds rho^2 on average over neurons, which is "
            "all that the sum over r needs."
        ),
    ),
    Inequality(
        "norm-cross-terms",
        _expanded <= 4 * n * C / (sigma_p**2 * d),
        given={"C is positive": C > 0, "L is a logarithm": L >= 0, "d is large": C**2 * d >= 4 * n**2 * L},
        covers=[23],
        where="Appendix E.3, the norm by the condition on d",
        note="lem-d.6/norm-condition checks that the assumption gives this condition.",
    ),
]

STEPS = [*_LIPSCHITZ, _MEAN, *_NORM]
