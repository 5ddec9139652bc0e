"""Lemma E.3: with label noise, a neuron that starts well activated memorises at an exponential rate."""

from sympy import Ne

from theorycheck import Claim, Misprint, Probe, at, for_all

from .assumption import assumption_3_1
from .least_slope import C_0
from .proofs import lem_e_3_early, lem_e_3_late, lem_e_3_step
from .proofs.lem_e_3_late import A_0, A
from .scalars import beta_bar
from .settings import label_noise
from .stages import short_T1, surely
from .symbols import i, j, r, tau, w0_xi, y

grown = at(A, short_T1) >= (1 + C_0 / (2 * tau)) ** short_T1 * A_0

claim = Claim(
    "lem-e.3",
    "Label noise GD, lower bound on memorisation",
    assumes=assumption_3_1,
    uses=[
        "eq-3",
        "lem-b.1/norms",
        "lem-b.4",
        "lem-c.1/noise-with-flips",
        "prop-4.1/noisy-sizes",
        "lem-e.1/least-slope",
        "lem-e.2",
    ],
    cites=["lem-d.3"],
    displays=16,
    note="Lemma C.1, which Eq (10) cites, supposes the bounds of Proposition 4.1.",
    statement=[
        Probe(
            "growth",
            for_all(grown | Ne(y, j) | (w0_xi < beta_bar), j, r, i),
            on=label_noise,
            probability=surely,
            horizon=short_T1,
            where="Lemma E.3",
            note="j is y. We read its high probability as that of Lemma 4.4.",
        ),
    ],
    steps=[*lem_e_3_step.STEPS, *lem_e_3_early.STEPS, *lem_e_3_late.STEPS],
    misprints=[
        Misprint(
            "Proof of Lemma E.3, Eq (10)",
            "Lemma D.3 is cited, and Lemma E.2 is the one with the factor d^(1/4).",
        ),
        Misprint(
            "Proof of Lemma E.3",
            "log(4/delta) stands for log(4*n/delta) in four places, and the bound for a flipped step s has A "
            "at s on both sides.",
        ),
    ],
)
