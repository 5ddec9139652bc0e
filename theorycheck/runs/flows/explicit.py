"""The method of Dormand and Prince, for a state so large that each pass over it counts."""

import math
from collections.abc import Callable

import numpy as np

from theorycheck.runs.trainer import Array

_FIRST = 0.01
"""The first step is tried at this share of a unit, or of the time in which the state would double."""


def _size(entries: Array) -> float:
    """Their root mean square."""
    return math.sqrt(entries @ entries / entries.size)


class DormandPrince:
    """It controls its error as scipy's `RK45` does, and answers to the same names.

    The state and the seven slopes of a step are the rows of one array. So a stage, the error and a state
    within the step are one product each. The next step overwrites that array, but never a `y`.
    """

    def __init__(
        self,
        velocity: Callable[[float, Array], Array],
        start: float,
        y: Array,
        end: float,
        *,
        rtol: float,
        atol: Array,
    ) -> None:
        from scipy.integrate import RK45

        self.t, self.y, self.status, self.nfev = start, y, "running", 0
        self.step_size, self.max_step, self._opened = 0.0, math.inf, start
        self._tableau, self._velocity, self._end = RK45, velocity, end
        self._rtol, self._floors, self._rows = rtol, atol / rtol, np.empty((8, y.size))
        self._rows[7] = self._slope(y)
        # The usual first step is set by the tiniest entry, and it then takes many steps to reach a fair size.
        size, speed = _size(y), _size(self._rows[7])
        self._next_size = _FIRST * (size / speed if 0 < size < speed else 1)

    def _slope(self, y: Array) -> Array:
        """A flow does not depend on the time."""
        self.nfev += 1
        return self._velocity(self.t, y)

    def _moved(self, weights: Array) -> Array:
        """The state at the start of the step, and so much of each of its first slopes."""
        return np.concatenate([[1.0], weights]) @ self._rows[: len(weights) + 1]

    def _tried(self, size: float) -> tuple[Array, float]:
        """Where a step leads, and its error as a multiple of the tolerance."""
        tableau, rows = self._tableau, self._rows
        for stage in range(1, 6):
            rows[stage + 1] = self._slope(self._moved(size * tableau.A[stage, :stage]))
        y = self._moved(size * tableau.B)
        rows[7] = self._slope(y)
        scale = np.abs(y)
        np.maximum(scale, np.abs(self.y), out=scale)
        scale += self._floors
        return y, _size(np.divide(tableau.E @ rows[1:], scale, out=scale)) * size / self._rtol

    def step(self) -> None:
        self._rows[0], self._rows[1] = self.y, self._rows[7]
        least = 10 * math.ulp(self.t)
        size, most_growth = max(min(self._next_size, self.max_step), least), 10.0
        while size >= least:
            reached = min(self.t + size, self._end)
            size = reached - self.t
            y, error = self._tried(size)
            factor = 0.9 * error**-0.2 if error else math.inf
            if error < 1:
                self._opened, self.t, self.y, self.step_size = self.t, reached, y, size
                self._next_size = size * min(factor, most_growth)
                self.status = "running" if reached < self._end else "finished"
                return
            size, most_growth = size * (factor if factor > 0.2 else 0.2), 1.0
        self.status = "failed"

    def _within(self, time: float) -> Array:
        share = (time - self._opened) / self.step_size
        return self._moved(self.step_size * (self._tableau.P @ share ** np.arange(1, 5)))

    def dense_output(self) -> Callable[[float], Array]:
        """The state within the last step, until the next is taken."""
        return self._within
