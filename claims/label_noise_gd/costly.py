"""The checks that `quick` leaves to `standard`, so that it ends in a minute.

Each takes about a second or more, with its repairs. None is needed to find a wrong result.
"""

from collections.abc import Sequence
from dataclasses import replace

from theorycheck import Check, Claim

COSTLY = {
    "asm-3.1": "bounded-iterates",
    "eq-2": "update",
    "eq-3": "decomposition gamma rho-bar rho-under two-trainers",
    "lem-4.2": "ii iii reaches-one signal time",
    "lem-4.3": "gamma rho-bar rho-under",
    "lem-4.4": "iii signal-floor stage-is-too-long time",
    "lem-4.5": "i ii iii",
    "lem-b.2": "own-hypothesis",
    "lem-c.1": "cross-terms noise-is-orthogonal signal",
    "lem-d.2": "bound increment",
    "lem-d.4": "largest-step",
    "lem-d.5": "distance gradient gradient-later reference-margin reference-margin-small-eps",
    "lem-d.6": "combination every-neuron other-class-small rise",
    "lem-e.1": "enough-samples growth",
    "lem-e.2": "bound",
    "lem-e.3": "many-flips stage-is-long-enough unrolled",
    "lem-e.4": (
        "b-recursion drift-exact drift-observed i ii iii increment-size later-from-above "
        "later-half second-moment"
    ),
    "prop-4.1": "cap-a cap-b noisy-sizes plain-output-is-large plain-sizes start-is-small",
    "sec-3": "ratio",
    "sec-4.2": "boundary-cao boundary-kou boundary-squared-relu descent slope-order",
    "sec-4.3": "flips-time gamma-upper",
    "thm-1.1": "ii-test-error ii-train-loss",
    "thm-3.3": "loss-from-the-band mean-of-g section-5 time-at-the-largest-eta train-loss train-loss-in-p",
}


def _for_standard(check: Check) -> Check:
    return replace(check, needs="standard", repair=[_for_standard(each) for each in check.repairs])


def sparing_quick(claim: Claim) -> Claim:
    names = COSTLY.get(claim.id, "").split()

    def marked(checks: Sequence[Check]) -> list[Check]:
        return [_for_standard(each) if each.id in names else each for each in checks]

    return replace(claim, statement=marked(claim.statement), steps=marked(claim.steps)) if names else claim
