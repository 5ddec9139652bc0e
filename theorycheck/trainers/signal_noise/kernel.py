"""Eq (4)-(6) as a compiled loop over time.

The m neurons of a class are padded with dead ones to M = tiles * WIDTH, and lie along the vector lanes.
A tile is (n, WIDTH): small enough to stay in the first cache while one step does all its work on it.
Index 0 of an axis j is j = +1.
"""

import contextlib
import hashlib
import inspect
import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from theorycheck.runs.trainer import Array
from theorycheck.trainers.signal_noise import vectors
from theorycheck.trainers.signal_noise.vectors import (
    LANES,
    ROWS,
    WIDTH,
    add_product,
    fma,
    lane_max,
    lane_sum,
    load,
    maximum,
    positive,
    splat,
    store,
)

# The rows of `Record.moments`, each by sample.
MOMENTS = ("iota", "rho_bar_sum", "rho_bar_max", "rho_under_abs_max", "iota_step_kept", "iota_step_flipped")
# The running sums behind them; the last two are of rho_bar sigma'(z) and sigma'(z)^2.
_SQUARE, _SUM, _MAX, _UNDER, _S1, _S2 = range(len(MOMENTS))


class State(NamedTuple):
    z: Array  # (2, tiles, n, WIDTH): <w_jr, xi_i>
    rho: Array  # (2, tiles, n, WIDTH)
    gamma: Array  # (2, M)
    excess: Array  # (2, M): what rounding has added to gamma (Kahan summation)


class Problem(NamedTuple):
    y: Array  # (n,)
    w0_mu: Array  # (2, M)
    xi_norm2: Array  # (n,)
    gram: Array  # (n, n) for BLAS, else its columns in panels (ceil(n / ROWS), n, ROWS)
    mu_norm2: float
    rate: float  # eta / (nm)
    m: int


class Scratch(NamedTuple):
    outputs: Array  # (n, LANES): partial sums of j sigma(z)
    drive: Array  # (n,): -rate * eps_i * l'_i
    change: Array  # (n, WIDTH): one tile's change in the coefficients of xi_i
    product: Array  # (n, WIDTH): for BLAS
    sums: Array  # (n, len(MOMENTS), LANES)


class Record(NamedTuple):
    """One row for each step. An array with no rows is not recorded."""

    margins: Array  # (steps, n)
    gamma: Array  # (steps, 2, M)
    moments: Array  # (len(MOMENTS), steps, n)


# These allocate nothing, and counting references to their arrays would cost more than a small step.
_inline = njit(forceinline=True, error_model="numpy", no_cpython_wrapper=True, _nrt=False)


@_inline
def _slope(q: int, z: Any) -> Any:
    """sigma'(z) / q, where sigma(z) = max(z, 0)^q. So sigma(z) is z times this."""
    if q == 1:
        return positive(z)
    power = active = maximum(z, splat(0.0))
    for _ in range(q - 2):
        power = power * active
    return power


@_inline
def _add_outputs(q: int, j: float, z: Array, tile: int, outputs: Array) -> None:
    for i in range(len(outputs)):
        total = splat(0.0)
        for lane in range(0, WIDTH, LANES):
            value = load(z, tile + i * WIDTH + lane)
            total = fma(value, _slope(q, value), total)
        store(outputs, i * LANES, fma(splat(j), total, load(outputs, i * LANES)))


@_inline
def _signal_outputs(q: int, w0_mu: Array, gamma: Array) -> tuple[float, float]:
    """The sum of j sigma(<w_jr, y mu>), for y = +1 and y = -1."""
    plus = minus = splat(0.0)
    padded = gamma.shape[1]
    for side in range(2):
        j = splat(1.0 - 2.0 * side)
        for r in range(side * padded, (side + 1) * padded, LANES):
            u = fma(j, load(gamma, r), load(w0_mu, r))
            opposite = splat(0.0) - u
            plus = fma(j * u, _slope(q, u), plus)
            minus = fma(j * opposite, _slope(q, opposite), minus)
    return lane_sum(plus), lane_sum(minus)


@_inline
def _step_gamma(q: int, w0_mu: Array, gamma: Array, excess: Array, plus: float, minus: float) -> None:
    """Eq (4). `plus` and `minus` are q |mu|^2 times the drive of the samples of each label."""
    padded = gamma.shape[1]
    for side in range(2):
        j = splat(1.0 - 2.0 * side)
        for r in range(side * padded, (side + 1) * padded, LANES):
            old = load(gamma, r)
            u = fma(j, old, load(w0_mu, r))
            step = splat(plus) * _slope(q, u) + splat(minus) * _slope(q, splat(0.0) - u) - load(excess, r)
            new = old + step
            store(excess, r, (new - old) - step)
            store(gamma, r, new)


@_inline
def _step_rho(q: int, j: float, state: State, tile: int, problem: Problem, scratch: Scratch) -> None:
    """Eq (5) and (6) on one tile: they differ only in the sign j y_i."""
    for i in range(len(problem.y)):
        drive = splat(q * j * problem.y[i] * scratch.drive[i])
        norm2 = splat(problem.xi_norm2[i])
        for lane in range(0, WIDTH, LANES):
            cell = i * WIDTH + lane
            change = drive * _slope(q, load(state.z, tile + cell))
            store(scratch.change, cell, change)
            store(state.rho, tile + cell, fma(change, norm2, load(state.rho, tile + cell)))


@njit(no_cpython_wrapper=True, _nrt=True)
def _blas_product(gram: Array, change: Array, product: Array) -> None:
    np.dot(gram, change, product)


@_inline
def _step_z(blas: bool | None, z: Array, tile: int, gram: Array, scratch: Scratch) -> None:
    """z += gram @ change on one tile. Numba drops a branch on None, so only one way is ever compiled."""
    n = len(scratch.change)
    if blas is not None:
        _blas_product(gram, scratch.change, scratch.product)
        for cell in range(0, n * WIDTH, LANES):
            store(z, tile + cell, load(z, tile + cell) + load(scratch.product, cell))
    else:
        for i in range(0, n, ROWS):
            add_product(z, tile + i * WIDTH, gram, i * n, scratch.change, n, min(ROWS, n - i))


@_inline
def _add_moments(q: int, j: float, state: State, tile: int, y: Array, sums: Array) -> None:
    for i in range(len(y)):
        row, at = tile + i * WIDTH, i * len(MOMENTS) * LANES
        if y[i] == j:
            square, total = load(sums, at + _SQUARE * LANES), load(sums, at + _SUM * LANES)
            s1, s2 = load(sums, at + _S1 * LANES), load(sums, at + _S2 * LANES)
            top = load(sums, at + _MAX * LANES)
            for lane in range(0, WIDTH, LANES):
                rho, slope = load(state.rho, row + lane), _slope(q, load(state.z, row + lane))
                square, total, top = fma(rho, rho, square), total + rho, maximum(top, rho)
                s1, s2 = fma(rho, slope, s1), fma(slope, slope, s2)
            store(sums, at + _SQUARE * LANES, square)
            store(sums, at + _SUM * LANES, total)
            store(sums, at + _MAX * LANES, top)
            store(sums, at + _S1 * LANES, s1)
            store(sums, at + _S2 * LANES, s2)
        else:
            top = load(sums, at + _UNDER * LANES)
            for lane in range(0, WIDTH, LANES):
                rho = load(state.rho, row + lane)
                top = maximum(top, maximum(splat(0.0) - rho, rho))
            store(sums, at + _UNDER * LANES, top)


@_inline
def _record_moments(q: int, problem: Problem, sums: Array, record: Record, t: int) -> None:
    per_neuron = 1.0 / problem.m
    for i in range(len(problem.y)):
        at = i * len(MOMENTS) * LANES
        record.moments[_SQUARE, t, i] = lane_sum(load(sums, at + _SQUARE * LANES)) * per_neuron
        record.moments[_SUM, t, i] = lane_sum(load(sums, at + _SUM * LANES))
        record.moments[_MAX, t, i] = lane_max(load(sums, at + _MAX * LANES))
        record.moments[_UNDER, t, i] = lane_max(load(sums, at + _UNDER * LANES))
        s1 = lane_sum(load(sums, at + _S1 * LANES)) * per_neuron
        s2 = lane_sum(load(sums, at + _S2 * LANES)) * per_neuron
        # Eq (5) adds c * slope to rho_bar, so iota gains 2 c s1 + c^2 s2. Rows _S1 and _S2 hold each c so far.
        for row in (_S1, _S2):
            c = q * problem.xi_norm2[i] * record.moments[row, t, i]
            record.moments[row, t, i] = c * (2.0 * s1 + c * s2)


@_inline
def _clear(array: Array) -> None:
    for cell in range(0, array.size, LANES):
        store(array, cell, splat(0.0))


@_inline
def _step(
    q: int,
    blas: bool | None,
    state: State,
    problem: Problem,
    scratch: Scratch,
    flips: Array,
    record: Record,
    t: int,
) -> None:
    """Record the state as row t, then update it. `scratch.outputs` is up to date before and after."""
    y, (_, tiles, n, _) = problem.y, state.z.shape
    moments = record.moments.shape[1] > 0
    signal_plus, signal_minus = _signal_outputs(q, problem.w0_mu, state.gamma)
    for i in range(n):
        signal = signal_plus if y[i] > 0 else signal_minus
        record.margins[t, i] = y[i] * (signal + lane_sum(load(scratch.outputs, i * LANES))) / problem.m
    plus = minus = 0.0
    for i in range(n):
        # -l'(margin) and -l'(-margin), from one exponential that cannot overflow.
        margin = record.margins[t, i]
        odds = math.exp(-abs(margin))
        large = problem.rate / (1.0 + odds)
        kept, flipped = (odds * large, -large) if margin > 0 else (large, -odds * large)
        scratch.drive[i] = drive = kept if flips[t, i] > 0 else flipped
        plus += drive if y[i] > 0 else 0.0
        minus += 0.0 if y[i] > 0 else drive
        if moments:
            record.moments[_S1, t, i], record.moments[_S2, t, i] = kept, flipped

    if len(record.gamma):
        for r in range(0, state.gamma.size, LANES):
            store(record.gamma, t * state.gamma.size + r, load(state.gamma, r))
    scale = q * problem.mu_norm2
    _step_gamma(q, problem.w0_mu, state.gamma, state.excess, scale * plus, scale * minus)

    _clear(scratch.outputs)
    if moments:
        _clear(scratch.sums)
    for index in range(2 * tiles):
        j, tile = 1.0 if index < tiles else -1.0, index * n * WIDTH
        if moments:
            _add_moments(q, j, state, tile, y, scratch.sums)
        _step_rho(q, j, state, tile, problem, scratch)
        _step_z(blas, state.z, tile, problem.gram, scratch)
        _add_outputs(q, j, state.z, tile, scratch.outputs)
    if moments:
        _record_moments(q, problem, scratch.sums, record, t)


@cache
def compiled(q: int, blas: bool) -> Callable[[State, Problem, Scratch, Array, Record, int, int], None]:
    """The loop over the steps `first <= t < stop`, compiled for this q and kept on disk."""
    blas_or_none = blas or None

    def advance(
        state: State, problem: Problem, scratch: Scratch, flips: Array, record: Record, first: int, stop: int
    ) -> None:
        _, tiles, n, _ = state.z.shape
        # The same sums in the same order as `_step` leaves, so where a run is cut changes no bit.
        _clear(scratch.outputs)
        for index in range(2 * tiles):
            _add_outputs(q, 1.0 if index < tiles else -1.0, state.z, index * n * WIDTH, scratch.outputs)
        for t in range(first, stop):
            _step(q, blas_or_none, state, problem, scratch, flips, record, t)

    # Numba names cache files after the function and watches this file only. With a name for each variant,
    # an edit to `vectors` is noticed, and processes that compile different variants cannot swap their files.
    variant = repr((q, blas, LANES, ROWS, inspect.getsource(vectors)))
    advance.__qualname__ = f"advance_{hashlib.sha256(variant.encode()).hexdigest()[:16]}"
    loop = njit(advance, error_model="numpy", _nrt=False)
    with contextlib.suppress(RuntimeError):  # No folder can be written to: compile in each process.
        loop.enable_caching()
    return loop
