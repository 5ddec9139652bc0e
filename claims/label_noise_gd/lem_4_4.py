"""Lemma 4.4: with label noise too, the first stage ends with the noise memorised."""

from dataclasses import replace
from typing import Any

from sympy import Abs, Eq, log, symbols

from theorycheck import (
    Claim,
    Inequality,
    Misprint,
    O,
    Omega,
    Probe,
    Readings,
    Scaling,
    Unchecked,
    exact,
    first,
    for_all,
    max_over,
    min_over,
)

from .assumption import assumption_3_1
from .ladders import STAGE_TIME, in_mu, in_sigma_0
from .proofs import lem_4_4, lem_4_4_signal
from .settings import label_noise
from .stages import T1, short_T1, surely
from .symbols import (
    d,
    first_stage,
    gamma,
    gamma_max,
    i,
    j,
    mu,
    r,
    rho_bar_max,
    rho_under_abs_max,
    sigma_0,
    sigma_p,
    start_size,
    w0_mu,
)

faint_noise = replace(
    label_noise,
    name="label-noise, with sigma_p = 1/d",
    values={each: value for each, value in label_noise.values.items() if each != sigma_p},
    given={**label_noise.given, "faint": Eq(sigma_p, 1 / d)},
)


def _signal_at_least(name: str, quantity: Any, **options: Any) -> Scaling:
    order = Omega(sigma_0 * mu, tilde=True)
    return Scaling(
        name, quantity, order, on=label_noise, ladders=[in_mu], horizon=short_T1, seeds_factor=0.25, **options
    )


# The largest gamma + |<w0, mu>| at T1, and the initial weight of a neuron.
start, B_1 = symbols("start B_T1")

claim = Claim(
    "lem-4.4",
    "Label noise GD, first stage",
    assumes=assumption_3_1,
    uses=[
        "eq-3",
        *(f"lem-b.2/{part}" for part in ("signal", "noise", "largest-signal", "largest-noise")),
        "lem-d.1",
        "lem-d.2",
        "prop-4.1/noisy-sign-rho-under",
        "lem-e.1",
        "lem-e.3",
    ],
    displays=8,
    steps=[*lem_4_4.STEPS, *lem_4_4_signal.STEPS],
    unchecked=[
        Unchecked(
            [6],
            "It repeats Lemma E.1, which is checked up to its own T1. The step stage-is-too-long concerns "
            "the later T1 of this proof.",
        )
    ],
    statement=[
        Readings(
            "time",
            [
                Inequality("one-over-the-product", log(1 / (sigma_0 * sigma_p * d)) > 0, on=label_noise),
                Inequality("one-over-sigma_0", log(sigma_p * d / sigma_0) > 0, on=faint_noise),
            ],
            where="Lemma 4.4, the logarithm in T1",
            note=(
                "Lemma 4.4 prints d in the logarithm of T1, where its proof and Theorem 3.3 have sqrt(d), "
                "and this makes T1 negative. If the brackets mean (1/sigma_0)*sigma_p*d, T1 is still "
                "negative for a small sigma_p, which the assumption allows."
            ),
            fix="Write sqrt(d), as the proof does.",
            typo=True,
            repair=Scaling(
                "time-with-sqrt-d",
                first(for_all(rho_bar_max >= exact("0.1"), i)),
                O(first_stage),
                on=label_noise,
                ladders=STAGE_TIME,
                horizon=10 * T1,
                seeds_factor=0.25,
                where="Lemma 4.4, T1 as the first time that (i) holds",
            ),
        ),
        Probe(
            "i",
            for_all(rho_bar_max.at(T1) >= exact("0.1"), i),
            on=label_noise,
            probability=surely,
            horizon=T1,
            where="Lemma 4.4 (i), with the constant 4 in T1",
        ),
        Scaling(
            "ii",
            max_over(rho_under_abs_max, during=(1, T1)),
            O(start_size, tilde=True),
            on=label_noise,
            ladders=[in_sigma_0],
            horizon=T1,
            seeds_factor=0.25,
            where="Lemma 4.4 (ii), with the constant 4 in T1",
            note="The paper leaves the index i off rho.",
        ),
        Readings(
            "iii",
            [
                _signal_at_least("every-step", min_over(gamma_max, during=(1, short_T1))),
                _signal_at_least("at-the-end", gamma_max.at(short_T1)),
            ],
            where='Lemma 4.4 (iii), with the T1 of Lemma E.1, and ">= O~" read as in Assumption 3.1',
            note=(
                "Lemma 4.4 (iii) bounds gamma from below by the order sigma_0*mu, but gamma starts at 0 and "
                "reaches only about n*SNR^2 times that. The proof shows that order as an upper bound, and as "
                "a lower bound on gamma + |<w0, mu>|. These two are all that the proof of Lemma E.4 needs."
            ),
            repair=[
                _signal_at_least(
                    "iii-with-the-start",
                    min_over(max_over(gamma + Abs(w0_mu), r), j, during=(1, short_T1)),
                    where="Appendix E.1, end of the proof, for each j",
                ),
                Inequality(
                    "iii-carries-lemma-e.4",
                    6 / (sigma_0 * mu) * B_1 - Abs(start) >= exact("0.01"),
                    given={
                        "the repair, with half of Lemma B.2's constant": B_1 >= sigma_0 * mu / 4,
                        "the start is small": Abs(start) <= 1,
                    },
                    where=(
                        "Appendix E.2, the last inequality in the proof of Lemma E.4, from the repaired form"
                    ),
                    note=(
                        "That inequality is all that Lemma E.4 takes from part (iii). The growth before it "
                        "is judged there."
                    ),
                ),
            ],
        ),
    ],
    misprints=[
        Misprint(
            "Proof of Lemma 4.4, the condition on the SNR",
            "It gives a factor of up to exp(8) and not 2, for which item 4 of Assumption 3.1 should be "
            "cited.",
        ),
        Misprint(
            "Proof of Lemma 4.4",
            "Lemmas D.1 and D.2 are cited for label noise, and are proved only for standard GD.",
        ),
    ],
)
