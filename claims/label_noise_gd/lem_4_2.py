"""Lemma 4.2: in the first stage of plain GD the noise is memorised and the signal hardly moves."""

from theorycheck import Claim, Misprint, O, Probe, Scaling, first, for_all, max_over

from .assumption import assumption_3_1
from .ladders import STAGE_TIME, far_in_sigma_0, in_mu
from .proofs.lem_4_2 import STEPS
from .settings import plain_gd
from .stages import T1, surely
from .symbols import first_stage, gamma_max, i, mu, rho_bar_max, rho_under_abs_max, sigma_0, start_size

claim = Claim(
    "lem-4.2",
    "Plain GD, first stage",
    assumes=assumption_3_1,
    uses=["eq-3", "lem-b.2/signal", "lem-d.1", "lem-d.2", "lem-d.4"],
    displays=2,
    steps=STEPS,
    statement=[
        Scaling(
            "time",
            first(for_all(rho_bar_max >= 1, i)),
            O(first_stage),
            on=plain_gd,
            ladders=STAGE_TIME,
            horizon=10 * T1,
            where="Lemma 4.2, T1 as the first time that (i) holds",
        ),
        Probe(
            "i",
            for_all(rho_bar_max.at(T1) >= 1, i),
            on=plain_gd,
            probability=surely,
            horizon=T1,
            where="Lemma 4.2 (i), with the T1 of its proof",
        ),
        Scaling(
            "ii",
            max_over(rho_under_abs_max, during=(1, T1)),
            O(start_size, tilde=True),
            on=plain_gd,
            ladders=[far_in_sigma_0],
            horizon=T1,
            seeds_factor=0.25,
            where="Lemma 4.2 (ii)",
            note="The paper leaves the index i off rho.",
        ),
        Scaling(
            "iii",
            max_over(gamma_max, during=(1, T1)),
            O(sigma_0 * mu, tilde=True),
            on=plain_gd,
            ladders=[far_in_sigma_0, in_mu],
            horizon=T1,
            seeds_factor=0.25,
            where="Lemma 4.2 (iii)",
        ),
    ],
    misprints=[
        Misprint("Lemmas 4.2 (ii) and 4.4 (ii)", "The index i is missing from rho_under."),
        Misprint(
            "Proof of Lemma 4.2, the condition on the SNR",
            "Its logarithm should be of 1/(sigma_0*sigma_p*sqrt(d)). Even corrected it gives a factor exp(8) "
            "and not 2, for which item 4 of Assumption 3.1 should be cited.",
        ),
    ],
)
