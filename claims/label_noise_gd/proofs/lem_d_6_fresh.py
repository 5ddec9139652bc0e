"""Lines 16 to 24 of the proof of Lemma D.6: the size of <w, xi> for a fresh noise vector."""

from dataclasses import replace
from typing import Any

from sympy import Abs, Eq, Rational, erf, erfc, exp, log, pi, sqrt, symbols

from theorycheck import (
    GaussianTail,
    Identity,
    Inequality,
    TailBound,
    at,
    define,
    exact,
    for_all,
    indicator,
    mean_over,
    sum_over,
)

from ..scalars import alpha
from ..settings import plain_gd
from ..shift import delta, fit, of_class, on_runs, small_start
from ..symbols import (
    d,
    i,
    i2,
    j,
    m,
    n,
    r,
    rho,
    rho_i2,
    s,
    sigma_p,
    start_size,
    w0_xi,
    w_test,
    w_xi,
    xi_gram,
    xi_norm2,
    xi_norm2_i2,
)

spanned = w0_xi + sum_over(rho_i2 * xi_gram / xi_norm2_i2, i2)
"""<w, xi_i> by Eq (3)."""

least_activation = sqrt(pi * n * delta**2 / (96 * d))
variance = define(
    "sigma_w^2", sigma_p**2 * sum_over(rho / xi_norm2 * sum_over(rho_i2 / xi_norm2_i2 * xi_gram, i2), i)
)

tau, sigma_w, z, chance, coefficient, norm2 = symbols("tau sigma_w z chance coefficient norm2")
radius = sqrt(pi * n / (12 * d) * log(1 / (1 - (chance / 2) ** 2)))
_a_chance = {"chance is delta": chance > 0, "it is small": chance**2 <= Rational(1, 8)}


def _stays_below(name: str, initial: Any, **options: Any) -> TailBound:
    """Given w, <w, xi> is Gaussian, and the initial weights make its deviation start_size to many digits."""
    bound = initial * start_size + 8 * sqrt(log(4 * n**2 / delta) / d) * sqrt(n) * alpha
    far = replace(plain_gd, given={**plain_gd.given, "the second term is negligible": d >= 10**40})
    return TailBound(name, 2 * GaussianTail(bound / start_size) <= delta, on=far, **options)


STEPS = [
    on_runs(
        "activation",
        for_all(Eq(at(Abs(w_xi), fit), at(Abs(spanned), fit)), j, r, i),
        tolerance=exact("1e-9"),
        covers=[16],
        where="Appendix D.3, <w, xi> by Eq (3), on the training noise",
    ),
    _stays_below(
        "activation-bound",
        sqrt(log(12 * m * n / delta)),
        covers=[17],
        where="Appendix D.3, the upper bound on <w, xi>, for one neuron and a fresh xi",
        note=(
            "The bound on <w0, xi> lacks the factor 2 that Lemma B.2 has before the root. Without it the "
            "chance of a violation is about sqrt(delta/(m*n)), which exceeds delta = d^(-1/4) once d^(1/4) "
            "is far above m*n. The printed proof makes no use of this line."
        ),
        typo=True,
        repair=_stays_below("activation-bound-doubled", 2 * sqrt(log(8 * m * n / delta))),
    ),
    on_runs(
        "variance",
        for_all(at(variance, fit) >= at(sigma_p**2 / 2 * sum_over(rho**2 / xi_norm2, i), fit), j, r),
        covers=range(18, 21),
        where="Appendix D.3, inequality (a), with the sums over coordinates written as inner products",
    ),
    Inequality(
        "variance-norms",
        sigma_p**2 / 2 * coefficient**2 / norm2 >= coefficient**2 / (3 * d),
        given={"Lemma B.1": (norm2 > 0) & (norm2 <= 3 * sigma_p**2 * d / 2)},
        covers=[21],
        where="Appendix D.3, the variance by Lemma B.1, for one sample",
    ),
    on_runs(
        "variance-coefficients",
        at(mean_over(of_class(1, sum_over(rho**2, i)), r), fit) / (3 * d) >= n / (6 * d),
        on=small_start,
        covers=[21],
        where="Appendix D.3, the variance by Lemma 4.3, for the mean over neurons only",
        note=(
            "The line is about each neuron, and cites the bound on every coefficient. Each neuron's sum over "
            "samples nears this mean once n is large against log(m), so a weak neuron at our few dozen "
            "samples would not refute the line."
        ),
    ),
    Inequality(
        "anti-concentration",
        (1 - erfc(z) <= 2 * erf(z)),
        given={"tau is positive": z >= 0},
        covers=[22],
        where="Appendix D.3, the Gaussian's mass near 0; z is tau/(sqrt(2)*sigma_w)",
    ),
    Inequality(
        "anti-concentration-variance",
        2 * erf(tau / (sqrt(2) * sigma_w)) <= 2 * erf(tau * sqrt(6 * d) / sqrt(2 * n)),
        given={"tau is positive": tau >= 0, "the variance": sigma_w >= sqrt(n / (6 * d))},
        covers=[22],
        where="Appendix D.3, the bound on the variance put in",
    ),
    Inequality(
        "erf-bound",
        2 * erf(z) <= 2 * sqrt(1 - exp(-4 * z**2 / pi)),
        given={"tau is positive": z >= 0},
        covers=[23],
        where="Appendix D.3, the bound on erf; z is tau*sqrt(3*d/n)",
    ),
    Identity(
        "radius",
        Eq(2 * sqrt(1 - exp(-12 * d * radius**2 / (pi * n))), chance),
        given=_a_chance,
        covers=[24],
        where="Appendix D.3, the tau at which that bound is delta",
    ),
    Inequality(
        "radius-simplified",
        log(1 / (1 - (chance / 2) ** 2)) / 12 >= chance**2 / 96,
        given=_a_chance,
        covers=[24],
        where="Appendix D.3, the simpler radius; both sides are squared and divided by pi*n/d",
    ),
    on_runs(
        "radius-with-start",
        at(mean_over(of_class(1, indicator(Abs(w_test) >= least_activation)), r, s), fit) >= 1 - delta,
        where="Appendix D.3, between the last two displays",
        note="The radius is derived for <w - w0, xi> and then used for <w, xi>.",
    ),
]
