"""Lines 25 to 30 of the proof of Theorem 3.3: the tail bound on the test error."""

from typing import Any

from sympy import Eq, Rational, exp, sqrt, symbols

from theorycheck import Inequality, define

from ..symbols import d, n, sigma_p

g, mean_g, own_noise, signal, wrong_signal = symbols("g mean_g own_noise signal wrong_signal")
c, tau, lipschitz, bound, norm2, C, C1 = symbols("c tau lipschitz bound norm2 C C1")

norm_bound = 4 * n * C / (sigma_p**2 * d)
exponent = define("exponent", C1**2 * d / (12**2 * n**2 * C**2))
_positive = {"the constants are positive": (C > 0) & (C1 > 0)}


def _deviations(level: Any, size: Any) -> Any:
    return (level - sigma_p**2 / 2 * size) / (3 * sigma_p**2 * sqrt(d) * size)


STEPS = [
    Inequality(
        "error-needs-noise",
        g - mean_g >= signal - mean_g,
        given={
            "the point is misclassified": g - own_noise >= signal - wrong_signal,
            "activations are not negative": own_noise >= 0,
            "line 9": Eq(wrong_signal, 0),
        },
        covers=[25, 26],
        where="Appendix E.3, the event that contains every error",
    ),
    Inequality(
        "constant-put-in",
        exp(-c * tau**2 / (sigma_p * lipschitz) ** 2) <= exp(-c * tau**2 / (sigma_p * bound) ** 2),
        given={"c is positive": c > 0, "line 18": (lipschitz > 0) & (lipschitz <= bound)},
        covers=[27],
        where="Appendix E.3, the quoted theorem with the bound on the Lipschitz constant",
    ),
    Inequality(
        "norm-put-in",
        sqrt(c) * _deviations(signal, norm2) >= _deviations(C1, bound),
        given={
            "c is at most 1": (c > 0) & (c <= 1),
            "C1 absorbs c": (C1 > 0) & (C1 <= sqrt(c) * signal),
            "line 23": (norm2 > 0) & (norm2 <= bound),
        },
        covers=[28],
        where="Appendix E.3, the two exponents' roots, for means over neurons; bound is 4*n*C/(sigma_p^2*d)",
        note="The line drops c. The paper does not define C1, so it can take c in.",
    ),
    Inequality(
        "square",
        exponent - _deviations(C1, norm_bound) ** 2 <= 1 / (36 * d),
        given={"C and C1 are of order 1": (C >= 1) & (C <= 10) & (C1 >= Rational(1, 10)) & (C1 <= 1)},
        covers=[29],
        where="Appendix E.3, the square expanded, in logarithms",
        note=(
            "The factor exp(1/(36*d)) should be exp(C1/(36*n*C)), since expanding the square leaves a cross "
            "term. That is still below 2 for large n."
        ),
        repair=[
            Inequality(
                "square-with-cross-term",
                exp(-(_deviations(C1, norm_bound) ** 2)) <= exp(C1 / (36 * n * C)) * exp(-exponent),
                given=_positive,
            ),
            Inequality(
                "cross-term-below-two",
                exp(C1 / (36 * n * C)) <= 2,
                given=_positive | {"n is large": 24 * n * C >= C1},
            ),
        ],
    ),
    Inequality(
        "factor-two",
        exp(1 / (36 * d)) * exp(-exponent) <= 2 * exp(-exponent),
        given=_positive,
        covers=[30],
        where="Appendix E.3, last line",
    ),
]
