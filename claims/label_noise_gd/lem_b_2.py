"""Lemma B.2: how large the initial filters are along the signal and along the noise."""

from dataclasses import replace
from typing import Any

from sympy import Abs, Rational, Symbol, erf, exp, log, sqrt

from theorycheck import (
    Claim,
    GaussianTail,
    Inequality,
    Probe,
    TailBound,
    define,
    for_all,
    max_over,
    union_bound,
)

from .assumption import assumption_3_1
from .concentration import norm_is_off, signal_is_missed
from .settings import plain_gd, sec_5
from .stages import DELTAS
from .symbols import delta, i, j, m, mu, n, r, sigma_0, start_size, w0_mu, w0_xi

signal_reach = sqrt(2 * log(8 * m / delta))
noise_reach = 2 * sqrt(log(8 * m * n / delta))
best_signal, best_noise = max_over(j * w0_mu, r), max_over(j * w0_xi, r)

# Given xi_i, each <w0, xi_i> is Gaussian, and the first line of Lemma B.1 puts its variance between 1/2 and
# 3/2 of start_size^2.
risk = (
    union_bound(2 * m, 2 * GaussianTail(signal_reach))
    + union_bound(n, norm_is_off)
    + union_bound(2 * m * n, 2 * GaussianTail(noise_reach / sqrt(Rational(3, 2))))
    + union_bound(2, signal_is_missed)
    + union_bound(2 * n, (1 - GaussianTail(sqrt(2) / 4)) ** m)
)

narrow = replace(sec_5.but({m: 10, delta: "0.2"}), name="sec-5 with m = 10")

# Whatever constant C the hypothesis on m hides, these sizes meet it at delta = 1/5.
C = Symbol("C")
some_m = define("m", 2 * C)
some_n = define("n", 2 ** (2 * C))

ONE_DELTA = (
    "The bound is nearly tight, so runs do break it now and then, and they resolve only the largest delta. "
    "The exact tails of all-lines cover the others."
)


def _on_runs(name: str, relation: Any, where: str, *, tight: bool = False) -> Probe:
    return Probe(
        name,
        relation,
        on=plain_gd,
        probability=1 - delta,
        horizon=0,
        sweep={delta: DELTAS[:1] if tight else DELTAS},
        where=f"Lemma B.2, {where}",
        note=ONE_DELTA if tight else "",
    )


claim = Claim(
    "lem-b.2",
    "The initial filters against the signal and the noise",
    assumes=assumption_3_1,
    cites=["lem-b.1"],
    note=(
        "The paper quotes this lemma and gives no proof. It is judged under Assumption 3.1, which is in "
        "force wherever it is used. Only the check width takes it on its own hypotheses."
    ),
    statement=[
        _on_runs(
            "signal", for_all(Abs(w0_mu) <= signal_reach * sigma_0 * mu, j, r), "first line", tight=True
        ),
        _on_runs("noise", for_all(Abs(w0_xi) <= noise_reach * start_size, j, r, i), "second line"),
        _on_runs(
            "largest-signal",
            for_all((best_signal >= sigma_0 * mu / 2) & (best_signal <= signal_reach * sigma_0 * mu), j),
            "third line",
            tight=True,
        ),
        _on_runs(
            "largest-noise",
            for_all((best_noise >= start_size / 4) & (best_noise <= noise_reach * start_size), j, i),
            "fourth line",
        ),
        TailBound(
            "all-lines",
            risk <= delta,
            on=plain_gd,
            sweep={delta: DELTAS},
            where="Lemma B.2, all four lines as one event, by exact tails",
        ),
        # As d grows the products become independent, and a sample has none above 0 with chance 2^-m.
        Inequality(
            "width",
            exp(-some_n / 2**some_m) >= 1 - delta,
            given={"the lemma's hypothesis": some_m >= C * log(1 / delta)},
            for_some={C: C >= 1},
            against={delta: Rational(1, 5)},
            where="Lemma B.2, the condition on m",
            note=(
                "Lemma B.2 asks for m of order log(1/delta), but its last lower bound must hold for each of "
                "n samples, which takes log(n/delta). Assumption 3.1 gives enough wherever the lemma is "
                "used. The left side bounds the chance of no violation when d is very large."
            ),
            fix="Ask for m of order log(n/delta).",
            repair=Inequality(
                "width-with-n",
                2 * n * ((1 + erf(Rational(1, 4))) / 2) ** m <= delta / 4,
                given={
                    "m is at least a logarithm": m >= 3 * log(8 * n / delta),
                    "delta is a probability": delta <= 1,
                },
                where="Lemma B.2, the chance that the last lower bound is missed",
            ),
        ),
        Probe(
            "own-hypothesis",
            for_all(best_noise >= start_size / 4, j, i),
            on=narrow,
            probability=1 - delta,
            horizon=0,
            where="Lemma B.2, fourth line, with m above 6*log(1/delta) and without Assumption 3.1",
            note="One case of width, on real draws. No proof uses the lemma here.",
        ),
    ],
)
