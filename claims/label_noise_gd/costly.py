"""The checks that `quick` leaves to `standard`, so that it ends in a minute.

Each takes half a second or more, with its repairs. None is needed to find a wrong result.
"""

from collections.abc import Sequence
from dataclasses import replace

from theorycheck import Check, Claim

COSTLY = {
    "asm-3.1": "bounded-iterates",
    "eq-2": "update",
    "eq-3": "decomposition gamma rho-bar rho-under two-trainers",
    "lem-4.2": "ii iii noise-order reaches-one signal time",
    "lem-4.3": "activation average gamma rho-bar rho-under",
    "lem-4.4": "from-a-to-rho ii iii noise-order signal-floor stage-is-too-long time",
    "lem-4.5": "i ii iii",
    "lem-b.1": "norms-at-every-size",
    "lem-b.2": "own-hypothesis",
    "lem-b.3": "intervals-follow",
    "lem-b.4": "intervals-follow",
    "lem-c.1": "cross-terms cross-terms-are-small noise-is-orthogonal signal",
    "lem-d.2": "bound increment",
    "lem-d.4": "largest-step leading-neuron",
    "lem-d.5": "distance gradient gradient-later reference-margin reference-margin-small-eps",
    "lem-d.6": "combination every-neuron factor-four other-class-small rise",
    "lem-e.1": "enough-samples growth",
    "lem-e.2": "bound",
    "lem-e.3": "many-flips stage-is-long-enough unrolled",
    "lem-e.4": (
        "b-recursion base-band base-iota-size drift-exact drift-observed i ii iii iii-on-runs "
        "increment-size later-from-above later-from-below later-half output-from-below "
        "second-moment"
    ),
    "prop-4.1": "cap-a cap-b cap-c floor-a noisy-sizes plain-output-is-large plain-sizes start-is-small",
    "sec-3": "longer ratio",
    "sec-4.2": "boundary-cao boundary-kou boundary-squared-relu descent slope-order",
    "sec-4.3": "flips-time gamma-lower gamma-upper",
    "thm-1.1": "ii-test-error ii-train-loss",
    "thm-3.3": ("loss-from-the-band mean-of-g section-5 time-at-the-largest-eta train-loss train-loss-in-p"),
}


def _for_standard(check: Check) -> Check:
    return replace(check, needs="standard", repair=[_for_standard(each) for each in check.repairs])


def sparing_quick(claim: Claim) -> Claim:
    names = COSTLY.get(claim.id, "").split()

    def marked(checks: Sequence[Check]) -> list[Check]:
        return [_for_standard(each) if each.id in names else each for each in checks]

    return replace(claim, statement=marked(claim.statement), steps=marked(claim.steps)) if names else claim
