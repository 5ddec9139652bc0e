"""The arrays that the kernel works on.

The m neurons of a class are padded with dead ones to M = tiles * width, and lie along the vector lanes.
A tile is (n, width). N is n rounded up to whole vectors. Index 0 of an axis j is j = +1.
"""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from theorycheck.runs.trainer import Array
from theorycheck_claims.trainers.signal_noise.lanes import LANES

Integers = NDArray[np.int64]

# The rows of `Record.moments`.
MOMENTS = ("iota", "rho_bar_sum", "iota_step_kept", "iota_step_flipped")
# The rows of `Record.limits`.
LIMITS = ("rho_bar_min", "rho_under_max", "cross_term_max")


class Plan(NamedTuple):
    """What the kernel is compiled for, beside q."""

    way: Literal["dense", "sparse", "blas"]  # of multiplying by the Gram matrix
    vectors: int  # in a row of a tile

    @property
    def width(self) -> int:
        return self.vectors * LANES


class State(NamedTuple):
    z: Array  # (2, tiles, n, width): <w_jr, xi_i>
    rho: Array  # (2, tiles, n, width)
    gamma: Array  # (2, M)
    excess: Array  # (2, M): what rounding has added to gamma (Kahan summation)


class Problem(NamedTuple):
    y: Array  # (N,), padded with 0
    xi_norm2: Array  # (N,)
    by_label: Integers  # (n,): the samples with y = +1, then the others
    w0_mu: Array  # (2, M)
    w0_xi: Array  # (2, tiles, n, width)
    dead: Array  # (2, M): -inf at the padding, else 0
    mu_norm2: float
    rate: float  # eta / (nm)
    m: float
    n: int
    padded_n: int  # N
    positives: int  # the number of samples with y = +1
    tiles: int


class Product(NamedTuple):
    """The Gram matrix as one way of multiplying by it needs it, and room for that way's work."""

    gram: Array  # flat; for the sparse way, one panel of columns after another
    edges: Integers  # the samples at which blocks of the result begin, and the end of the last
    change: Array  # (batch, n, width): D, the change in the coefficients of the xi_i
    sums: Array  # D @ G, where it is not held in registers
    masks: Integers  # (ceil(n / DEPTH), batch, width): a bit for each entry of D that is not 0
    blocks: int
    batch: int  # the number of tiles that are multiplied at once
    dgemm: int  # the address of BLAS's routine


class Scratch(NamedTuple):
    """Partial sums and maxima are set back to 0 as they are read."""

    outputs: Array  # (N, LANES): partial sums of j sigma(z)
    flips: Array  # (N,)
    pull: Array  # (2, N): -q j y_i rate eps_i l'_i
    rates: Array  # (2, N): -rate eps_i l'_i if the label is kept, and if it is flipped
    sums: Array  # (N, 4, LANES): partial sums of rho_bar^2, rho_bar, rho_bar slope and slope^2
    peaks: Array  # (N, LANES): partial maxima of rho_bar
    rows: Array  # (4, N): padded rows on their way to the record


class Record(NamedTuple):
    """One row for each step. Each of the last four is recorded only if it is not empty."""

    margins: Array  # (steps, n)
    gamma_max: Array  # (steps,)
    rho_under_abs_max: Array  # (steps,), recorded with rho_bar_max
    rho_bar_max: Array  # (steps, n)
    gamma: Array  # (steps, 2, M)
    moments: Array  # (4, steps, n)
    limits: Array  # (3, steps)


def aligned(*shape: int, fill: Callable[[int], Array] = np.zeros) -> Array:
    """An array that starts on a cache line: a vector that straddles two costs twice as much."""
    size = math.prod(shape)
    spare = fill(size + 8)
    first = -spare.ctypes.data % 64 // 8
    return spare[first : first + size].reshape(shape)


def aligned_copy(array: Array) -> Array:
    copy = aligned(*array.shape, fill=np.empty)
    copy[...] = array
    return copy
