"""The kernel's code for the optional series of rho. Each reads a tile just before the step changes it."""

import operator
from collections.abc import Callable
from functools import reduce

from ..vectors.codegen import Register, Slot, across_lanes, fma, loop, maximum, minimum, splat, totals, when
from ..vectors.lanes import LANES
from .step import StepCode


def write_moments(step: StepCode, t: Register, sums: Callable[[Register], list[Register]]) -> None:
    """For a vector of samples, `sums` gives those of rho_bar^2, rho_bar, rho_bar slope and slope^2."""
    givens, scratch, record = step.givens, step.scratch, step.record
    rows, per_neuron = [scratch.rows + k * givens.padded_n for k in range(4)], splat(1.0) / givens.m
    for i in loop(0, givens.n, LANES):
        square, total, s1, s2 = sums(i)
        rows[0][i], rows[1][i] = square * per_neuron, total
        # Eq (5) adds c * slope to rho_bar, so iota gains the mean of 2 c rho_bar slope + c^2 slope^2.
        for flipped in range(2):
            rate = scratch.rates.vector(flipped * givens.padded_n + i)
            c = float(step.q) * givens.xi_norm2.vector(i) * rate
            rows[2 + flipped][i] = c * fma(c, s2, s1 + s1) * per_neuron
    for k, row in enumerate(rows):
        (record.moments + (k * record.gamma_max.size + t) * givens.n).copy_from(row, givens.n)


class Recording:
    """Of the state at time t. Extremes start from 0, the other class's coefficient."""

    def __init__(self, step: StepCode, t: Register) -> None:
        self._step, self._t = step, t
        self._under, self._low, self._high, self._cross = (Slot(splat(0.0)) for _ in range(4))
        record = step.record
        self._peaks, self._moments, self._limits = (
            array.size > 0 for array in (record.rho_bar_max, record.moments, record.limits)
        )

    def add(self, tile: Register) -> None:
        with when(self._peaks):
            self._add_peaks(tile)
        with when(self._moments):
            self._add_moments(tile)
        with when(self._limits):
            self._add_limits(tile)

    def write(self) -> None:
        with when(self._peaks):
            self._write_peaks()
        with when(self._moments):
            self._write_moments()
        with when(self._limits):
            self._write_limits()

    def _add_peaks(self, tile: Register) -> None:
        peaks = self._step.scratch.peaks
        for i in self._step.samples(tile, own=True):
            peaks[i * LANES] = reduce(maximum, self._step.rho[tile, i], peaks.vector(i * LANES))
        for i in self._step.samples(tile, own=False):
            self._under.set(reduce(maximum, [*map(abs, self._step.rho[tile, i]), self._under.value]))

    def _add_moments(self, tile: Register) -> None:
        step = self._step
        for i in step.samples(tile, own=True):
            sums = step.scratch.sums + i * (4 * LANES)
            square, total, s1, s2 = sums.vectors(4)
            slopes = map(step.slope, step.z[tile, i])
            for rho, slope in zip(step.rho[tile, i], slopes, strict=True):
                square, total = fma(rho, rho, square), total + rho
                s1, s2 = fma(rho, slope, s1), fma(slope, slope, s2)
            sums.write([square, total, s1, s2])

    def _add_limits(self, tile: Register) -> None:
        step = self._step
        for own, extreme, combine in (True, self._low, minimum), (False, self._high, maximum):
            for i in step.samples(tile, own):
                z, z0, rho = step.z[tile, i], step.w0_xi[tile, i], step.rho[tile, i]
                terms = [abs(a - b - c) for a, b, c in zip(z, z0, rho, strict=True)]
                self._cross.set(reduce(maximum, [*terms, self._cross.value]))
                extreme.set(reduce(combine, [*rho, extreme.value]))

    def _write_peaks(self) -> None:
        givens, scratch, record = self._step.givens, self._step.scratch, self._step.record
        for i in loop(0, givens.n, LANES):
            scratch.rows[i] = totals(maximum, scratch.peaks + i * LANES)
        (record.rho_bar_max + self._t * givens.n).copy_from(scratch.rows, givens.n)
        record.rho_under_abs_max[self._t] = across_lanes(maximum, self._under.value)

    def _write_moments(self) -> None:
        def drained(i: Register) -> list[Register]:
            sums = self._step.scratch.sums + i * (4 * LANES)
            return [totals(operator.add, sums + k * LANES, 4 * LANES) for k in range(4)]

        write_moments(self._step, self._t, drained)

    def _write_limits(self) -> None:
        record = self._step.record
        extremes = (minimum, self._low), (maximum, self._high), (maximum, self._cross)
        for k, (combine, extreme) in enumerate(extremes):
            record.limits[k * record.gamma_max.size + self._t] = across_lanes(combine, extreme.value)
