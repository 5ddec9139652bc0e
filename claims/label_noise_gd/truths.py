"""Statements that are true with nothing to spare. `theorycheck selftest` counts a fail as a false alarm.

None is the paper's. Each follows at once from the law of the data, the start and the flips.
"""

from dataclasses import replace
from typing import Any

from sympy import Abs, Eq, Rational, Symbol, erf, exp, sqrt

from theorycheck import (
    Asymptotic,
    BinomialTail,
    Claim,
    ExpectedDrift,
    Inequality,
    Ladder,
    ObservedDrift,
    Probe,
    Scaling,
    TailBound,
    Theta,
    at,
    exists,
    for_all,
    mean_over,
    sum_over,
)

from .assumption import assumption_3_1
from .settings import plain_gd, sec_5
from .symbols import d, flip, gamma, i, j, m, margin, margins, mu, n, p, r, sigma_0, sigma_p, w0_mu, xi_norm2

tiny = replace(sec_5.but({n: 2, m: 2, d: 3, p: "0.025"}), name="n = 2, m = 2, d = 3")
x = Symbol("x")

standard = sum_over(w0_mu, j, r) / (sigma_0 * mu * sqrt(2 * m))
"""A standard Gaussian, at any setting."""

exact_chances = Claim(
    "exact-chance",
    "Events that have exactly the stated probability",
    statement=[
        Probe(
            "no-flip",
            for_all(flip > 0, i, during=(0, 3)),
            on=tiny,
            probability=(1 - p) ** (4 * n),
            horizon=3,
        ),
        # With d = 3 the squared norm has two degrees of freedom, so its tail is exponential.
        Probe(
            "noise-norm",
            exists(xi_norm2 <= 3 * sigma_p**2, i),
            on=tiny,
            probability=1 - exp(-3 * n / 2),
            horizon=0,
        ),
        Probe("gaussian", Abs(standard) <= 1, on=tiny, probability=erf(1 / sqrt(2)), horizon=0),
    ],
)

exact_chances_inside = Claim(
    "exact-chance-inside",
    "The same at every depth of the assumption",
    assumes=assumption_3_1,
    statement=[Probe("gaussian", Abs(standard) <= 2, on=plain_gd, probability=erf(sqrt(2)), horizon=0)],
)

ties = Claim(
    "tie",
    "Bounds that are met with equality",
    statement=[
        Probe(
            "mean-margin",
            for_all((mean_over(margins, i) <= margin) & (mean_over(margins, i) >= margin), during=(0, 3)),
            on=tiny,
            horizon=3,
        ),
        Probe("gamma-starts-at-zero", for_all(Eq(at(gamma, 0), 0), j, r), on=tiny, horizon=0),
        TailBound("binomial", BinomialTail(n, p, n) <= p**n, on=tiny),
        Inequality("tangent", 1 + x <= exp(x)),
        Inequality("parabola", x * (1 - x) <= Rational(1, 4)),
    ],
)

exact_exponents = Claim(
    "exact-exponent",
    "Orders of magnitude with the exact exponent",
    statement=[
        # The ratio has one law on every rung, and it is as noisy as a squared Gaussian.
        Scaling(
            "noisy",
            sum_over(w0_mu, j, r) ** 2,
            Theta(m * sigma_0**2 * mu**2),
            on=tiny,
            ladders=[Ladder(m, [1, 2, 4, 8])],
            horizon=0,
        ),
        Scaling(
            "steady",
            sum_over(xi_norm2, i),
            Theta(n * sigma_p**2 * d),
            on=tiny.but({d: 200}),
            ladders=[Ladder(n, [1, 2, 4, 8]), Ladder(d, [1, 2, 4, 8])],
            horizon=0,
        ),
        Asymptotic("sum", Theta(n**2).contains(n**2 + n)),
    ],
)

# Long enough for a bin to have the 10,000 steps that can refute, under any profile.
_along_flips: dict[str, Any] = {"on": tiny, "during": (0, 500), "horizon": 500, "rest": 0}

flipped = (1 - flip) / 2

# The mean of a flip is 1 - 2p. A margin is known before its flip is drawn, so its square times this is fair.
fair = 1 + (flip - (1 - 2 * p)) / 4

martingales = Claim(
    "martingale",
    "Squared distances whose drift is exactly 0, and one that falls",
    statement=[
        # It is 0 or 1, so always 1/2 from a centre of 1/2, and no other centre will do.
        ExpectedDrift(
            "next-flip", flipped, changes=[(-flipped, 1 - p), (1 - flipped, p)], unit=1, **_along_flips
        ),
        ObservedDrift(
            "fair-bet", margins, change=margins * (sqrt(fair) - 1), centre=0, unit=1, **_along_flips
        ),
        # Errors go only where a check passes, which takes a drift below 0 and no rarely visited bin.
        ObservedDrift(
            "losing-bet",
            Abs(margins),
            change=Abs(margins) * (sqrt(fair / 2) - 1),
            centre=0,
            unit=100,
            **_along_flips,
        ),
    ],
)

TRUTHS = (exact_chances, exact_chances_inside, ties, exact_exponents, martingales)
