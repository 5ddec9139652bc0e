"""The data and the first filters, drawn in coordinates whose number does not depend on d."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck.runs.trainer import Array

from .law import StartLaw
from .streams import RandomStream, signs

REST_BLOCK = 128


@dataclass(frozen=True)
class SpanStart:
    """Coordinates in an orthonormal basis: first the signal, then k axes that span the noise, then the rest.

    Training never moves a filter along the rest, so only norms and test points read `w0_rest`.
    """

    y: Array  # (n,)
    xi: Array  # (n, k)
    w0_mu: Array  # (2, m): <w0, mu>
    w0_span: Array  # (2, m, k)
    w0_rest: Iterable[Array]  # blocks of the 2m rows, none wider than the next; missing columns are zero

    @cached_property
    def w0_xi(self) -> Array:
        return self.w0_span @ self.xi.T

    @cached_property
    def xi_gram(self) -> Array:
        return self.xi @ self.xi.T

    @cached_property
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
        rng = RandomStream.REST.of(self.seed)
        for first in range(0, self.filters, REST_BLOCK):
            yield self.sigma_0 * bartlett(rng, first, min(first + REST_BLOCK, self.filters), self.dimension)


def draw_start(law: StartLaw, seed: int) -> SpanStart:
    """Definition 2.1 and a Gaussian start, exactly in law."""
    rng = RandomStream.START.of(seed)
    xi = law.sigma_p * bartlett(rng, 0, law.n, law.d - 1)
    k = xi.shape[1]
    return SpanStart(
        y=signs(RandomStream.LABELS.of(seed), law.n),
        xi=xi,
        w0_mu=law.sigma_0 * law.mu * rng.standard_normal((2, law.m)),
        w0_span=law.sigma_0 * rng.standard_normal((2, law.m, k)),
        w0_rest=_Rest(2 * law.m, law.d - 1 - k, law.sigma_0, seed),
    )
