"""What a ladder measured, beside what the paper prints."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from theorycheck.checks.scaling.growth import Needed
from theorycheck.runs.trainer import ROUNDING, Array


@dataclass(frozen=True)
class Climb:
    """One ladder's numbers, with rungs in order towards the limit. `measured` is rungs by seeds."""

    parameter: Array
    measured: Array
    printed: Array
    printed_powers: Array
    """The printed formula with its logs held at their values on the first rung."""
    log_arguments: Sequence[Array] = ()
    rounding: Array | None = None
    """On each rung, the most that a measured value may be off by."""
    in_expectation: bool = False
    counts_steps: bool = False
    """A time is rounded up to a whole step."""
    magnified: Array | None = None
    """On each rung, the rounding that a small step brings."""

    def __getitem__(self, rungs: slice | NDArray[np.bool_]) -> "Climb":
        return Climb(
            self.parameter[rungs],
            self.measured[rungs],
            self.printed[rungs],
            self.printed_powers[rungs],
            [each[rungs] for each in self.log_arguments],
            None if self.rounding is None else self.rounding[rungs],
            self.in_expectation,
            self.counts_steps,
            None if self.magnified is None else self.magnified[rungs],
        )

    @property
    def distance(self) -> Array:
        return np.abs(np.log(self.parameter / self.parameter[0]))

    @property
    def fits(self) -> bool:
        """Whether its logarithms can be taken."""
        sound = np.all(np.isfinite(self.measured)) and np.all(self.printed > 0)
        return bool(sound and np.all(self.measured >= 0) and np.all(self.sizes > 0))

    @property
    def by_mean(self) -> bool:
        """A typical run is the geometric mean, unless some runs give 0."""
        return self.in_expectation or not np.all(self.measured)

    @property
    def sizes(self) -> Array:
        if self.by_mean:
            return np.abs((self.measured if self.in_expectation else np.abs(self.measured)).mean(axis=1))
        return np.asarray(np.exp(np.log(np.abs(self.measured)).mean(axis=1)))

    def _logs(self) -> Array:
        if not self.by_mean:
            return np.log(np.abs(self.measured))
        values = self.measured if self.in_expectation else np.abs(self.measured)
        return np.asarray(np.log(self.sizes)[:, None] + values / values.mean(axis=1, keepdims=True) - 1)

    def needed(self, side: int) -> Needed:
        """The constant C in measured <= C printed, or with `side` -1 in measured >= printed / C."""
        blur = ROUNDING + np.minimum((0 if self.rounding is None else self.rounding) / self.sizes, 1e-4)
        blur += np.minimum((0 if self.magnified is None else self.magnified) / self.sizes, 1e-3)
        blur += 0.5 / self.sizes * (self.counts_steps and self.measured.shape[1] == 1)
        logs = side * (self._logs() - np.log(self.printed)[:, None])
        return Needed(self.distance, logs, blur)

    def _exponent(self, values: Array) -> float:
        return round(float(np.polyfit(np.log(self.parameter), np.log(values), 1)[0]), 9) + 0.0

    def exponents(self) -> tuple[float, float]:
        """Of the measured quantity and of the whole printed formula, as powers of the parameter."""
        return round(self._exponent(self.sizes), 2) + 0.0, round(self._exponent(self.printed), 2) + 0.0

    @property
    def log_only(self) -> bool:
        still = np.allclose(self.printed, self.printed[0], rtol=1e-9, atol=0)
        return not self._exponent(self.printed_powers) and not still

    def logarithms(self) -> list[Array]:
        """Those that a tilde may hide, and that grow along the ladder."""
        logs = (np.maximum(np.abs(np.log(each)), 1) for each in (self.parameter, *self.log_arguments))
        return [each for each in logs if each[-1] > each[0]]

    def gains(self) -> Needed | None:
        """By Stolz and Cesàro, a ratio to what grows without bound is bounded if that of their gains is."""
        measured, printed = np.diff(self.measured, axis=0), np.diff(self.printed)
        if min(measured.mean(axis=1)) <= 0 or min(printed) <= 0:
            return None
        return Climb(self.parameter[1:], measured, printed, printed, in_expectation=True).needed(1)
