"""Lemma 4.5: in the second stage label noise holds memorisation still while the signal grows."""

from theorycheck import Claim, Probe, for_all

from .assumption import assumption_3_1
from .proofs.lem_e_4_output import at_any_time
from .second_stage import (
    SIGN_NOTE,
    at_the_start,
    between,
    part_i,
    part_ii,
    part_iv,
    part_iv_at_the_end,
)
from .settings import label_noise
from .stages import T1, followed, noisy_T2, surely
from .symbols import iota, m, rho_bar_sum

claim = Claim(
    "lem-4.5",
    "Label noise GD, second stage",
    assumes=assumption_3_1,
    uses=["lem-e.4"],
    note="Its proof is that of Lemma E.4, which restates it.",
    statement=[
        *part_i("Lemma 4.5"),
        *part_ii("Lemma 4.5"),
        Probe(
            "iii",
            for_all(between(rho_bar_sum**2 / m), during=(T1, noisy_T2)),
            on=label_noise,
            probability=surely,
            horizon=followed,
            lasting=1,
            where="Lemma 4.5 (iii)",
            note=(
                "The main text squares the sum over neurons, which is up to m times too large. Lemma E.4 "
                f"sums the squares, and the proof uses only that form. {SIGN_NOTE}"
            ),
            fix="Sum the squares, as Lemma E.4 (iii) does.",
            typo=True,
            repair=[
                at_the_start("iii-sum-of-squares", between(iota), "Lemma E.4 (iii)"),
                at_any_time("iii-at-any-time"),
            ],
        ),
        part_iv("Lemma 4.5"),
        part_iv_at_the_end("Lemma 4.5"),
    ],
)
