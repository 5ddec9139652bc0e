"""Sections 1 and 3 on SAM: it doubles a step's cost, while label noise is free and needs no strong signal."""

from dataclasses import replace
from typing import Any

from sympy import Abs

from theorycheck import Claim, Gap, Level, Observable, Probe, Setting, at, exact
from theorycheck_claims.trainers.patches.counting import CountingTrainer

from .assumption import assumption_3_1
from .experiments.figures import GENERALISES, ONE_POINT, STARTS, comparison
from .experiments.variants import SECTION_5, sam, sam_radius, synthetic
from .symbols import mu, n, p, sigma_0, steps

operations = Observable("operations", about="of one step of autograd, with the draw of its label noise")
plain_operations = Observable("plain_operations", about="the same for plain GD")
relative_cost = at(operations / plain_operations, 0)
counted = Setting("counted", CountingTrainer(), SECTION_5 | {steps: 0})


def _cost(name: str, relation: Any, of: dict[Any, Any], where: str) -> Probe:
    return Probe(
        name,
        relation,
        on=counted.but(of),
        shows={"operations over those of plain GD": relative_cost},
        where=f"Section 1, {where}",
        note="Counted on PyTorch's kernels at the sizes of Section 5. Every seed gives the same count.",
    )


RADII = ("0.01", "0.1", "1")

against_plain_gd = comparison(
    synthetic(
        "weak-signal",
        {n: 50, mu: "0.5", p: "0.1", steps: 100000},
        "Section 5 with a signal of norm under 1, fewer samples and more steps, with label noise.",
    ),
    seeds=5,
    untried=["the setting"],
)
against_sam = replace(
    against_plain_gd,
    control={p: 0, sam: 1},
    treatment={p: "0.1", sam: 0},
    left_out={sigma_0: STARTS, sam_radius: RADII},
    untried=["the setting", "the batch size of SAM"],
    arms=("SAM", "label noise"),
    curves={},
)
_weak_signal: dict[str, Any] = {
    "where": "Section 3, that label noise GD needs no strong signal",
    "needs": "full",
    "cost": "about 15 CPU-seconds",
}

claim = Claim(
    "sec-1",
    "Label noise GD is cheaper than SAM, and works with a weak signal",
    cites=["thm-3.3"],
    note=(
        "The paper compares the hypotheses of two theorems, and does not say that SAM fails with a weak "
        "signal. So the runs against SAM are context, and do not enter the verdict. The weak signal is one "
        "setting of ours: it shows that label noise can do without a strong signal, and is no evidence for "
        "Theorem 3.3. We check neither the hypotheses of the cited theorem on SAM nor the ease of tuning."
    ),
    statement=[
        _cost(
            "sam-costs-double", Abs(relative_cost - 2) <= exact("0.1"), {sam: 1}, "SAM's two passes a step"
        ),
        _cost("no-overhead", relative_cost <= exact("1.01"), {p: "0.1"}, "the question that it poses"),
        Level(
            "generalises",
            against_plain_gd.outcomes,
            on=against_plain_gd.on,
            above=GENERALISES,
            seeds=against_plain_gd.seeds,
            left_out=against_plain_gd.left_out,
            untried=against_plain_gd.untried,
            **_weak_signal,
        ),
        Gap("weak-signal", against_plain_gd, effect=ONE_POINT, **_weak_signal),
        Gap(
            "ahead-of-sam",
            against_sam,
            effect=ONE_POINT,
            assumes=assumption_3_1,
            where="Sections 1 and 3, beside the comparison of hypotheses with SAM",
            note=(
                "Context only, which refutes nothing: the paper does not claim this, and the runs are "
                "outside Assumption 3.1. Both take as many steps, so SAM does twice the work."
            ),
            needs="full",
            cost="about 1 CPU-minute",
        ),
    ],
)

CHOICES = {
    "the cost of a step": (
        "Two operations for each term of a matrix product, and one for each element of any other kernel. "
        "Double means within 0.1 of twice the cost of plain GD, and no overhead means at most 1% more."
    ),
    "SAM": (f"Full batch, on the clean labels, at each radius of {', '.join(RADII)}."),
    "the weak signal": (
        f"Section 5 with mu = 0.5 and n = 50, so n*SNR^2 = 0.025, on {against_sam.seeds} paired seeds. A "
        "signal grows at a rate in mu^2, so the runs have 100,000 steps. To generalise is to reach an "
        f"accuracy of {GENERALISES}."
    ),
}
