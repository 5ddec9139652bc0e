"""Eq (4)-(6) as a compiled loop over time. `layout` gives the shapes, and `codegen` the language."""

import contextlib
import hashlib
import math
import operator
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from numba import njit, types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from theorycheck.runs.trainer import Array
from theorycheck_claims.trainers.signal_noise.codegen import (
    Memory,
    Value,
    Variable,
    across_lanes,
    builder,
    fma,
    loop,
    maximum,
    minimum,
    splat,
    when,
    where,
)
from theorycheck_claims.trainers.signal_noise.exponential import exp_of_negative
from theorycheck_claims.trainers.signal_noise.lanes import LANES
from theorycheck_claims.trainers.signal_noise.layout import Plan, Problem, Product, Record, Scratch, State
from theorycheck_claims.trainers.signal_noise.product import keep_change, multiply
from theorycheck_claims.trainers.signal_noise.recording import Recording
from theorycheck_claims.trainers.signal_noise.step import Step, totals


def _add_outputs(step: Step, tile: Value, i: Value, z: list[Value]) -> None:
    outputs, total = step.scratch.outputs + i * LANES, z[0] * step.slope(z[0])
    for vector in z[1:]:
        total = fma(vector, step.slope(vector), total)
    outputs[0] = fma(step.j(tile), total, outputs.vector(0))


def _signal_outputs(step: Step) -> tuple[Value, Value]:
    """The sum of j sigma(<w_jr, y mu>), for y = +1 and y = -1."""
    padded = step.problem.tiles * step.plan.width
    sums = [[Variable(splat(0.0)) for _ in range(2)] for _ in range(2)]
    for r in loop(0, padded, LANES):
        for side, (plus, minus) in enumerate(sums):
            cell = side * padded + r
            u = fma(1.0 - 2 * side, step.state.gamma.vector(cell), step.problem.w0_mu.vector(cell))
            plus.set(fma(u, step.slope(u), plus.value))
            minus.set(fma(-u, step.slope(-u), minus.value))
    for_plus, for_minus = (across_lanes(operator.add, a.value - b.value) for a, b in zip(*sums, strict=True))
    return for_plus, for_minus


def _find_drive(step: Step, flips: Memory, t: Value) -> tuple[Value, Value]:
    """Record the margins, fill in the pull, and return the sums of -rate eps l' over y = +1 and y = -1."""
    problem, scratch, padded = step.problem, step.scratch, step.problem.padded_n
    signals, plus, minus = _signal_outputs(step), Variable(splat(0.0)), Variable(splat(0.0))
    scratch.flips.copy_from(flips + t * problem.n, problem.n)
    for i in loop(0, problem.n, LANES):
        y = problem.y.vector(i)
        noise = totals(operator.add, scratch.outputs + i * LANES)
        scratch.rows[i] = y * (where(y > 0.0, *signals) + noise) / problem.m
    for i in loop(0, problem.n, LANES):
        y, margin = problem.y.vector(i), scratch.rows.vector(i)
        # -l'(margin) and -l'(-margin), from one exponential that cannot overflow.
        odds = exp_of_negative(-abs(margin))
        large = problem.rate / (1.0 + odds)
        kept, flipped = where(margin > 0.0, odds * large, large), -where(margin > 0.0, large, odds * large)
        drive = where(scratch.flips.vector(i) < 0.0, flipped, kept)
        scratch.rates[i], scratch.rates[padded + i] = kept, flipped
        scratch.pull[i], scratch.pull[padded + i] = (float(j * step.q) * y * drive for j in (1, -1))
        plus.set(plus.value + where(y > 0.0, drive, 0.0))
        minus.set(minus.value + where(y < 0.0, drive, 0.0))
    (step.record.margins + t * problem.n).copy_from(scratch.rows, problem.n)
    return across_lanes(operator.add, plus.value), across_lanes(operator.add, minus.value)


def _step_gamma(step: Step, drives: tuple[Value, Value], t: Value) -> None:
    """Record gamma, then Eq (4)."""
    state, problem, record = step.state, step.problem, step.record
    padded, top = problem.tiles * step.plan.width, Variable(splat(-math.inf))
    plus, minus = (float(step.q) * problem.mu_norm2 * drive for drive in drives)
    with when(record.gamma.size > 0):
        (record.gamma + t * 2 * padded).copy_from(state.gamma, 2 * padded)
    for r in loop(0, padded, LANES):
        for side in range(2):
            cell = side * padded + r
            old = state.gamma.vector(cell)
            top.set(maximum(old + problem.dead.vector(cell), top.value))
            u = fma(1.0 - 2 * side, old, problem.w0_mu.vector(cell))
            change = fma(plus, step.slope(u), minus * step.slope(-u)) - state.excess.vector(cell)
            state.gamma[cell] = new = old + change
            state.excess[cell] = (new - old) - change
    record.gamma_max[t] = across_lanes(maximum, top.value)


def _step_rho(step: Step, tile: Value, i: Value) -> list[Value]:
    """Eq (5) and (6), which differ only in the sign j y_i, on one row of a tile. It returns that row of D."""
    z, rho = step.state.z + step.row(tile, i), step.state.rho + step.row(tile, i)
    pull, norm2 = step.scratch.pull[step.side(tile) * step.problem.padded_n + i], step.problem.xi_norm2[i]
    change = [pull * step.slope(vector) for vector in step.vectors(z)]
    rho.write([fma(a, norm2, b) for a, b in zip(change, step.vectors(rho), strict=True)])
    return change


def _step_noise(step: Step, t: Value) -> None:
    """Record, update and sum up each batch of tiles in one visit. This renews `scratch.outputs`."""
    state, problem, product, recording = step.state, step.problem, step.product, Recording(step, t)
    for first in loop(0, 2 * problem.tiles, product.batch):
        stop = minimum(first + product.batch, 2 * problem.tiles)
        for tile in loop(first, stop):
            recording.add(tile)
            keep_change(step, tile - first, partial(_step_rho, step, tile))
        ahead = state.z + step.row(stop, 0), state.rho + step.row(stop, 0)
        for index, i, sums in multiply(step, stop - first, ahead):
            # The sums join z last, so that small terms are not rounded away one by one.
            z = state.z + step.row(first + index, i)
            row = [a + b for a, b in zip(step.vectors(z), sums, strict=True)]
            z.write(row)
            _add_outputs(step, first + index, i, row)
    recording.write()


def _advance(step: Step, flips: Memory, first: Value, stop: Value) -> None:
    # The same sums in the same order as a step leaves, so where a run is cut changes no bit.
    for i in loop(0, step.problem.n):
        step.scratch.outputs[i * LANES] = splat(0.0)
    for tile in loop(0, 2 * step.problem.tiles):
        for i in loop(0, step.problem.n):
            _add_outputs(step, tile, i, step.vectors(step.state.z + step.row(tile, i)))
    for t in loop(first, stop):
        _step_gamma(step, _find_drive(step, flips, t), t)
        _step_noise(step, t)


def _opened(context: Any, kind: Any, code: Any) -> Any:
    """An argument from numba, in the terms of `codegen`."""
    if isinstance(kind, types.BaseNamedTuple):
        fields = zip(kind.fields, kind.types, cgutils.unpack_tuple(builder.get(), code), strict=True)
        return SimpleNamespace(**{name: _opened(context, *field) for name, *field in fields})
    if not isinstance(kind, types.Array):
        return Value(code)
    if kind.layout != "C":
        raise TypeError("the kernel's arrays must be contiguous")
    array = context.make_array(kind)(context, builder.get(), code)
    return Memory(array.data, Value(array.nitems))


@intrinsic(prefer_literal=True)
def _emit(_: Any, q: Any, way: Any, vectors: Any, arguments: Any) -> Any:
    def emit(context: Any, emitter: Any, _: Any, codes: Any) -> None:
        builder.set(emitter)
        pairs = zip(arguments.types, cgutils.unpack_tuple(emitter, codes[-1]), strict=True)
        *tuples, flips, first, stop = (_opened(context, *pair) for pair in pairs)
        plan = Plan(way.literal_value, vectors.literal_value)
        _advance(Step(q.literal_value, plan, *tuples), flips, first, stop)

    return types.void(q, way, vectors, arguments), emit


Arguments = tuple[State, Problem, Product, Scratch, Record, Array, int, int]
"""The last three are the flips (steps, n), `first` and `stop`."""


@cache
def compiled(q: int, plan: Plan) -> Callable[[Arguments], None]:
    """The loop that records and then updates the state for `first <= t < stop`. It is kept on disk."""
    way, vectors = plan

    def advance(arguments: Arguments) -> None:
        _emit(q, way, vectors, arguments)

    # Numba names cache files after the function and watches this file only. With a name for each variant,
    # edits to the others are noticed, and processes that compile different variants cannot swap files.
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    variant = repr((q, plan, cpu_target.target_context.codegen().magic_tuple(), sources))
    advance.__qualname__ = f"advance_{hashlib.sha256(variant.encode()).hexdigest()[:16]}"
    dispatcher = njit(advance, _nrt=False, no_cfunc_wrapper=True)
    with contextlib.suppress(RuntimeError):  # No folder can be written to: compile in each process.
        dispatcher.enable_caching()
    return dispatcher
