"""Assumption 3.1 can be met, and does what the five remarks after it say."""

from dataclasses import replace
from typing import Any

from sympy import Max, Rational, Symbol, ceiling, log

from theorycheck import (
    Asymptotic,
    BinomialLowerTail,
    Claim,
    Inequality,
    Misprint,
    O,
    Omega,
    Probe,
    Readings,
    Satisfiable,
    TailBound,
    expectation,
    for_all,
    max_over,
    union_bound,
)

from .assumption import assumption_3_1
from .concentration import norm_is_off, signal_is_missed, strays
from .lem_e_2 import least_sigma_0
from .settings import label_noise, to_the_end
from .stages import plain_T, short_T1, surely, within_reach
from .symbols import (
    d,
    delta,
    eta,
    gamma_max,
    i,
    m,
    mu,
    n,
    p,
    rho_bar_max,
    rho_under_abs_max,
    sigma_0,
    sigma_p,
    start_size,
)

largest_coefficient = Max(gamma_max, max_over(rho_bar_max, i), rho_under_abs_max)
epsilon, alpha = Symbol("epsilon"), Symbol("alpha")


def _far_from_its_mean(trials: Any) -> Any:
    """The chance that the number of flips is off its mean by half or more, as in Lemmas B.3 and B.4."""
    return strays(trials, p, p * trials / 2)


claim = Claim(
    "asm-3.1",
    "The assumption can be met; the remarks on it",
    assumes=assumption_3_1,
    cites=["prop-4.1", "lem-4.3/loss", "lem-b.1", "lem-b.2", "lem-b.3", "lem-b.4", "lem-e.2"],
    note=(
        "The remarks are informal, so each check is our reading of one. The second names no property, and we "
        "try three that Appendix B gives. The checks low-snr, small-start, anti-concentration and "
        "labels-keep-their-sign only confirm that an item has the form that its remark needs."
    ),
    statement=[
        Satisfiable("satisfiable", on=label_noise, where="Assumption 3.1"),
        Asymptotic(
            "low-snr",
            O(eta * sigma_p**2 * d / (n * m), tilde=True).contains(eta * mu**2 / m),
            given=assumption_3_1.as_orders("snr"),
            where="First remark: the signal's rate in Eq (4) against the noise's in Eq (5)",
        ),
        TailBound(
            "noise-norms",
            union_bound(n, norm_is_off) <= 1 / d,
            on=label_noise,
            where="Second remark, for the norms of Lemma B.1",
        ),
        TailBound(
            "initial-signal",
            union_bound(2, signal_is_missed) <= 1 / d,
            on=label_noise,
            where="Second remark, for the largest initial signal of Lemma B.2",
        ),
        TailBound(
            "both-classes",
            union_bound(2, BinomialLowerTail(n, Rational(1, 2), n / 4)) <= 1 / d,
            on=replace(label_noise, given={"n is logarithmic": n >= 8 * log(2 * d)}),
            where="Second remark, for the sizes of the classes, at n >= 8*log(2*d)",
        ),
        Probe(
            "bounded-iterates",
            for_all(largest_coefficient <= 4 * log(plain_T), during=(0, plain_T)),
            on=to_the_end,
            probability=surely,
            horizon=within_reach(plain_T),
            where="Third remark, with the bound of Proposition 4.1 and the time of Theorem 3.2",
            note="The remark is about sizes under plain GD. prop-4.1 checks the signs, and label noise.",
        ),
        Asymptotic(
            "small-start",
            O(1, tilde=True).contains(start_size),
            given=assumption_3_1.as_orders("sigma_0-upper"),
            where="Fourth remark, the upper bound on sigma_0",
            note="lem-4.3/loss checks the convergence that this bound is for.",
        ),
        Asymptotic(
            "anti-concentration",
            Omega(least_sigma_0(alpha), tilde=True).contains(sigma_0),
            given={
                **assumption_3_1.as_orders("sigma_0-lower"),
                "alpha is a logarithm": O(1, tilde=True).contains(alpha),
                "delta is a probability": delta < 1,
            },
            where="Fourth remark, against the condition of Lemma E.2",
        ),
        Readings(
            "flips-concentrate",
            [
                TailBound("over-samples", _far_from_its_mean(n) <= 1 / d, on=label_noise),
                TailBound(
                    "over-steps",
                    union_bound(n, _far_from_its_mean(ceiling(short_T1))) <= 1 / d,
                    on=label_noise,
                ),
            ],
            where="Fifth remark, the lower bound on p",
            note=(
                "Section 4.3 derives the bound from one sample's flips over the first stage. The flips of "
                "one step, which Lemma B.3 counts, need a large n*p^2, which the assumption does not give."
            ),
        ),
        Inequality(
            "labels-keep-their-sign",
            expectation(epsilon, epsilon, [(1, 1 - p), (-1, p)]) > 0,
            given=assumption_3_1.as_orders("p-upper"),
            where="Fifth remark, the upper bound on p",
        ),
    ],
    misprints=[
        Misprint(
            "Assumption 3.1",
            "The tildes are never defined. The remarks speak of logarithms of d, but Proposition 4.1 and "
            "Lemma E.1 need them to hide log(1/eta) too.",
        ),
    ],
)
