"""Section 4.2: the bounds that the sketch for plain GD prints outside Lemmas 4.2 and 4.3."""

from typing import Any

from sympy import Abs, exp

from theorycheck import (
    Claim,
    Omega,
    Probe,
    Scaling,
    define,
    exact,
    for_all,
    indicator,
    min_over,
    snapshots,
    t,
)

from .assumption import assumption_3_1
from .experiments.quoted_boundaries import BOUNDARIES
from .ladders import far_in_sigma_0
from .lem_d_1 import signal_bound
from .lem_d_2 import gain, usual_start
from .lem_d_4 import C1
from .reference_weights import alignment
from .scalars import beta_bar, loss_slope
from .settings import plain_gd
from .stages import DELTAS, T1, TARGETS, short_T1, surely
from .symbols import delta, eps, eta, grad_norm2, i, rho_bar_max, rho_under_abs_max, start_size, train_loss

least_slope = min_over(Abs(loss_slope), i, during=(0, short_T1))
memorised = rho_bar_max >= exp(C1 * gain / 2 * t) * start_size / 4 - exact("0.6") * beta_bar

decrease = define("decrease", 2 * eta * alignment - eta**2 * grad_norm2)
"""|W - W*|^2 at t, less the same at t + 1."""

unfitted = indicator(train_loss > eps)


def _second_stage(name: str, relation: Any, **options: Any) -> Probe:
    return Probe(
        name,
        for_all(relation, during=snapshots(short_T1, 3 * T1)),
        on=plain_gd,
        probability=surely,
        horizon=3 * T1,
        sweep={eps: TARGETS},
        **options,
    )


claim = Claim(
    "sec-4.2",
    "The bounds of the sketch for plain GD",
    assumes=assumption_3_1,
    cites=["lem-d.1", "lem-d.2", "lem-d.4", "lem-4.3"],
    note=(
        "The first stage ends at the T1 of Lemmas D.1 to D.4, and the probability is that of Lemma 4.2. The "
        "boundaries quoted from other papers are measured as context, outside the assumption."
    ),
    statement=[
        Scaling(
            "slope-order",
            least_slope,
            Omega(1),
            on=plain_gd,
            ladders=[far_in_sigma_0],
            horizon=short_T1,
            seeds_factor=0.25,
            where="Section 4.2, that the loss's slope stays of constant size in the first stage",
        ),
        Probe(
            "slope",
            least_slope >= C1,
            on=plain_gd,
            probability=surely,
            horizon=short_T1,
            where="Section 4.2, the constant C_1",
        ),
        signal_bound("gamma", short_T1, where="Section 4.2, the upper bound on gamma"),
        Probe(
            "rho-under",
            for_all(rho_under_abs_max <= 3 * gain * t * usual_start, during=(0, short_T1)),
            on=plain_gd,
            probability=1 - delta,
            horizon=short_T1,
            sweep={delta: DELTAS},
            where="Section 4.2, the upper bound on |rho_under|",
        ),
        Probe(
            "rho-bar",
            for_all(memorised, i, during=(0, short_T1)),
            on=plain_gd,
            probability=surely,
            horizon=short_T1,
            where="Section 4.2, the lower bound on rho_bar",
            note="It subtracts 0.6*beta_bar, where Lemma D.4 subtracts all of beta_bar.",
        ),
        _second_stage(
            "descent",
            unfitted * decrease <= unfitted * (eta * train_loss - eta * eps),
            where="Section 4.2, the descent inequality, while the loss is above eps",
            note=(
                "The descent inequality is printed the wrong way round. It caps the fall of the distance to "
                "W*, and the argument needs that fall to be large. Appendix D.2 has the right direction."
            ),
            typo=True,
            repair=_second_stage(
                "descent-reversed",
                decrease >= eta * train_loss - eta * eps,
                where="Section 4.2",
                note="Measured early in the second stage. The steps of lem-4.3 derive it for every t.",
            ),
        ),
        *BOUNDARIES,
    ],
)
