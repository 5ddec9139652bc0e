"""Lemma E.4: the restatement of Lemma 4.5. The steps of its proof are in proofs/."""

from theorycheck import Claim, Readings

from .assumption import assumption_3_1
from .proofs import (
    lem_e_4_azuma,
    lem_e_4_base,
    lem_e_4_growth,
    lem_e_4_moments,
    lem_e_4_output,
    lem_e_4_signal_size,
    supermartingale,
)
from .proofs.lem_e_4_misprints import MISPRINTS
from .second_stage import (
    SIGN_NOTE,
    between,
    both_ways,
    part_i,
    part_ii,
    part_iv,
    part_iv_at_the_end,
    signal_grows,
)
from .stages import long_T1, short_T1
from .symbols import iota

_STEPS = (
    *lem_e_4_base.STEPS,
    *lem_e_4_output.STEPS,
    *lem_e_4_growth.STEPS,
    *lem_e_4_signal_size.STEPS,
    *lem_e_4_moments.STEPS,
    *supermartingale.STEPS,
    *lem_e_4_azuma.STEPS,
)

claim = Claim(
    "lem-e.4",
    "Label noise GD, second stage (restated)",
    assumes=assumption_3_1,
    uses=[
        "lem-4.4",
        "eq-3",
        *(f"prop-4.1/noisy-{part}" for part in ("sign-gamma", "sign-rho-bar", "sign-rho-under", "sizes")),
        *(f"lem-b.1/{part}" for part in ("norms", "inner-products")),
        *(f"lem-b.2/{part}" for part in ("signal", "noise", "largest-signal")),
        "lem-b.3/intervals",
        *(f"lem-c.1/{part}" for part in ("noise-with-flips", "signal")),
    ],
    note=(
        "Lines 1 to 3 are the approximate recursions that Appendix E.2 displays before the lemma, and lines "
        "4 to 53 are those of the proof."
    ),
    statement=[
        *part_i("Lemma E.4"),
        *part_ii("Lemma E.4"),
        *both_ways("iii", between(iota), "Lemma E.4 (iii)", note=SIGN_NOTE),
        part_iv("Lemma E.4"),
        part_iv_at_the_end("Lemma E.4"),
        Readings(
            "iv-other-t1",
            [signal_grows("short-t1", short_T1), signal_grows("long-t1", long_T1)],
            needs="full",
            finding="iv",
            where="Lemma E.4 (iv), with the other two values that Appendix E.1 gives T1",
        ),
    ],
    displays=53,
    misprints=MISPRINTS,
    steps=sorted(_STEPS, key=lambda step: min(step.covers)),
)
