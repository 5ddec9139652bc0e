"""The compiled loop over time.

Every gradient of a filter is a combination of the training patches. So the state holds z = <w, x> for each
filter and patch, and a step that adds `change` to the coefficients adds `gram @ change` to z. The filters
lie along the vector lanes in tiles, padded with zeros, which no step moves. Signals come before noise.
"""

import contextlib
import hashlib
import inspect
import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from theorycheck.runs.trainer import Array
from theorycheck_claims.trainers.patches import vectors
from theorycheck_claims.trainers.patches.vectors import (
    ROWS,
    WIDTH,
    add_product,
    fma,
    lane_sum,
    load,
    maximum,
    positive,
    splat,
    store,
)
from theorycheck_claims.trainers.signal_noise.lanes import LANES


class Weights(NamedTuple):
    """Or a change of them, in which case `first` holds coefficients of the patches."""

    first: Array  # (tiles, patches, WIDTH): z
    second: Array  # (tiles, WIDTH, 2m), or (tiles, WIDTH, 0) with two layers


class Problem(NamedTuple):
    y: Array  # (n,)
    signal_of: NDArray[np.int64]  # (n,)
    gram: Array  # (ceil(patches / ROWS), patches, ROWS): its columns in panels
    last: Array  # the fixed last layer, j/m: (tiles * WIDTH,) with two layers, else (2m,)
    rate: float  # eta / n
    smoothing: float
    radius: float


class Scratch(NamedTuple):
    outputs: Array  # (patches,): each patch's term of f
    pulls: Array  # (patches,): -eta times the derivative of the loss in that term
    hidden: Array  # (tiles, patches, WIDTH): the ReLU of z
    upper: Array  # (patches, 2m): the second layer's activations, and then their pulls
    term: Array  # (patches, 2m): one tile's part of them
    change: Weights
    uphill: Weights
    unused_margins: Array  # (n,)


_part = njit(error_model="numpy", no_cpython_wrapper=True)


@_part
def _add(total: Array, term: Array) -> None:
    for cell in range(0, total.size, LANES):
        store(total, cell, load(total, cell) + load(term, cell))


@_part
def _inner(a: Array, b: Array) -> float:
    total = splat(0.0)
    for cell in range(0, a.size, LANES):
        total = fma(load(a, cell), load(b, cell), total)
    return lane_sum(total)


@_part
def _add_gram(z: Array, gram: Array, change: Array) -> None:
    tiles, patches, _ = z.shape
    for tile in range(tiles):
        right = change[tile]
        for k in range(0, patches, ROWS):
            rows = min(ROWS, patches - k)
            add_product(z, (tile * patches + k) * WIDTH, gram, k * patches, right, patches, rows)


@_part
def _find_pulls(problem: Problem, outputs: Array, eps: Array, margins: Array, pulls: Array) -> None:
    """With smoothing a, the loss (1 - a/2) l(u) + (a/2) l(-u) has the derivative a/2 - 1/(1 + exp(u))."""
    signals = len(outputs) - len(problem.y)
    pulls[:signals] = 0.0
    for i in range(len(problem.y)):
        margins[i] = problem.y[i] * (outputs[problem.signal_of[i]] + outputs[signals + i])
        slope = 1.0 / (1.0 + math.exp(eps[i] * margins[i])) - problem.smoothing / 2
        pulls[signals + i] = problem.rate * slope * eps[i] * problem.y[i]
        pulls[problem.signal_of[i]] += pulls[signals + i]


@_part
def _two_layers(z: Array, problem: Problem, scratch: Scratch, eps: Array, margins: Array) -> None:
    (tiles, patches, _), zero = z.shape, splat(0.0)
    last, outputs, pulls, change = problem.last, scratch.outputs, scratch.pulls, scratch.change.first
    for k in range(patches):
        total = zero
        for tile in range(tiles):
            for lane in range(0, WIDTH, LANES):
                active = maximum(zero, load(z, (tile * patches + k) * WIDTH + lane))
                total = fma(active * active, load(last, tile * WIDTH + lane), total)
        outputs[k] = lane_sum(total)
    _find_pulls(problem, outputs, eps, margins, pulls)
    for tile in range(tiles):
        for k in range(patches):
            pull = splat(2.0 * pulls[k])
            for lane in range(0, WIDTH, LANES):
                cell = (tile * patches + k) * WIDTH + lane
                store(change, cell, pull * load(last, tile * WIDTH + lane) * maximum(zero, load(z, cell)))


@_part
def _three_layers(weights: Weights, problem: Problem, scratch: Scratch, eps: Array, margins: Array) -> None:
    z, last, hidden, upper, change = (
        weights.first,
        problem.last,
        scratch.hidden,
        scratch.upper,
        scratch.change,
    )
    for cell in range(0, z.size, LANES):
        store(hidden, cell, maximum(splat(0.0), load(z, cell)))
    np.dot(hidden[0], weights.second[0], upper)
    for tile in range(1, len(z)):
        upper += np.dot(hidden[tile], weights.second[tile], scratch.term)
    for k in range(len(upper)):
        total = 0.0
        for r in range(len(last)):
            total += last[r] * max(upper[k, r], 0.0)
        scratch.outputs[k] = total
    _find_pulls(problem, scratch.outputs, eps, margins, scratch.pulls)
    for k in range(len(upper)):
        pull = scratch.pulls[k]
        for r in range(len(last)):
            upper[k, r] = pull * last[r] * (upper[k, r] > 0)
    for tile in range(len(z)):
        np.dot(hidden[tile].T, upper, change.second[tile])
        np.dot(upper, weights.second[tile].T, change.first[tile])
    for cell in range(0, z.size, LANES):
        store(change.first, cell, load(change.first, cell) * positive(load(z, cell)))


@_part
def _find_change(weights: Weights, problem: Problem, scratch: Scratch, eps: Array, margins: Array) -> None:
    """One pass forward and one backward: the margins, and -eta times the gradient in `scratch.change`."""
    if weights.second.size:
        _three_layers(weights, problem, scratch, eps, margins)
    else:
        _two_layers(weights.first, problem, scratch, eps, margins)


@_part
def _go_uphill(weights: Weights, problem: Problem, change: Weights, uphill: Weights) -> None:
    """uphill = w + radius * g / |g|, with the norm over all weights. Where g = 0 it is w."""
    uphill.first.fill(0.0)
    _add_gram(uphill.first, problem.gram, change.first)
    norm2 = _inner(change.first, uphill.first) + _inner(change.second, change.second)
    factor = splat(-problem.radius / math.sqrt(norm2) if norm2 > 0 else 0.0)
    for target, direction, origin in (
        (uphill.first, uphill.first, weights.first),
        (uphill.second, change.second, weights.second),
    ):
        for cell in range(0, target.size, LANES):
            store(target, cell, fma(factor, load(direction, cell), load(origin, cell)))


@cache
def compiled() -> Callable[[Weights, Array, Problem, Scratch, Array, Array], None]:
    """The loop that takes a step for each row of eps and records the margins before it. Kept on disk."""

    def advance(
        weights: Weights, coefficients: Array, problem: Problem, scratch: Scratch, eps: Array, margins: Array
    ) -> None:
        for t in range(len(eps)):
            _find_change(weights, problem, scratch, eps[t], margins[t])
            if problem.radius:
                _go_uphill(weights, problem, scratch.change, scratch.uphill)
                _find_change(scratch.uphill, problem, scratch, eps[t], scratch.unused_margins)
            _add_gram(weights.first, problem.gram, scratch.change.first)
            _add(weights.second, scratch.change.second)
            _add(coefficients, scratch.change.first)

    # Numba names cache files after the function and watches this file only.
    variant = repr((LANES, ROWS, inspect.getsource(vectors)))
    advance.__qualname__ = f"advance_{hashlib.sha256(variant.encode()).hexdigest()[:16]}"
    loop = njit(advance, error_model="numpy")
    with contextlib.suppress(RuntimeError):  # No folder can be written to: compile in each process.
        loop.enable_caching()
    return loop
