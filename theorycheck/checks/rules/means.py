"""Bounds on a mean over seeds."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

RESAMPLES = 4000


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
