"""Eq (4)-(6) as a compiled loop over time. `layout` gives the shapes, and `vectors.codegen` the language."""

import math
import operator
from functools import partial
from types import SimpleNamespace

from ..vectors.codegen import (
    Pointer,
    Register,
    Slot,
    across_lanes,
    fma,
    loop,
    maximum,
    splat,
    totals,
    when,
    where,
)
from ..vectors.exponential import exp_of_negative
from ..vectors.lanes import LANES
from ..vectors.product import add_product
from ..vectors.tiles import Tiling
from .recording import Recording
from .step import StepCode


def _add_outputs(step: StepCode, tile: Register, i: Register, z: list[Register]) -> None:
    outputs, total = step.scratch.outputs + i * LANES, z[0] * step.slope(z[0])
    for vector in z[1:]:
        total = fma(vector, step.slope(vector), total)
    outputs[0] = fma(step.j(tile), total, outputs.vector(0))


def _signal_outputs(step: StepCode) -> tuple[Register, Register]:
    """The sum of j sigma(<w_jr, y mu>), for y = +1 and y = -1."""
    padded = step.givens.tiles * step.tiling.width
    sums = [[Slot(splat(0.0)) for _ in range(2)] for _ in range(2)]
    for r in loop(0, padded, LANES):
        for side, (plus, minus) in enumerate(sums):
            cell = side * padded + r
            u = fma(1.0 - 2 * side, step.state.gamma.vector(cell), step.givens.w0_mu.vector(cell))
            plus.set(fma(u, step.slope(u), plus.value))
            minus.set(fma(-u, step.slope(-u), minus.value))
    for_plus, for_minus = (across_lanes(operator.add, a.value - b.value) for a, b in zip(*sums, strict=True))
    return for_plus, for_minus


def _find_margins(step: StepCode) -> None:
    givens, scratch, signals = step.givens, step.scratch, _signal_outputs(step)
    for i in loop(0, givens.n, LANES):
        y = givens.y.vector(i)
        noise = totals(operator.add, scratch.outputs + i * LANES)
        scratch.rows[i] = y * (where(y > 0.0, *signals) + noise) / givens.m


def find_drive(step: StepCode, flips: Pointer, t: Register) -> tuple[Register, Register]:
    """Record the margins in `scratch.rows`, and fill in the pull.

    It returns the sums of -rate eps l' over y = +1 and y = -1.
    """
    givens, scratch, padded = step.givens, step.scratch, step.givens.padded_n
    plus, minus = Slot(splat(0.0)), Slot(splat(0.0))
    scratch.flips.copy_from(flips + t * givens.n, givens.n)
    for i in loop(0, givens.n, LANES):
        y, margin = givens.y.vector(i), scratch.rows.vector(i)
        # -l'(margin) and -l'(-margin), from one exponential that cannot overflow.
        odds = exp_of_negative(-abs(margin))
        large = givens.rate / (1.0 + odds)
        kept, flipped = where(margin > 0.0, odds * large, large), -where(margin > 0.0, large, odds * large)
        drive = where(scratch.flips.vector(i) < 0.0, flipped, kept)
        scratch.rates[i], scratch.rates[padded + i] = kept, flipped
        scratch.pull[i], scratch.pull[padded + i] = (float(j * step.q) * y * drive for j in (1, -1))
        plus.set(plus.value + where(y > 0.0, drive, 0.0))
        minus.set(minus.value + where(y < 0.0, drive, 0.0))
    (step.record.margins + t * givens.n).copy_from(scratch.rows, givens.n)
    return across_lanes(operator.add, plus.value), across_lanes(operator.add, minus.value)


def _step_gamma(step: StepCode, drives: tuple[Register, Register], t: Register) -> None:
    """Record gamma, then Eq (4)."""
    state, givens, record = step.state, step.givens, step.record
    padded, top = givens.tiles * step.tiling.width, Slot(splat(-math.inf))
    plus, minus = (float(step.q) * givens.mu_norm2 * drive for drive in drives)
    with when(record.gamma.size > 0):
        (record.gamma + t * 2 * padded).copy_from(state.gamma, 2 * padded)
    for r in loop(0, padded, LANES):
        for side in range(2):
            cell = side * padded + r
            old = state.gamma.vector(cell)
            top.set(maximum(old + givens.dead.vector(cell), top.value))
            u = fma(1.0 - 2 * side, old, givens.w0_mu.vector(cell))
            change = fma(plus, step.slope(u), minus * step.slope(-u)) - state.excess.vector(cell)
            state.gamma[cell] = new = old + change
            state.excess[cell] = (new - old) - change
    record.gamma_max[t] = across_lanes(maximum, top.value)


def _step_rho(step: StepCode, tile: Register, i: Register) -> list[Register]:
    """Eq (5) and (6), which differ only in the sign j y_i, on one row of a tile. It returns that row of D."""
    pull, norm2 = step.scratch.pull[step.side(tile) * step.givens.padded_n + i], step.givens.xi_norm2[i]
    change = [pull * step.slope(vector) for vector in step.z[tile, i]]
    step.rho[tile, i] = [fma(a, norm2, b) for a, b in zip(change, step.rho[tile, i], strict=True)]
    return change


def _step_noise(step: StepCode, t: Register) -> None:
    """Record rho, then update it and z. This renews `scratch.outputs`."""
    recording = Recording(step, t)
    add_product(
        step.product,
        step.z,
        2 * step.givens.tiles,
        partial(_step_rho, step),
        beside=step.rho,
        before=recording.add,
        after=partial(_add_outputs, step),
    )
    recording.write()


def advance(
    q: int, tiling: Tiling, tuples: list[SimpleNamespace], flips: Pointer, first: Register, stop: Register
) -> None:
    """Record and then update the state for `first <= t < stop`. `tuples` are in the order of `StepCode`."""
    step = StepCode(q, tiling, *tuples)
    # The same sums in the same order as a step leaves, so where a run is cut changes no bit.
    for i in loop(0, step.givens.n):
        step.scratch.outputs[i * LANES] = splat(0.0)
    for tile in loop(0, 2 * step.givens.tiles):
        for i in loop(0, step.givens.n):
            _add_outputs(step, tile, i, step.z[tile, i])
    for t in loop(first, stop):
        _find_margins(step)
        _step_gamma(step, find_drive(step, flips, t), t)
        _step_noise(step, t)
