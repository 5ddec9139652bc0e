"""The arrays that the kernel works on.

The m neurons of a class are padded with dead ones to M = tiles * width, and lie along the vector lanes.
A tile is (n, width). N is n rounded up to whole vectors. Index 0 of an axis j is j = +1.
"""

from typing import NamedTuple

from theorycheck.runs.trainer import Array

from ..vectors.arrays import Integers

# The rows of `FastRecord.moments`.
MOMENTS = ("iota", "rho_bar_sum", "iota_step_kept", "iota_step_flipped")
# The rows of `FastRecord.limits`.
LIMITS = ("rho_bar_min", "rho_under_max", "cross_term_max")


class FastState(NamedTuple):
    z: Array  # (2, tiles, n, width): <w_jr, xi_i>
    rho: Array  # (2, tiles, n, width)
    gamma: Array  # (2, M)
    excess: Array  # (2, M): what rounding has added to gamma (Kahan summation)


class FastGivens(NamedTuple):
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


class FastScratch(NamedTuple):
    """Partial sums and maxima are set back to 0 as they are read."""

    outputs: Array  # (N, LANES): partial sums of j sigma(z)
    flips: Array  # (N,)
    pull: Array  # (2, N): -q j y_i rate eps_i l'_i
    rates: Array  # (2, N): -rate eps_i l'_i if the label is kept, and if it is flipped
    sums: Array  # (N, 4, LANES): partial sums of rho_bar^2, rho_bar, rho_bar slope and slope^2
    peaks: Array  # (N, LANES): partial maxima of rho_bar
    rows: Array  # (4, N): padded rows on their way to the record


class FastRecord(NamedTuple):
    """One row for each step. Each of the last four is recorded only if it is not empty."""

    margins: Array  # (steps, n)
    gamma_max: Array  # (steps,)
    rho_under_abs_max: Array  # (steps,), recorded with rho_bar_max
    rho_bar_max: Array  # (steps, n)
    gamma: Array  # (steps, 2, M)
    moments: Array  # (4, steps, n)
    limits: Array  # (3, steps)
