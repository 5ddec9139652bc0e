"""The values and readings that are ours and hold for many claims. A check's note gives its own."""

from . import fig_1, fig_2, fig_3, fig_4, fig_6, rem_2_3, sec_1
from .experiments import figures, higher_powers, more_flips, noisy_images, other_noise, quoted_boundaries

CHOICES = {
    "T1": (
        "Where a statement needs a time and gives no constant, T1 has the constant 4. The proof of Lemma 4.2 "
        "sets that, and the proof of Lemma 4.4 uses it to bound gamma. The lemmas of the appendix are judged "
        "with their own, shorter T1."
    ),
    "T*": (
        "The sum of both theorems' times at eps = 0.01, unless a check gives a shorter one that runs can "
        "reach. Proposition 4.1 says only that it is a polynomial."
    ),
    "C_0 and C_1": (
        "On runs, the least slope of the loss in the first stage is taken as 1/3 with label noise and 1/8 "
        "without, and both values are measured. The solver leaves them free."
    ),
    "c2": "log((1-p)/p), where the margins settle. It sets T2 of Lemma 4.5.",
    "the second stage": (
        "Runs follow it for 4*n*m/(eta*sigma_p^2*d) steps after T1, and up to twelve times as long for "
        "part (iv). T2 and the time of Theorem 3.3 are over 1e10 steps, and are reached as eta falls to 0."
    ),
    "eps": "Swept over 0.2, 0.05 and 0.01; 0.05 on ladders; 0.65 where runs reach the printed time.",
    "delta": "Swept over 0.2, 0.05 and 0.01, unless a check's formula or setting fixes it.",
    "p": (
        "0.2 on runs inside the assumption, which allows the narrowest network, and down to 1/48 as eta "
        "falls to 0. The steps growth-condition and drift-condition of Lemma E.4 cover every p."
    ),
    "the start": "sigma_0*sigma_p*sqrt(d) is at most 1/3, and at most 1/10 on ladders of hitting times.",
    "a step of a proof": (
        "It fails if it does not follow from what the proof has at that point, even where its conclusion is "
        "true. Appendix C's induction is judged in the state that it supposes, which no run reaches. The "
        "solver takes a sum over neurons or samples at a few terms, and the note says so. A true line with "
        "a wrong reason passes, and is listed as a misprint."
    ),
    "snapshots(a, b)": "The times a, a + 1, a + 2, a + 4, ... and b, at which whole tensors are measured.",
    "Lemma D.6": (
        "It names no time, and is judged at the first step from T1 with loss at most 0.05, for all but a "
        "share d^(-1/4) of 256 fresh noise vectors."
    ),
    "sigma_0 in Section 5": "0.01. The paper does not give it.",
    "test error": (
        "Estimated on 4,096 fresh points; on the flow, and for m over 4,096, on 256 noise vectors with both "
        "labels. A tie counts as an error."
    ),
}

EXPERIMENT_CHOICES = {
    **fig_1.CHOICES,
    **figures.CHOICES,
    **fig_2.CHOICES,
    **fig_3.CHOICES,
    **fig_4.CHOICES,
    **noisy_images.CHOICES,
    **fig_6.CHOICES,
    **more_flips.CHOICES,
    **other_noise.CHOICES,
    **higher_powers.CHOICES,
    **quoted_boundaries.CHOICES,
    **sec_1.CHOICES,
    **rem_2_3.CHOICES,
}
