"""A Gram matrix G laid out for `product`, and the way to multiply by it that suits its size."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from theorycheck.runs.trainer import Array

from .arrays import Integers, aligned, aligned_copy
from .blas import dgemm_address
from .lanes import LANES, REGISTERS
from .tiles import Tiling, Way

# A block of G for the sparse way has DEPTH rows of COLUMNS vectors, and fits a first cache of 32 kB.
DEPTH, COLUMNS = 50, 9
SPAN = COLUMNS * LANES
# In the sparse way, this many tiles share one pass over G.
BATCH = 4
# With fewer samples, skipping the zeros costs more than it saves.
_SPARSE_FROM = 10 * LANES


class GramProduct(NamedTuple):
    """The Gram matrix as one way of multiplying by it needs it, and room for that way's work."""

    gram: Array  # flat; for the sparse way, one panel of columns after another
    edges: Integers  # the samples at which blocks of the result begin, and the end of the last
    change: Array  # (batch, n, width): D
    sums: Array  # D @ G, where it is not held in registers
    masks: Integers  # (ceil(n / DEPTH), batch, width): a bit for each entry of D that is not 0
    blocks: int
    batch: int  # the number of tiles that are multiplied at once
    dgemm: int  # the address of BLAS's routine


def way_in_registers(n: int) -> Way:
    """The faster for n samples of the two ways that give the same bits."""
    return "dense" if n < _SPARSE_FROM else "sparse"


def fastest_tiling(n: int, m: int) -> Tiling:
    """The way for n samples on this processor. A second width is compiled only if it pads much less."""
    two, three = (m + -m % (vectors * LANES) for vectors in (2, 3))
    vectors = 3 if three <= 0.8 * two else 2
    return Tiling("blas" if LANES == 1 else way_in_registers(n), vectors)


def most_rows(tiling: Tiling) -> int:
    """The dense way's sums fill three quarters of the registers, and its operands the others."""
    return 3 * REGISTERS // 4 // tiling.vectors


def _even_edges(count: int, most: int) -> Integers:
    """Blocks of nearly one size: a small last block would wait on the latency of its few sums."""
    blocks = -(-count // most)
    return np.arange(blocks + 1) * count // blocks


def prepare_product(tiling: Tiling, gram: Array) -> GramProduct:
    n, sparse = len(gram), tiling.way == "sparse"
    if sparse:
        edges, batch = LANES * _even_edges(-(-n // LANES), COLUMNS), BATCH
        panels = aligned(n * edges[-1])
        for left, right in pairwise(edges):
            panels[n * left : n * right].reshape(n, -1)[:, : n - left] = gram[:, left:right]
    else:
        edges, batch, panels = _even_edges(n, most_rows(tiling)), 1, aligned_copy(gram.ravel())
    return GramProduct(
        gram=panels,
        edges=edges,
        change=aligned(batch, n, tiling.width),
        sums=aligned(batch * tiling.width, SPAN) if sparse else aligned(n, tiling.width),
        masks=aligned(-(-n // DEPTH), batch, tiling.width).view(np.int64),
        blocks=len(edges) - 1,
        batch=batch,
        dgemm=dgemm_address() if tiling.way == "blas" else 0,
    )
