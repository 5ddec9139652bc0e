"""The proof of Lemma E.1, lines 7 to 10: how many labels of one class are kept, and how many flipped."""

from typing import Any

from sympy import log, sqrt, symbols

from theorycheck import Asymptotic, BinomialLowerTail, Inequality, Omega, Readings, TailBound, Theta, o

from ..least_slope import POSSIBLE, c0, few_flips
from ..stages import T_star
from ..symbols import d, delta, eta, n, p

kept, flipped, L = symbols("kept flipped L")

log_term = log(8 * T_star / delta)
L_NOTE = "L is log(8*T_star/delta)."
LEMMA_B_3 = {
    "L is positive": L > 0,
    "Lemma B.3, kept": kept >= (1 - p) * n / 2 - sqrt(n * L / 2),
    "Lemma B.3, flipped": flipped <= p * n / 2 + sqrt(n * L / 2),
}
CONDITIONS = {**POSSIBLE, "p is small": p < c0 / 6, "n is large": n >= 72 * L / c0**2}
least_ratio = ((1 - p) * n - sqrt(2 * n * L)) / (p * n + sqrt(2 * n * L))

# Proposition 4.1 has T* = P/eta for a polynomial P, and Lemma 4.4 needs delta = 1/d.
log_P, log_time = symbols("log_P"), log(1 / eta)


def _enough_if(name: str, hidden: Any) -> Asymptotic:
    """The proof's condition on n, if item 2 of the assumption hides this logarithm."""
    return Asymptotic(
        name,
        Omega(72 * (log(8 * d) + log_P + log_time) / c0**2).contains(n),
        given={
            "item 2": Omega(hidden).contains(n),
            "C_0 is a constant": Theta(1).contains(c0),
            "d grows": o(d).contains(1),
            "P is a power of d or more": Omega(log(d)).contains(log_P),
            "n grows": o(n).contains(1),
            "eta is small": eta <= 1,
        },
    )


def _fewer_kept_than(count: Any) -> Any:
    return BinomialLowerTail(n, (1 - p) / 2, count - 1)


STEPS = [
    Inequality(
        "ratio",
        kept / flipped >= least_ratio,
        given={**LEMMA_B_3, "a label is flipped": flipped > 0, "a count": kept >= 0},
        covers=[7],
        supports="growth",
        where="Proof of Lemma E.1, the ratio of the counts",
        note=L_NOTE,
    ),
    TailBound(
        "kept-count",
        _fewer_kept_than((1 - p) * n - sqrt(2 * n * log_term)) <= delta,
        on=few_flips,
        covers=[8],
        supports="growth",
        where="Proof of Lemma E.1, the count of kept labels in one class, at one step",
        note=(
            "The proof bounds the kept labels of one class from below by nearly (1 - p)*n, but a class has "
            "only about n/2 samples. Lemma B.3 gives half of that bound, and the n/4 that the proof needs "
            "still follows."
        ),
        repair=[
            TailBound(
                "kept-count-halved",
                2 * T_star * _fewer_kept_than(((1 - p) * n - sqrt(2 * n * log_term)) / 2) <= delta,
                on=few_flips,
                where="Proof of Lemma E.1, with half of the bound, for both classes and every step",
            ),
            Inequality(
                "quarter-from-half",
                ((1 - p) * n - sqrt(2 * n * L)) / 2 >= n / 4,
                given={**CONDITIONS, "L is positive": L > 0},
                where="Proof of Lemma E.1, line 10 from half of the bound",
                note=L_NOTE,
            ),
        ],
    ),
    Readings(
        "enough-samples",
        [_enough_if("with-log-eta", log_P + log_time), _enough_if("without-log-eta", log_P)],
        supports="growth",
        where="Proof of Lemma E.1, the condition on n",
        note=(
            "The proof needs n to exceed a multiple of log(T_star/delta), where T_star is a polynomial P "
            "over eta. Item 2 of Assumption 3.1 gives that only if its tilde, which the paper does not "
            "define, may hide log(1/eta)."
        ),
    ),
    Inequality(
        "ratio-is-large",
        least_ratio >= 2 / c0,
        given={**CONDITIONS, "L is positive": L > 0},
        covers=[9],
        supports="growth",
        where="Proof of Lemma E.1, the ratio under the conditions on p and n",
        note=L_NOTE,
    ),
    Inequality(
        "quarter",
        kept >= n / 4,
        given={**CONDITIONS, "L is positive": L > 0, "Lemma B.3": LEMMA_B_3["Lemma B.3, kept"]},
        covers=[10],
        supports="growth",
        where="Proof of Lemma E.1, the count under the conditions on p and n",
        note=L_NOTE,
    ),
]
