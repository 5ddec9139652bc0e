"""A mean over seeds, against limits that were declared beforehand."""

import math
from collections.abc import Sequence

from theorycheck.checks.figures.gaps import Differences
from theorycheck.checks.rules.ruling import FAIL_LEVEL, PASS_LEVEL, Ruling, unsettled

_MORE_SEEDS = "more seeds"


def judge_level(values: Sequence[float], above: float, below: float) -> Ruling:
    """Of the mean of `values`. A side with no limit is infinite."""
    samples, sides = Differences(values), math.isfinite(above) + math.isfinite(below)

    def outside(level: float) -> bool:
        return samples.below(above, level / sides) or samples.above(below, level / sides)

    if outside(FAIL_LEVEL):
        return Ruling("fail", "refuted")
    if samples.above(above) and samples.below(below):
        return Ruling("pass", "holds")
    if outside(PASS_LEVEL):
        return unsettled("falls short", by=_MORE_SEEDS, leans="fail")
    return unsettled("undecided", by=_MORE_SEEDS)
