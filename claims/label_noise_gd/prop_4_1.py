"""Proposition 4.1: under both algorithms the coefficients keep their signs, and stay logarithmic in size."""

from typing import Any

from sympy import Max, Symbol, exp

from theorycheck import Claim, Inequality, Misprint, Probe, define, for_all, max_over, min_over

from .assumption import assumption_3_1
from .lem_e_1 import EARLY, many_samples
from .proofs import induction as one
from .proofs.prop_4_1 import STEPS, UNCHECKED
from .proofs.prop_4_1_cap import F_other, F_own, other_output
from .scalars import alpha, beta, cross_bound
from .settings import label_noise, plain_gd, to_the_end
from .stages import DELTAS, T_star, followed, plain_T, short_T1, surely, within_reach
from .symbols import (
    delta,
    eta,
    gamma,
    gamma_max,
    i,
    j,
    m,
    mu,
    n,
    r,
    rho_bar_max,
    rho_bar_min,
    rho_under_abs_max,
    rho_under_max,
)

floor = beta + 2 * cross_bound
capped = (gamma_max <= alpha) & (max_over(rho_bar_max, i) <= alpha) & (rho_under_abs_max <= floor)
SIZES_NOTE = (
    "The floor is checked on the absolute value of rho_under, with its value at delta = 0.2 and the "
    "probability of delta = 1/d. That asks no less than any delta between them."
)
ONE_STEP = "The coefficient starts at 0 and this is one step of its update, so it covers every t."

one_gamma, w_mu = Symbol("gamma"), Symbol("w_mu")
_likely: dict[str, Any] = {"probability": 1 - delta, "sweep": {delta: DELTAS}}


def _always(relation: Any, *axes: Any) -> Any:
    return for_all(relation, *axes, during=(0, T_star))


def _reachable(relation: Any) -> Any:
    """With the time of Theorem 3.2 as T*, since runs can get there."""
    return relation.xreplace({T_star: define("T_star", plain_T)})


plain = [
    Inequality(
        "plain-sign-gamma",
        one_gamma - eta / (n * m) * one.slope * 2 * Max(0, w_mu) * mu**2 >= 0,
        given={"so far": one_gamma >= 0, **one.logistic},
        where="Eq (7) for plain GD, gamma >= 0",
        note=f"{ONE_STEP} One term of Eq (4) stands for each.",
    ),
    Inequality(
        "plain-sign-rho-bar",
        one.rho - one.step(one.slope, one.w_xi) >= 0,
        given={"so far": one.rho >= 0, "a norm": one.xi_norm2 >= 0, **one.logistic},
        where="Eq (7) for plain GD, rho_bar >= 0",
        note=ONE_STEP,
    ),
    Inequality(
        "plain-sign-rho-under",
        one.rho + one.step(one.slope, one.w_xi) <= 0,
        given={"so far": one.rho <= 0, "a norm": one.xi_norm2 >= 0, **one.logistic},
        where="Eq (8) for plain GD, rho_under <= 0",
        note=ONE_STEP,
    ),
    Probe(
        "plain-signs-on-runs",
        for_all(
            (min_over(gamma, j, r) >= 0) & (rho_bar_min >= 0) & (rho_under_max <= 0), during=(0, short_T1)
        ),
        on=plain_gd,
        horizon=short_T1,
        where="Eq (7) and (8) for plain GD, the three signs in the first stage",
    ),
    Probe(
        "plain-sizes",
        _reachable(_always(capped)),
        on=to_the_end.but({delta: "0.2"}),
        probability=surely,
        horizon=within_reach(plain_T),
        where="Eq (7) and (8) for plain GD",
        note=f"The polynomial in T* is open. We take Theorem 3.2's time, which runs can reach. {SIZES_NOTE}",
    ),
    Probe(
        "plain-floor",
        _reachable(floor <= alpha),
        on=to_the_end,
        horizon=0,
        where="Eq (8) for plain GD, its last inequality",
        **_likely,
    ),
]

noisy = [
    Probe(
        "noisy-sign-gamma",
        _always(gamma >= 0, j, r),
        on=many_samples,
        probability=surely,
        horizon=EARLY,
        where="Eq (7) for label noise, gamma >= 0",
        note=(
            "It breaks at step 1 if most labels of a class are flipped, which a larger n makes rare. The "
            "proof does not treat it."
        ),
        settled_by="a proof from Lemma B.3 and the second stage's dynamics; no run reaches T*",
    ),
    Probe(
        "noisy-sign-rho-bar",
        _always(rho_bar_min >= 0),
        on=label_noise,
        horizon=15,
        lasting=1,
        where="Eq (7) for label noise, rho_bar >= 0",
        note=(
            "Proposition 4.1 claims rho_bar >= 0 under label noise, and by Eq (5) a label that is flipped at "
            "step 0 makes it negative. It never falls below the order of the initial weights, since the "
            "neuron then turns off."
        ),
        finding="noisy-sign-rho-under",
        repair=Inequality(
            "noisy-rho-bar-has-a-floor",
            one.rho - one.step(one.slope, one.w_xi, one.flip) >= -one.width / 2,
            given={
                "so far": one.rho >= -one.width / 2,
                "eta is small": 3 * one.unit <= 1,
                **one.either_sign,
                **one.logistic,
                **one.lemma_b_1,
                **one.lemma_c_1,
                **one.start,
            },
            where="Eq (7)",
            note="One step of Eq (5), so it covers every t.",
        ),
        **_likely,
    ),
    Probe(
        "noisy-sign-rho-under",
        _always(rho_under_max <= 0),
        on=label_noise,
        horizon=15,
        lasting=1,
        where="Proposition 4.1, the signs in Eq (7) and (8)",
        note=(
            "Proposition 4.1 claims rho_bar >= 0 and rho_under <= 0 under label noise, and a label flipped "
            "at step 0 breaks both. Later lemmas need only that the wrong side stays small. A flip reverses "
            "the updates (5) and (6), and the paper never bounds what that does."
        ),
        fix=(
            "Claim the signs for standard GD only. Under label noise, prove rho_under <= beta up to T_star, "
            "and a like floor for rho_bar."
        ),
        repair=[
            Probe(
                "noisy-rho-under-has-a-cap",
                for_all(rho_under_max <= beta, during=(0, followed)),
                on=label_noise,
                probability=surely,
                horizon=followed,
                weaker=True,
                where="Eq (8) with beta for 0, through the first stage and the start of the second",
                note=(
                    "This is enough for Lemma 4.4. Lemma E.4 needs it up to T2, and the proposition up to "
                    "T*. A flipped label raises rho_under, so no single step gives it."
                ),
            ),
            Inequality(
                "noisy-slope-by-output-follows",
                1 / (1 + exp(F_own - F_other)) <= exp(-F_own + 1),
                given={
                    "the cap": F_other <= other_output(one.beta),
                    "a small start": (one.beta >= 0) & (one.cross_bound >= 0) & (2 * one.width <= 1),
                },
                where="Appendix C, the first bound on -l' after inequality (c)",
                note="The bound on the other class's output is also what Lemma E.4 takes from the sign.",
            ),
        ],
        **_likely,
    ),
    Probe(
        "noisy-sizes",
        _always(capped),
        on=label_noise.but({delta: "0.2"}),
        probability=surely,
        horizon=followed,
        where="Eq (7) and (8) for label noise",
        note=SIZES_NOTE,
        settled_by="a bound on rho_bar that allows for flips, in place of noisy-output-is-large",
    ),
    Probe(
        "noisy-floor",
        floor <= alpha,
        on=label_noise,
        horizon=0,
        where="Eq (8) for label noise, its last inequality",
        **_likely,
    ),
]

claim = Claim(
    "prop-4.1",
    "Signs and sizes of the coefficients",
    assumes=assumption_3_1,
    uses=["eq-3", "lem-b.1", "lem-b.2/signal", "lem-b.2/noise", "lem-c.1"],
    note="It states no probability, and takes the 1 - delta of Lemma C.1. Its proof leaves out the signs.",
    statement=[*plain, *noisy],
    steps=STEPS,
    displays=13,
    unchecked=UNCHECKED,
    misprints=[
        Misprint(
            "Appendix C, last sentence",
            "The bound on gamma needs eta = O(m/mu^2), since Eq (4) sums over n samples. The stated "
            "O(n*m/mu^2) is too weak, though Assumption 3.1 gives both.",
        ),
    ],
)
