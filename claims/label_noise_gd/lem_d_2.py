"""Lemma D.2: under plain GD the noise coefficients of the other class stay near the initial scale."""

from dataclasses import replace
from typing import Any

from sympy import Abs, Eq, Max, Rational, log, sqrt, symbols

from theorycheck import Asymptotic, Claim, Inequality, O, Probe, Scaling, indicator, max_over

from .assumption import assumption_3_1
from .ladders import far_in_sigma_0
from .scalars import cross_bound
from .settings import plain_gd
from .stages import DELTAS, short_T1
from .symbols import d, delta, eta, i, j, m, n, r, rho_under_abs_max, sigma_p, start_size, w0_xi, y

gain = eta * sigma_p**2 * d / (n * m)
usual_start = sqrt(log(8 * m * n / delta)) * start_size

many_neurons = replace(
    plain_gd.but({d: 10**20, n: 400, m: 200}), name="plain-gd, with n = 400, m = 200 and d = 1e20"
)
"""Here Lemma C.1's bound is far below the initial activations."""


def summed_bound(name: str, end: Any, **options: Any) -> Probe:
    """The bound that the telescoping sum gives at the time `end`."""
    return Probe(
        name,
        rho_under_abs_max.at(end) <= 3 * gain * end * usual_start,
        on=plain_gd,
        probability=1 - delta,
        horizon=end,
        sweep={delta: DELTAS},
        **options,
    )


def summed_order(name: str, end: Any, constant: int = 3, **options: Any) -> Asymptotic:
    """That bound is of the order that the lemma states."""
    return Asymptotic(
        name,
        O(start_size, tilde=True).contains(constant * gain * end * usual_start),
        given={"delta is a probability": delta < 1},
        **options,
    )


largest_start = max_over(w0_xi * indicator(Eq(y, -j)), j, r, i)

# One neuron and one sample of the other class: start is <w0, xi>, now is <w, xi>, and slope is l'.
under, start, now, slope, norm2, cross, usual = symbols("rho_under start now slope xi_norm2 cross usual")
push = eta / (n * m) * 2 * Max(0, now) * norm2
active = 2 * Max(0, start + 2 * cross + under)

claim = Claim(
    "lem-d.2",
    "Plain GD, upper bound on the other class's noise coefficients",
    assumes=assumption_3_1,
    uses=[
        "eq-3",
        "prop-4.1/plain-sign-rho-under",
        "prop-4.1/plain-sizes",
        "lem-b.1",
        "lem-b.2/noise",
        "lem-c.1/noise",
    ],
    displays=4,
    statement=[
        Scaling(
            "bound",
            max_over(rho_under_abs_max, during=(0, short_T1)),
            O(start_size, tilde=True),
            on=plain_gd,
            ladders=[far_in_sigma_0],
            horizon=short_T1,
            seeds_factor=0.25,
            where="Lemma D.2",
        ),
    ],
    steps=[
        Inequality(
            "slope-at-most-one",
            Abs(under + slope * push) <= Abs(under) + push,
            given={"|l'| <= 1": Abs(slope) <= 1, "a norm": norm2 >= 0},
            covers=[1],
            supports="bound",
            where="Proof of Lemma D.2, inequality (a)",
        ),
        Inequality(
            "activation",
            push <= Rational(3, 2) * gain * active,
            given={
                "Lemma B.1": norm2 <= 3 * sigma_p**2 * d / 2,
                "Lemma C.1": Abs(now - start - under) <= cross,
            },
            covers=[2],
            supports="bound",
            where="Proof of Lemma D.2, inequality (b)",
        ),
        Probe(
            "increment",
            Rational(3, 2) * gain * 2 * Max(0, largest_start + 2 * cross_bound) <= 3 * gain * usual_start,
            on=many_neurons,
            probability=1 - delta,
            horizon=0,
            sweep={delta: DELTAS},
            covers=[3],
            supports="bound",
            where="Proof of Lemma D.2, inequality (c), at t = 0",
            note=(
                "Inequality (c) in the proof of Lemma D.2 takes half of Lemma B.2's bound on <w0, xi>, and "
                "leaves out the cross term. With 9 in place of its constant 3 it holds, and the lemma is "
                "unchanged."
            ),
            repair=[
                Inequality(
                    "increment-with-9",
                    Rational(3, 2) * gain * active <= 9 * gain * usual,
                    given={
                        "Lemma B.2": Abs(start) <= 2 * usual,
                        "Proposition 4.1": under <= 0,
                        "the cross term is small": 2 * cross <= usual,
                    },
                    where="Proof of Lemma D.2",
                ),
                Asymptotic(
                    "cross-term-is-small",
                    O(start_size / d ** Rational(1, 4), tilde=True).contains(n / sqrt(d)),
                    given=assumption_3_1.as_orders("sigma_0-lower"),
                    where="Proof of Lemma D.2",
                    note="Lemma C.1's bound is n/sqrt(d) times logarithms, so a power of d is to spare.",
                ),
                summed_order("order-with-9", short_T1, 9, where="Proof of Lemma D.2"),
            ],
        ),
        summed_bound(
            "sum", short_T1, covers=[4], supports="bound", where="Proof of Lemma D.2, the telescoping sum"
        ),
        summed_order(
            "order", short_T1, covers=[4], supports="bound", where="Proof of Lemma D.2, the order of that sum"
        ),
    ],
)
