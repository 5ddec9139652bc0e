"""Whether the distance of real runs from a flow falls as fast as theory says, to the end of a ladder."""

import math
from dataclasses import dataclass

import numpy as np

from theorycheck.runs.trainer import Array
from theorycheck.settings.ladder import FEWEST_RUNGS
from theorycheck.verdicts import Verdict

_FITTED = 6
_NO_DISTANCE = 1e-5
"""As a share of the observable's size. The solution for a large state may be off by that much."""
_NEARLY = 0.8


@dataclass(frozen=True)
class Fall:
    verdict: Verdict
    """Inconclusive if more seeds could tell."""
    exponent: float = math.nan
    error: float = math.nan


def _slope(logs: Array, sizes: Array, noise: float) -> tuple[float, float]:
    centred = sizes - sizes.mean()
    return float(centred @ logs / (centred @ centred)), noise / math.sqrt(centred @ centred)


def judge_fall(sizes: Array, distances: Array, rate: float) -> Fall:
    """`distances` is rungs by seeds, at falling `sizes` of the parameter. It has NaN where a run was lost.

    The distance from a wrong flow levels off, so the last rungs must keep up the rate too.
    """
    if np.all(distances[-1] <= _NO_DISTANCE):
        return Fall("pass")
    lost = np.flatnonzero(~np.isfinite(distances).all(axis=1))
    first = max(lost[-1] + 1 if lost.size else 0, len(sizes) - _FITTED)
    if len(sizes) - first < FEWEST_RUNGS:
        return Fall("error")
    moving = distances[first:, distances[-1] > _NO_DISTANCE]
    logs, along = np.log(np.maximum(moving, _NO_DISTANCE)), np.log(sizes[first:])
    rungs, seeds = logs.shape
    left = logs - logs.mean(axis=0) - logs.mean(axis=1, keepdims=True) + logs.mean()
    noise = math.sqrt(np.sum(left**2) / ((rungs - 1) * max(seeds - 1, 1) * seeds))
    whole, *ends = (_slope(logs.mean(axis=1)[-count:], along[-count:], noise) for count in (rungs, 3, 2))
    if any(slope + 3.5 * error < _NEARLY * rate for slope, error in (whole, *ends)):
        return Fall("fail", *whole)
    return Fall("pass" if whole[0] - 2 * whole[1] > rate / 2 else "inconclusive", *whole)
