"""The signal's coefficients during leaps. Each group of them grows by one factor, with no cross term."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck.runs.trainer import Array

from ...shared.law import J


@dataclass(frozen=True)
class Signal:
    """From `gamma` on. The arrays are (2, M), and only the first m neurons are alive."""

    gamma: Array
    w0_mu: Array
    m: int

    @cached_property
    def _w_mu(self) -> Array:
        return self.w0_mu + J[:, None] * self.gamma

    @cached_property
    def _groups(self) -> np.ndarray:
        return np.array([[0], [2]]) + (self._w_mu < 0)

    @cached_property
    def _gains(self) -> Array:
        """What a growth of 1 adds to gamma."""
        return J[:, None] * self._w_mu

    @cached_property
    def _by_group(self) -> Array:
        """The gains (4, 2 M), each in its group's row. A product with this is faster than indexing."""
        return np.where(self._groups.ravel() == np.arange(4)[:, None], self._gains.ravel(), 0.0)

    @cached_property
    def outputs(self) -> Array:
        return np.bincount(self._groups.ravel(), np.square(self._w_mu).ravel(), minlength=4).astype(float)

    @property
    def size(self) -> float:
        return float(np.abs(self._w_mu).max())

    def after(self, growth: Array) -> Array:
        """Gamma (steps, 2, M), for the growth (4, steps)."""
        gamma = (growth.T @ self._by_group).reshape(-1, *self.gamma.shape)
        gamma += self.gamma
        return gamma

    def largest(self, growth: Array) -> Array:
        """Within a group gamma is proportional to its start, so it is largest at one of two ends."""
        largest = np.full(growth.shape[1], -np.inf)
        groups, gains, gamma = (each[:, : self.m].ravel() for each in (self._groups, self._gains, self.gamma))
        for group, row in enumerate(growth):
            if (members := np.flatnonzero(groups == group)).size:
                for end in members[[gains[members].argmin(), gains[members].argmax()]]:
                    np.maximum(largest, row * gains[end] + gamma[end], out=largest)
        return largest
