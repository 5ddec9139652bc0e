"""Lemma D.5: three facts about the second stage of plain GD. The paper quotes them without a proof."""

from typing import Any

from sympy import Abs, Eq, Max, Rational, exp, log, sqrt, symbols

from theorycheck import (
    Claim,
    Constant,
    Inequality,
    Ladder,
    O,
    Probe,
    Scaling,
    at,
    define,
    for_all,
    max_over,
    snapshots,
    sum_over,
)

from .assumption import assumption_3_1
from .lem_d_3 import clear_start
from .reference_weights import T2, distance2, star_output, star_xi, while_fitting
from .scalars import alpha, cross_bound
from .settings import plain_gd, to_the_end
from .stages import T1, TARGETS, surely, within_reach
from .symbols import d, eps, eta, grad_norm2, i, j, m, n, r, sigma_0, sigma_p, train_loss, w0_mu, w_xi, y

in_n = Ladder(n, [1, "5/4", "3/2", 2])
in_m = Ladder(m, [1, "3/2", 2, 3])
in_noise = Ladder(sigma_p**2 * d, [1, 4, 16, 64], moves={d: 2, sigma_0: -1, eta: -2})

C = Constant(
    "C",
    "the constant of the first line, from T1",
    calibrate=at(grad_norm2 / train_loss, T1) / (sigma_p**2 * d),
)


def _least_share(sign: Any, activation: Any, star: Any, cross: Any, signal: Any, cap: Any) -> Any:
    """The least that one neuron can add to m y <grad f, W*> from now on. `sign` is y j."""
    return sign * 2 * Max(0, activation - 2 * sign * cross) * star - 2 * (Abs(signal) + cap) * Abs(signal)


least_output = define(
    "least_output", sum_over(_least_share(j * y, w_xi, star_xi, cross_bound, w0_mu, alpha), j, r) / m
)

# One sample: z is its margin, F_other the other class's output, and G the squared norm of grad f.
z, F_other, G = symbols("z F_other G")
# One neuron: <w, xi> at T1 and now, <w*, xi>, the change of rho between those times, y <w0, mu>, and gamma.
then, now, star, change, signal, g = symbols("then now star change signal gamma")
sign, cross, cap = symbols("sign cross alpha")

claim = Claim(
    "lem-d.5",
    "Plain GD, second stage: the gradient and the reference weights",
    assumes=assumption_3_1,
    cites=["prop-4.1/plain-sizes", "lem-b.1", "lem-c.1/noise"],
    note=(
        "W* is as the proof of Lemma 4.3 defines it: every filter gets every noise vector, whatever its "
        "class. T1 has the constant 4, and the probability is that of Lemma 4.2. Runs measure gradients at "
        "snapshots only. Two arguments of ours, from Proposition 4.1 and Lemmas B.1 and C.1, cover every t."
    ),
    statement=[
        Scaling(
            "gradient",
            max_over(grad_norm2 / train_loss, during=while_fitting),
            O(sigma_p**2 * d),
            on=plain_gd,
            ladders=[in_noise, in_n, in_m],
            horizon=2 * T1,
            where="Lemma D.5, first line, at snapshots up to 2*T1",
        ),
        Probe(
            "gradient-later",
            for_all(grad_norm2 <= C * sigma_p**2 * d * train_loss, during=snapshots(T1, T2)),
            on=to_the_end,
            probability=surely,
            horizon=within_reach(T2),
            where="Lemma D.5, first line, at snapshots up to T2",
            note="The ladders cannot afford T2, so the rest of the window is tried with one constant.",
        ),
        Inequality(
            "gradient-at-every-step",
            G / (1 + exp(z)) ** 2 <= 6 * sigma_p**2 * d * log(1 + exp(-z)),
            given={
                "the squared ReLU, and Lemma B.1": G <= 6 * sigma_p**2 * d * (z + 2 * F_other),
                "Proposition 4.1 and Lemma C.1": F_other <= 1,
            },
            where="Lemma D.5, first line, for every t",
            note=(
                "One sample; by convexity the mean over samples follows. G is at most 4/m times the larger "
                "patch's squared norm, times the sum of both classes' outputs."
            ),
        ),
        Scaling(
            "distance",
            sqrt(at(distance2, T1)),
            O(m ** Rational(3, 2) * sqrt(n) / (sigma_p * sqrt(d)), tilde=True),
            on=plain_gd.but({eps: "0.05"}),
            ladders=[in_noise, in_n, in_m],
            horizon=T1,
            seeds_factor=0.25,
            where="Lemma D.5, second line",
        ),
        Probe(
            "reference-margin",
            for_all(y * star_output >= 2 * log(2 / eps), i, during=snapshots(T1, T2)),
            on=to_the_end,
            probability=surely,
            horizon=within_reach(T2),
            where="Lemma D.5, third line, at snapshots",
            note=(
                "W* adds as much to the other class's filters as to the sample's own, so the bound needs "
                "the own class's activations to be the larger."
            ),
        ),
        Probe(
            "reference-margin-small-eps",
            for_all(at(least_output, T1) >= 2 * log(2 / eps), i) & for_all(star_xi >= 0, j, r, i),
            on=clear_start,
            probability=surely,
            horizon=T1,
            sweep={eps: TARGETS},
            where="Lemma D.5, third line, for every t",
            note="least_output, at T1, bounds y*star_output at all later times, by reference-margin-lasts.",
        ),
        Inequality(
            "reference-margin-lasts",
            sign * 2 * (Max(0, now) * star + Max(0, signal + sign * g) * signal)
            >= _least_share(sign, then, star, cross, signal, cap),
            given={
                "either class": Eq(sign**2, 1),
                "rho_bar never falls, and rho_under never rises": sign * change >= 0,
                "Lemma C.1, at both times": Abs(now - then - change) <= 2 * cross,
                "Proposition 4.1": (g >= 0) & (g <= cap),
                "measured in reference-margin-small-eps": star >= 0,
            },
            where="Lemma D.5, third line, from T1 to any later t",
            note="One neuron's term.",
        ),
    ],
)
