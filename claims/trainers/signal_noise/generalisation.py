"""A network's norms, and what it does off its training set, from the coefficients of Eq (3) alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck.runs.trainer import Array

from ..shared.error_rate import uncertainty
from ..shared.law import J
from ..shared.start import SpanStart
from ..shared.streams import RandomStream, signs
from .paired_points import PairedPoints
from .setting import TEST_POINTS, SignalNoiseSetting

SHOWN_POINTS = 256
# Filters judged at once: their activations on all test points stay in the second cache.
_BATCH = 8


@dataclass(frozen=True)
class Population:
    """The data distribution as one run's filters see it. Every time is judged on the same test points."""

    setting: SignalNoiseSetting
    start: SpanStart
    seed: int

    def error(self, gamma: Array, rho: Array) -> tuple[float, float]:
        """Eq (1) and its uncertainty, for gamma (2, m) and rho (2, m, n). A tie is an error."""
        span, w_mu, m = self._span(rho), self._w_mu(gamma), self.setting.m
        if self.setting.is_wide:
            return self._paired.error(w_mu, span)
        y, along_span, from_rest = self._points
        plus, minus = (self._sigma(label * w_mu).sum(axis=1, keepdims=True) for label in J)
        outputs = np.where(y > 0, plus, minus)
        # Each batch reads all of `along_span`, so a large one is worth fewer batches.
        batch = max(_BATCH, len(along_span) // 2)
        for side in range(2):
            for r in range(0, m, batch):
                z = span[side, r : r + batch] @ along_span
                z += from_rest[side, r : r + batch]
                outputs[side] += self._sigma(z).sum(axis=0)
        error = 1.0 - float(np.mean(y * (outputs[0] - outputs[1]) > 0))
        return error, uncertainty(error, TEST_POINTS)

    def w_norm2(self, gamma: Array, rho: Array) -> Array:
        signal = self._w_mu(gamma) / self.setting.mu
        return np.square(signal) + np.square(self._span(rho)).sum(axis=2) + self._rest_norm2

    def w_test(self, rho: Array) -> Array:
        """<w, xi> (2, m, SHOWN_POINTS) for fresh noise, the same at every time."""
        _, along_span, from_rest = self._shown
        return self._span(rho) @ along_span + from_rest

    def grad_norm2(self, gamma: Array, w_xi: Array, margins: Array) -> float:
        """The squared norm of the clean loss's gradient: Eq (2) without flips, over eta."""
        setting, y = self.setting, self.start.y
        drive = np.exp(-np.logaddexp(0, margins)) / (setting.n * setting.m)
        along_signal = setting.mu * self._slope(self._w_mu(gamma)[..., None] * y) @ drive
        in_span = (self._slope(w_xi) * drive * y) @ self.start.xi
        return float(np.square(along_signal).sum() + np.square(in_span).sum())

    def _slope(self, z: Array) -> Array:
        return self.setting.q * (z > 0) * z ** (self.setting.q - 1)

    def _sigma(self, z: Array) -> Array:
        """Overwrites z."""
        np.maximum(z, 0.0, out=z)
        z **= self.setting.q
        return z

    def _w_mu(self, gamma: Array) -> Array:
        return self.start.w0_mu + J[:, None] * gamma

    def _span(self, rho: Array) -> Array:
        """The filters' coordinates (2, m, k) in the span of the training noise, by Eq (3)."""
        return self.start.w0_span + rho @ (self.start.xi / self.start.xi_norm2[:, None])

    @cached_property
    def _paired(self) -> PairedPoints:
        return PairedPoints(self.setting, self.setting.q, self.seed)

    @cached_property
    def _rest_norm2(self) -> Array:
        return np.concatenate([np.square(block).sum(axis=1) for block in self.start.w0_rest]).reshape(2, -1)

    def _drawn(self, points: int) -> tuple[Array, Array, Array]:
        """Labels, the noise in the span (k, points), and what its rest adds to <w, xi> (2, m, points).

        Test noise is isotropic off the signal, so its coordinates in the start's basis are independent.
        """
        rng, (m, k) = RandomStream.TEST.of(self.seed), self.start.w0_span.shape[1:]
        y = signs(rng, points)
        along_span = self.setting.sigma_p * rng.standard_normal((k, points))
        along_rest = rng.standard_normal((min(2 * m, self.setting.d - 1 - k), points))
        from_rest, row = np.empty((2 * m, points)), 0
        for block in self.start.w0_rest:
            rows, axes = block.shape
            np.matmul(self.setting.sigma_p * block, along_rest[:axes], out=from_rest[row : row + rows])
            row += rows
        return y, along_span, from_rest.reshape(2, m, points)

    @cached_property
    def _points(self) -> tuple[Array, Array, Array]:
        return self._drawn(TEST_POINTS)

    @cached_property
    def _shown(self) -> tuple[Array, Array, Array]:
        return self._drawn(SHOWN_POINTS)
