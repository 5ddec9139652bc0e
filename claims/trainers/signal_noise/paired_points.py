"""The test error from a few noise vectors, each with both labels. Its cost grows as m, and not as m^2."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck.runs.trainer import Array

from ..shared.error_rate import uncertainty
from ..shared.law import J, StartLaw
from ..shared.start import bartlett
from ..shared.streams import RandomStream

POINTS = 256
_FILTERS_AT_ONCE, _POINTS_AT_ONCE = 128, 32


@dataclass(frozen=True)
class PairedPoints:
    """A noise vector that is right under one label and wrong under the other counts a half, exactly."""

    law: StartLaw
    q: int
    seed: int

    @cached_property
    def _noise(self) -> tuple[Array, Array]:
        """In the span of the training noise (points, k), and what its rest adds to <w, xi> (2, points, m)."""
        law, rng = self.law, RandomStream.TEST.of(self.seed)
        k = min(law.n, law.d - 1)
        along_span = law.sigma_p * rng.standard_normal((k, POINTS))
        # In the basis that these points span, the first filters are still independent Gaussians.
        rest = law.sigma_0 * law.sigma_p * bartlett(rng, 0, POINTS, law.d - 1 - k)
        from_rest = np.empty((2, POINTS, law.m))
        for side in from_rest:
            for first in range(0, law.m, _FILTERS_AT_ONCE):
                block = side[:, first : first + _FILTERS_AT_ONCE]
                block[:] = rest @ rng.standard_normal((block.shape[1], rest.shape[1])).T
        return along_span.T.copy(), from_rest

    def _summed(self, z: Array) -> Array:
        """The activations of all filters, which are the last axis."""
        active = np.maximum(z, 0.0)
        return np.asarray(np.vecdot(active, active) if self.q == 2 else (active**self.q).sum(axis=-1))

    @cached_property
    def _norms(self) -> Array:
        """The q-norm of what the rest alone activates (2, points)."""
        parts = np.split(self._noise[1], POINTS // _POINTS_AT_ONCE, axis=1)
        return np.asarray(np.hstack([self._summed(each) for each in parts]) ** (1 / self.q))

    def _noise_between(self, w_span: Array) -> Array:
        """The least and the most that each point's noise can add to the output (2, points).

        The part in the span moves a side's q-norm by at most its own, and is far the smaller if d >> n.
        """
        along_span, norms = self._noise[0], self._norms
        lengths = np.sqrt(np.abs(np.vecdot(along_span @ (w_span.mT @ w_span), along_span)))
        moves = lengths * self.law.m ** max(1 / self.q - 1 / 2, 0)
        moves += 1e-9 * (moves + norms)  # For rounding.
        least, most = np.maximum(norms - moves, 0) ** self.q, (norms + moves) ** self.q
        return np.array([least[0] - most[1], most[0] - least[1]])

    def error(self, w_mu: Array, w_span: Array) -> tuple[float, float]:
        """Eq (1) and its uncertainty, for <w, mu> (2, m) and w in the span (2, m, k). A tie is an error.

        A point is worked out in full only if its bounds leave a label in doubt.
        """
        along_span, from_rest = self._noise
        signal = np.array([[J @ self._summed(y * w_mu)] for y in J])
        noise, most = self._noise_between(w_span)
        doubted = np.flatnonzero(~((signal + noise > 0) | (signal + most < 0)).all(axis=0))
        for first in range(0, len(doubted), _POINTS_AT_ONCE):
            points = doubted[first : first + _POINTS_AT_ONCE]
            noise[points] = J @ self._summed(along_span[points] @ w_span.mT + from_rest[:, points])
        right = (J[:, None] * (signal + noise) > 0).sum(axis=0)
        both, neither = (int(np.count_nonzero(right == count)) / POINTS for count in (2, 0))
        return (1 + neither - both) / 2, (uncertainty(both, POINTS) + uncertainty(neither, POINTS)) / 2
