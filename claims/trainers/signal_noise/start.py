"""The data and the first filters, drawn in coordinates whose number does not depend on d."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from theorycheck.runs.trainer import Array
from theorycheck_claims.trainers.signal_noise.setting import Setting, Stream, signs

REST_BLOCK = 128


@dataclass(frozen=True)
class Start:
    """Coordinates in an orthonormal basis: first the signal, then k axes that span the noise, then the rest.

    Training never moves a filter along the rest, so only norms and test points read `w0_rest`.
    """

    y: Array  # (n,)
    xi: Array  # (n, k)
    w0_mu: Array  # (2, m): <w0, mu>
    w0_span: Array  # (2, m, k)
    w0_rest: Iterable[Array]  # blocks of the 2m rows, none wider than the next; missing columns are zero

    @property
    def w0_xi(self) -> Array:
        return self.w0_span @ self.xi.T

    @property
    def xi_gram(self) -> Array:
        return self.xi @ self.xi.T

    @property
    def xi_norm2(self) -> Array:
        return np.square(self.xi).sum(axis=1)


def bartlett(rng: np.random.Generator, first: int, stop: int, dimension: int) -> Array:
    """Standard Gaussian vectors number `first` to `stop - 1`, in the basis that Gram-Schmidt makes of them.

    Vector a has standard normal coordinates along the a axes before it, and along its own axis a
    chi-distributed one with `dimension - a` degrees of freedom. Once the axes fill the space, later
    vectors get none of their own, so the law is exact for any number of vectors.
    """
    axes = min(stop, dimension)
    rows = np.tril(rng.standard_normal((stop - first, axes)), k=first - 1)
    own = np.arange(first, axes)
    rows[own - first, own] = np.sqrt(rng.chisquare(float(dimension) - own))
    return rows


@dataclass(frozen=True)
class _Rest:
    """Drawn again at each reading, a block at a time: the whole is (2m)^2 numbers."""

    filters: int
    dimension: int
    sigma_0: float
    seed: int

    def __iter__(self) -> Iterator[Array]:
        rng = Stream.REST.of(self.seed)
        for first in range(0, self.filters, REST_BLOCK):
            yield self.sigma_0 * bartlett(rng, first, min(first + REST_BLOCK, self.filters), self.dimension)


def draw_start(setting: Setting, seed: int) -> Start:
    """Definition 2.1 and a Gaussian start, exactly in law."""
    rng = Stream.START.of(seed)
    xi = setting.sigma_p * bartlett(rng, 0, setting.n, setting.d - 1)
    k = xi.shape[1]
    return Start(
        y=signs(Stream.LABELS.of(seed), setting.n),
        xi=xi,
        w0_mu=setting.sigma_0 * setting.mu * rng.standard_normal((2, setting.m)),
        w0_span=setting.sigma_0 * rng.standard_normal((2, setting.m, k)),
        w0_rest=_Rest(2 * setting.m, setting.d - 1 - k, setting.sigma_0, seed),
    )
