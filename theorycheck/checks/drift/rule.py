"""Whether a process drifts upwards anywhere, from its increments summed by bin in each run.

The bin is known before the increment is made, so under a supermartingale each sum has expectation at most 0.
"""

from collections.abc import Mapping

import numpy as np

from theorycheck.checks.rules.depth import Sighting, across_depths
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import FAIL_LEVEL, MORE_RUNS, PASS_LEVEL, SOUND_RUNS, Ruling, unsettled
from theorycheck.runs.trainer import Array


def judge_drift(
    sums: Mapping[int, Array],
    *,
    needs_depths: bool,
    gaps: Mapping[int, float] | None = None,
    level: float = FAIL_LEVEL,
) -> Ruling:
    """`sums[depth]` is seeds by bins. The first depth picks the bins, and the others must bear them out."""
    first = next(iter(sums.values()))
    if not all(np.all(np.isfinite(each)) for each in sums.values()):
        return unsettled("a run gave no finite value", by=SOUND_RUNS)
    means = {index: Mean.of(column) for index, column in enumerate(first.T) if np.any(column)}
    rising = [index for index, mean in means.items() if mean.above(0, level / first.shape[1])]
    if not rising:
        deeper_rise = any(Mean.of(column).above(0, PASS_LEVEL) for each in sums.values() for column in each.T)
        if means and not deeper_rise and all(mean.at_most(0, PASS_LEVEL) for mean in means.values()):
            return Ruling("pass", "at 95% the average is at most 0 in every bin that was visited")
        return unsettled("the sign of the average is not resolved in every bin", by=MORE_RUNS)
    failure = Ruling("fail", f"the average over seeds is positive at level {level:.2g}")
    pooled = {depth: each[:, rising].sum(axis=1) for depth, each in sums.items()}
    sightings = [
        Sighting(
            depth,
            Mean.of(each).above(0, PASS_LEVEL),
            int(np.sum(each > 0)),
            len(each),
            (gaps or {}).get(depth, np.nan),
        )
        for depth, each in pooled.items()
    ]
    return across_depths(sightings, failure) if needs_depths else failure
