"""Bounds on a mean over seeds: by Student's t, and by betting, which assumes no shape of distribution."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, stdtrit

from theorycheck.runs.trainer import Array

RESAMPLES = 4000

_STAKES = np.array([0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 0.99])
_FEW, _MOST = 0.05, 0.6
"""If so few of the runs have so much of all that lies above the median, they carry the mean."""


@dataclass(frozen=True)
class Mean:
    value: float
    error: float
    seeds: int

    @classmethod
    def of(cls, samples: Sequence[float] | np.ndarray) -> "Mean":
        """The standard error is bootstrapped over seeds, and corrected for their small number."""
        values = np.asarray(samples, dtype=float)
        seeds = len(values)
        if seeds < 2:
            return cls(float(values.mean()) if seeds else np.nan, np.inf, seeds)
        resampled = np.random.default_rng(0).choice(values, (RESAMPLES, seeds)).mean(axis=1)
        return cls(float(values.mean()), float(resampled.std() * np.sqrt(seeds / (seeds - 1))), seeds)

    @classmethod
    def plain(cls, samples: Sequence[float]) -> "Mean":
        """With the textbook standard error, which is infinite for one seed."""
        seeds = len(samples)
        error = statistics.stdev(samples) / math.sqrt(seeds) if seeds > 1 else math.inf
        return cls(statistics.fmean(samples), error, seeds)

    def reach(self, level: float) -> float:
        """Student's quantile, not the bootstrap's own: a few seeds have no tail at 1e-4 to resample."""
        return float(self.error * -stdtrit(max(self.seeds - 1, 1), level))

    def above(self, threshold: float, level: float) -> bool:
        return self.value - self.reach(level) > threshold

    def at_most(self, threshold: float, level: float) -> bool:
        return self.value + self.reach(level) <= threshold


def mean_exceeds(values: Array, threshold: float, level: float) -> bool:
    """Of values that are never negative, however rare their zeros or heavy their tail.

    Bet a fixed share of one's wealth on each value being over the threshold. If the mean is not, the game
    is fair at best, and by Ville's inequality the wealth ever reaches 1/level with a chance of at most
    `level`. So runs may be added, and the question asked again, at no cost.
    """
    if threshold <= 0:
        return bool(np.any(values > threshold))
    wealth = np.log1p(_STAKES[:, None] * (values / threshold - 1)).sum(axis=1)
    return bool(logsumexp(wealth) - math.log(len(_STAKES)) >= -math.log(level))


def carried_by_few(values: Array) -> Array:
    """Along the last axis. Values that stop at a ceiling, as those of a coin do, have no tail to miss."""
    ordered = np.sort(values, axis=-1)
    count = ordered.shape[-1]
    excess = np.maximum(ordered - ordered[..., count // 2, None], 0)
    few = max(math.ceil(_FEW * count), 1)
    most = excess[..., -few:].sum(axis=-1) > _MOST * excess.sum(axis=-1)
    return np.asarray(most & (excess[..., -1] > 2 * excess[..., -min(5, count)]))
