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
_BATCH = 128


@dataclass(frozen=True)
class PairedPoints:
    """A noise vector that is right under one label and wrong under the other counts a half, exactly."""

    law: StartLaw
    q: int
    seed: int

    @cached_property
    def _noise(self) -> tuple[Array, Array]:
        """In the span of the training noise (k, points), and what its rest adds to <w, xi> (2, m, points)."""
        law, rng = self.law, RandomStream.TEST.of(self.seed)
        k = min(law.n, law.d - 1)
        along_span = law.sigma_p * rng.standard_normal((k, POINTS))
        # In the basis that these points span, the first filters are still independent Gaussians.
        rest = law.sigma_0 * law.sigma_p * bartlett(rng, 0, POINTS, law.d - 1 - k).T
        from_rest = np.empty((2 * law.m, POINTS))
        for first in range(0, len(from_rest), _BATCH):
            block = from_rest[first : first + _BATCH]
            np.matmul(rng.standard_normal((len(block), len(rest))), rest, out=block)
        return along_span, from_rest.reshape(2, law.m, POINTS)

    def error(self, w_mu: Array, w_span: Array) -> tuple[float, float]:
        """Eq (1) and its uncertainty, for <w, mu> (2, m) and w in the span (2, m, k). A tie is an error."""
        along_span, from_rest = self._noise
        noise = np.zeros(POINTS)
        for side, j in enumerate(J):
            for r in range(0, self.law.m, _BATCH):
                z = w_span[side, r : r + _BATCH] @ along_span
                z += from_rest[side, r : r + _BATCH]
                np.maximum(z, 0.0, out=z)
                noise += j * (np.einsum("rs,rs->s", z, z) if self.q == 2 else (z**self.q).sum(axis=0))
        right = sum(y * (J @ (np.maximum(y * w_mu, 0) ** self.q).sum(axis=1) + noise) > 0 for y in J)
        both, neither = (float(np.mean(right == count)) for count in (2, 0))
        return (1 + neither - both) / 2, (uncertainty(both, POINTS) + uncertainty(neither, POINTS)) / 2
