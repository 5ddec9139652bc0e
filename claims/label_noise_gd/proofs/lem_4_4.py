"""The proof of Lemma 4.4, at the end of Appendix E.1: lines 1 to 4, on the noise."""

from typing import Any

from sympy import Abs, Eq, Rational, exp, log, sqrt, symbols

from theorycheck import (
    Asymptotic,
    Inequality,
    O,
    Probe,
    define,
    exact,
)

from ..least_slope import c0, few_flips, largest_C_0, proofs_T1
from ..lem_e_2 import room
from ..scalars import alpha
from ..settings import label_noise
from ..stages import DELTAS, T1
from ..symbols import delta, m, n, rho_under_abs_max, start_size, tau
from .lem_4_4_restart import REPAIRS

# For the solver: x is sigma_0*sigma_p*sqrt(d), and z is the rate C_0/(2*tau).
A, bar, start, b, x, z, step = symbols("A rho_bar start beta_bar x z step")
X_NOTE = "x is sigma_0*sigma_p*sqrt(d), and z is C_0/(2*tau)."
largest = symbols("largest_start")
BY_DEFINITION = {
    "the definition of A": Eq(A, bar + start - exact("0.4") * b / room),
    "the largest |<w0, xi>|": Abs(start) <= largest,
    "Lemma B.2": b > 0,
}
RATE = {"z > 0": z > 0, "t >= 0": step >= 0}

promised = define(
    "promised", (1 + largest_C_0 / (2 * tau)) ** proofs_T1(largest_C_0) * exact("0.15") * start_size
)


def _noise_bound(time: Any, size: Any) -> Any:
    return 3 * time / tau * sqrt(log(8 * m * n / delta)) * size


STEPS = [
    Inequality(
        "stage-is-too-long",
        promised <= alpha + 2 * sqrt(log(8 * m * n / delta)) * start_size,
        on=few_flips,
        covers=[1],
        supports="i",
        where="Proof of Lemma 4.4, lines 1 and 2 at its T1, against Proposition 4.1 and Lemma B.2",
        note=(
            "Lemma E.3 is used well past its own T1, where no C_0 bounds the loss's slope any longer. It "
            "would put rho_bar near 60/(sigma_0*sigma_p*sqrt(d)), against the logarithmic cap of Proposition "
            "4.1. The slope is bounded while a sample's rho_bar is at most 1, but under label noise rho_bar "
            "can fall again. Part (i) follows by one more argument: run that of Lemma E.3 from the last step "
            "at which rho_bar was over 1."
        ),
        repair=REPAIRS,
    ),
    Inequality(
        "start-of-a",
        start - exact("0.4") * b / room >= exact("0.6") * b,
        given={"the neuron leads": start >= b, "Lemma B.2": b > 0},
        covers=[1],
        supports="i",
        where="Proof of Lemma 4.4, first inequality for A, less the common factor",
    ),
    Inequality(
        "start-size",
        (1 + z) ** step * exact("0.6") * b >= (1 + z) ** step * exact("0.15") * x,
        given={"z > 0": z > 0, "Lemma B.2": b >= x / 4},
        covers=[2],
        supports="i",
        where="Proof of Lemma 4.4, second inequality for A",
        note=X_NOTE,
    ),
    Inequality(
        "exponential",
        (1 + z) ** step >= exp(z * step / 2),
        given={**RATE, "z <= 2": z <= 2},
        covers=[3],
        supports="i",
        where="Proof of Lemma 4.4, third inequality for A, less the common factor",
        note="z is C_0/(2*tau).",
    ),
    Inequality(
        "reaches-one",
        exp(c0 / (4 * tau) * proofs_T1(c0)) * exact("0.15") * start_size >= 1,
        given={"C_0 is positive": c0 > 0},
        supports="i",
        where="Proof of Lemma 4.4, the choice of T1",
    ),
    Inequality(
        "from-a-to-rho",
        bar >= A - largest + exact("0.4") * b,
        given={
            **BY_DEFINITION,
            "the neuron leads": start >= b,
            "it has memorised": (bar >= 1) & (bar <= 3),
            "the start is small": largest <= Rational(1, 10),
        },
        supports="i",
        where="Proof of Lemma 4.4, rho_bar from A",
        typo=True,
        note=(
            "In going from A back to rho_bar the proof adds 0.4*beta_bar, where the definition of A has "
            "0.4*beta_bar/d^(1/4). The term is not needed, since the initial weights are small."
        ),
        repair=Inequality(
            "from-a-to-rho-by-definition",
            bar >= A - largest + exact("0.4") * b / room,
            given=BY_DEFINITION,
            where="Proof of Lemma 4.4, with the d^(1/4)",
        ),
    ),
    Probe(
        "noise-sum",
        rho_under_abs_max.at(T1) <= _noise_bound(T1, start_size),
        on=label_noise,
        horizon=T1,
        probability=1 - delta,
        sweep={delta: DELTAS},
        covers=[4],
        supports="ii",
        where="Proof of Lemma 4.4, the bound on rho, with the constant 4 in T1",
        note=(
            "Lemma D.2 is proved for plain GD, from the sign that Proposition 4.1 claims for both "
            "algorithms. So its bound is measured here with label noise."
        ),
    ),
    Asymptotic(
        "noise-order",
        O(start_size, tilde=True).contains(_noise_bound(proofs_T1(c0), start_size)),
        given={
            "C_0 is a constant": O(c0).contains(1),
            "the start is small": start_size <= 1,
            "delta is a probability": delta < 1,
        },
        covers=[4],
        supports="ii",
        where="Proof of Lemma 4.4, the order of that bound",
    ),
]
