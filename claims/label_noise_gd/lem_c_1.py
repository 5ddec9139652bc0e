"""Lemma C.1: a filter's inner products with the data are its coefficients, up to small cross terms."""

from dataclasses import replace
from typing import Any

from sympy import Abs, Eq, log, sqrt, symbols

from theorycheck import Claim, Family, Identity, Inequality, Observable, Probe, define, for_all, sum_over

from .network import at_every_step, mu_vector, w, w0, xi, xi_squared
from .scalars import cross_bound
from .settings import label_noise, plain_gd
from .stages import T1, T_star, followed, surely
from .symbols import cross_term_max, d, delta, gamma, i, i2, j, k, mu, n, r, rho, rho_i2, sigma_p

xi_i2 = Observable("xi", [i2, k], "the noise of a second sample", fixed=True)

noise_residual = Abs(sum_over((w - w0) * xi, k) - rho)
signal_residual = Abs(sum_over((w - w0) * j * mu_vector, k) - gamma)
overlap = sum_over(mu_vector * xi, k)
other_samples = sum_over(rho_i2 * sum_over(xi_i2 * xi, k) / sum_over(xi_i2**2, k), i2) - rho

alpha, one_rho, inner, norm2 = symbols("alpha rho inner xi_norm2")
# moved is <w - w0, xi_i>.
moved, other_rho = symbols("moved rho_other")
_two_samples = {"Eq (3)": Eq(moved, one_rho + other_rho * inner / norm2), "a norm": norm2 > 0}


def _cross_terms_up_to(name: str, end: Any, on: Family, algorithm: str) -> Probe:
    bound = for_all(cross_term_max <= cross_bound, during=(0, T_star))
    return Probe(
        name,
        bound.xreplace({T_star: define("T_star", end)}),
        on=on.but({delta: "0.2"}),
        probability=surely,
        horizon=end,
        where=f"Lemma C.1, first line, {algorithm}",
        note=(
            "T* is a time in the second stage that runs reach; the steps cover any T*. The bound of "
            "delta = 0.2, with the probability of delta = 1/d, asks no less than any delta between them."
        ),
    )


claim = Claim(
    "lem-c.1",
    "Inner products against coefficients",
    uses=["eq-3", "lem-b.1"],
    cites=["prop-4.1"],
    note=(
        "It supposes Eq (7) and (8), whose signs label noise breaks. Its proof needs only |rho| <= alpha, "
        "and the condition on d of Lemma B.1."
    ),
    statement=[
        _cross_terms_up_to("noise", 3 * T1, plain_gd, "for plain GD"),
        _cross_terms_up_to("noise-with-flips", followed, label_noise, "for label noise"),
        at_every_step(
            "signal",
            for_all(Eq(signal_residual, 0), j, r),
            "Lemma C.1, second line",
            "gamma is fitted to the real weights by least squares.",
        ),
    ],
    steps=[
        replace(
            at_every_step(
                "cross-terms",
                for_all(Eq(noise_residual, Abs(j * gamma * overlap / mu**2 + other_samples)), j, r, i),
                "C.1, equality (a)",
                "With the index i' on rho.",
            ),
            covers=[1],
        ),
        Identity(
            "cross-term-index",
            Eq(Abs(moved - one_rho), Abs(one_rho * inner / norm2)),
            given={
                **_two_samples,
                "the samples are nearly orthogonal": 100 * Abs(inner) <= norm2,
                "both are of the neuron's class": (one_rho > 0)
                & (one_rho <= 2)
                & (other_rho > 0)
                & (other_rho <= 2),
            },
            covers=[1],
            where="Proof of Lemma C.1, equality (a), for two samples",
            typo=True,
            note="The sum over i' in equality (a) has the index i on rho, where Eq (3) gives i'.",
            repair=Identity(
                "cross-term-other-index",
                Eq(Abs(moved - one_rho), Abs(other_rho * inner / norm2)),
                given=_two_samples,
                where="Proof of Lemma C.1, with i' on rho",
            ),
        ),
        Inequality(
            "cross-terms-are-small",
            (n - 1) * Abs(one_rho * inner / norm2) <= 8 * sqrt(log(4 * n**2 / delta) / d) * n * alpha,
            given={
                "Eq (7) and (8)": Abs(one_rho) <= alpha,
                "Lemma B.1, norms": norm2 >= sigma_p**2 * d / 2,
                "Lemma B.1, pairs": Abs(inner) <= 2 * sigma_p**2 * sqrt(d * log(4 * n**2 / delta)),
                "a probability": delta < 1,
            },
            covers=[2],
            where="C.1, inequality (b)",
            note="The largest of the n - 1 terms stands for each. The signal's term is 0.",
        ),
        replace(
            at_every_step(
                "noise-is-orthogonal",
                for_all(
                    Eq(signal_residual, Abs(sum_over(rho * overlap / xi_squared, i)))
                    & Eq(sum_over(rho * overlap / xi_squared, i), 0),
                    j,
                    r,
                ),
                "C.1, the projection on the signal",
            ),
            supports="signal",
            covers=[3],
        ),
    ],
    displays=3,
)
