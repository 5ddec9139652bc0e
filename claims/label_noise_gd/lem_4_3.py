"""Lemma 4.3: in the second stage plain GD brings the loss down, and the noise stays ahead of the signal."""

from typing import Any

from sympy import Eq, Rational, log, symbols

from theorycheck import (
    Claim,
    Inequality,
    Misprint,
    O,
    Probe,
    Readings,
    Scaling,
    define,
    exists,
    first,
    for_all,
    indicator,
    max_over,
    min_over,
    sum_over,
)

from .assumption import assumption_3_1
from .ladders import FITTING_TIME, in_mu, in_sigma_0
from .proofs import lem_4_3_coefficients, lem_4_3_loss
from .reference_weights import T2 as appendix_T2
from .settings import plain_gd, to_the_end
from .stages import T1, TARGETS, surely, within_reach
from .symbols import (
    d,
    eps,
    eta,
    gamma_max,
    i,
    j,
    m,
    mu,
    n,
    r,
    rho_bar,
    rho_bar_max,
    rho_bar_sum,
    rho_under_abs_max,
    sigma_0,
    sigma_p,
    start_size,
    train_loss,
    y,
)

T2 = define(
    "T2",
    n * m * log(1 / (sigma_0 * sigma_p * d)) / (eta * sigma_p**2 * d)
    + m**3 * n / (eta * eps * sigma_p**2 * d),
)

in_class = indicator(Eq(y, j))
class_mean = sum_over(in_class * rho_bar_sum.at(T1), i) / (m * sum_over(in_class, i))

# One sample, with margin z, and two neurons of its class.
z, rho_1, rho_2, L, alpha = symbols("z rho_1 rho_2 L alpha")


def _memorised(name: str, relation: Any, **options: Any) -> Probe:
    return Probe(
        name,
        for_all(relation, during=(T1, T2)),
        on=to_the_end,
        probability=surely,
        horizon=within_reach(T2),
        lasting=1,
        **options,
    )


mean_from_the_loss = Inequality(
    "mean-from-the-loss",
    (rho_1 + rho_2) / 2 >= 1 / (4 * alpha),
    given={
        "the sample's loss is small": z >= 1,
        "the output": z <= ((rho_1 + L) ** 2 + (rho_2 + L) ** 2) / 2 + L**2,
        "Proposition 4.1": (rho_1 >= 0) & (rho_2 >= 0) & (rho_1 <= alpha) & (rho_2 <= alpha),
        "the start is small": (L >= 0) & (L <= Rational(1, 4)),
    },
    where="Lemma 4.3, in the form that the proof of Lemma D.6 can use",
    note=(
        "One sample and two neurons. L bounds the signal, the initial weights and the cross "
        "terms. Once L_S is at most 0.05, five samples in six have a margin of 1, and "
        "rho_bar never falls afterwards."
    ),
)

claim = Claim(
    "lem-4.3",
    "Plain GD, second stage",
    assumes=assumption_3_1,
    uses=[
        "eq-3",
        "prop-4.1/plain-sizes",
        "lem-4.2",
        "lem-b.1",
        "lem-b.2/signal",
        "lem-c.1/noise",
        "lem-c.1/signal",
        "lem-d.5",
    ],
    displays=16,
    steps=[*lem_4_3_loss.STEPS, *lem_4_3_coefficients.STEPS],
    note=(
        "T2 is as the lemma prints it, with d inside the logarithm. Appendix D.2 has sqrt(d) there, which "
        "makes T2 longer by under 1% at our settings. The lemma takes the probability of Lemma 4.2. Its "
        "proof only says that the bound on the other class's coefficients is similar to that on gamma."
    ),
    statement=[
        Scaling(
            "time",
            first(train_loss < eps),
            O(T2),
            on=plain_gd.but({eps: "0.05"}),
            ladders=FITTING_TIME,
            horizon=T2,
            where="Lemma 4.3, T2 against the first time that the loss is below eps",
        ),
        Probe(
            "loss",
            exists(train_loss < eps, during=(T1, T2)),
            on=plain_gd,
            probability=surely,
            horizon=T2,
            sweep={eps: TARGETS},
            where="Lemma 4.3, last sentence",
        ),
        Probe(
            "loss-with-sqrt-d",
            exists(train_loss < eps, during=(T1, appendix_T2)),
            on=plain_gd,
            probability=surely,
            horizon=appendix_T2,
            sweep={eps: TARGETS},
            where="Lemma 4.3, last sentence, with the T2 of Appendix D.2",
        ),
        Scaling(
            "gamma",
            max_over(gamma_max, during=(T1, T2)),
            O(sigma_0 * mu, tilde=True),
            on=to_the_end,
            ladders=[in_mu],
            horizon=T2,
            seeds_factor=0.25,
            where="Lemma 4.3",
        ),
        Scaling(
            "rho-under",
            max_over(rho_under_abs_max, during=(T1, T2)),
            O(start_size, tilde=True),
            on=to_the_end,
            ladders=[in_sigma_0],
            horizon=T2,
            seeds_factor=0.25,
            where="Lemma 4.3",
        ),
        Readings(
            "rho-bar",
            [
                _memorised("every-class", for_all(rho_bar >= 1, j, r, i)),
                _memorised("own-class", for_all(sum_over(rho_bar, j) >= 1, r, i)),
            ],
            where="Lemma 4.3",
            note=(
                "Lemma 4.3 puts every rho_bar at 1 or more, but a neuron that a sample does not activate "
                "learns nothing from it. The proof bounds only a sample's largest. Lemma D.6 needs the mean "
                "over neurons, and once the loss is small that is at least 1/(4*alpha), which is enough."
            ),
            fix="Restore the maximum over j and r, which the proof has.",
            repair=[
                _memorised(
                    "rho-bar-largest",
                    for_all(rho_bar_max >= 1, i),
                    shows={"the lesser class's mean of rho_bar at T1": min_over(class_mean, j)},
                    where="Appendix D.2",
                ),
                mean_from_the_loss,
            ],
        ),
    ],
    misprints=[
        Misprint("Lemma 4.3, T2", "The logarithm has d, where Theorem 3.2 and Appendix D.2 have sqrt(d)."),
        Misprint(
            "Appendix D.2, Eq (9), first line",
            "Summing inequality (d) gives 2*eta*eps for each step, and eta*eps is printed. The line needs "
            "inequality (c) and a smaller learning rate.",
        ),
        Misprint(
            "Appendix D.2, Eq (9), second line",
            "This needs a lower bound on the distance to the reference weights, and the cited Lemma D.5 "
            "gives an upper bound.",
        ),
        Misprint(
            "Appendix D.2, the definition of beta_hat",
            "It must be the upper bound of Lemma 4.2, which also covers the initial weights, and not the "
            "largest gamma itself.",
        ),
        Misprint(
            "Appendix D.2, inequality (d) for gamma",
            "The cited condition on the SNR does not put n*SNR^2 below beta_hat. Item 4 of Assumption 3.1 "
            "does.",
        ),
    ],
)
