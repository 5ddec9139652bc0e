"""D @ G, the bulk of a step, in three ways. `layout.Product` gives the shapes.

The dense and the sparse way add the same terms in the same order, so they give the same bits.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import get_cython_function_address

from theorycheck.runs.trainer import Array
from theorycheck_claims.trainers.signal_noise.codegen import (
    Memory,
    Value,
    Variable,
    as_long_as,
    builder,
    cases,
    fma,
    loop,
    lowest_bit,
    minimum,
    splat,
    transposed,
    when,
    where,
)
from theorycheck_claims.trainers.signal_noise.lanes import LANES, REGISTERS
from theorycheck_claims.trainers.signal_noise.layout import Integers, Plan, Product, aligned, aligned_copy
from theorycheck_claims.trainers.signal_noise.step import Step

Rows = Iterator[tuple[Value | int, Value, list[Value]]]
"""For each tile of a batch and each sample: their indices, and that row of D @ G in registers."""

# A block of G for the sparse way has DEPTH rows of COLUMNS vectors, and fits a first cache of 32 kB.
DEPTH, COLUMNS = 50, 9
_SPAN = COLUMNS * LANES
# This many tiles share one pass over G.
_BATCH = 4
# With fewer samples, skipping the zeros costs more than it saves.
_SPARSE_FROM = 10 * LANES


def fastest_plan(n: int, m: int) -> Plan:
    """The way for this n and this processor, and the tile that pads m least."""
    vectors = min((3, 2), key=lambda vectors: -m % (vectors * LANES))
    return Plan("blas" if LANES == 1 else "dense" if n < _SPARSE_FROM else "sparse", vectors)


def _most_rows(plan: Plan) -> int:
    """The dense way's sums fill three quarters of the registers, and its operands the others."""
    return 3 * REGISTERS // 4 // plan.vectors


def _even_edges(count: int, most: int) -> Integers:
    """Blocks of nearly one size: a small last block would wait on the latency of its few sums."""
    blocks = -(-count // most)
    return np.arange(blocks + 1) * count // blocks


def prepare_product(plan: Plan, gram: Array) -> Product:
    n, sparse = len(gram), plan.way == "sparse"
    if sparse:
        edges, batch = LANES * _even_edges(-(-n // LANES), COLUMNS), _BATCH
        panels = aligned(n * edges[-1])
        for left, right in pairwise(edges):
            panels[n * left : n * right].reshape(n, -1)[:, : n - left] = gram[:, left:right]
    else:
        edges, batch, panels = _even_edges(n, _most_rows(plan)), 1, aligned_copy(gram.ravel())
    return Product(
        gram=panels,
        edges=edges,
        change=aligned(batch, n, plan.width),
        sums=aligned(batch * plan.width, _SPAN) if sparse else aligned(n, plan.width),
        masks=aligned(-(-n // DEPTH), batch, plan.width).view(np.int64),
        blocks=len(edges) - 1,
        batch=batch,
        dgemm=get_cython_function_address("scipy.linalg.cython_blas", "dgemm") if plan.way == "blas" else 0,
    )


def keep_change(step: Step, tile: Value, row_of: Callable[[Value], list[Value]]) -> None:
    """Store D for one tile of the batch, and for the sparse way mark its non-zeros."""
    product, n, width = step.product, step.problem.n, step.plan.width
    change = product.change + step.row(tile, 0)
    if step.plan.way != "sparse":
        for k in loop(0, n):
            (change + k * width).write(row_of(k))
        return
    for level, top in _levels(n):
        masks, bit = [Variable(splat(0)) for _ in range(step.plan.vectors)], Variable(splat(1))
        for k in loop(top, minimum(top + DEPTH, n)):
            (change + k * width).write(row := row_of(k))
            for mask, vector in zip(masks, row, strict=True):
                mask.set(where(vector.compare("!=", 0.0), mask.value | bit.value, mask.value))
            bit.set(bit.value + bit.value)
        (product.masks + (level * _BATCH + tile) * width).write([mask.value for mask in masks])


def multiply(step: Step, tiles: Value, ahead: tuple[Memory, Memory]) -> Rows:
    """For the first `tiles` tiles of the batch. `ahead` are the two tiles that the caller reads next."""
    if step.plan.way == "sparse":
        return _sparse(step, tiles)
    return _dense(step, ahead) if step.plan.way == "dense" else _blas(step)


def _dense(step: Step, ahead: tuple[Memory, Memory]) -> Rows:
    """One tile, a block of rows at a time. The blocks take turns to fetch `ahead` behind the arithmetic."""
    product, n, plan = step.product, step.problem.n, step.plan
    for block in loop(0, product.blocks):
        first = product.edges[block]
        wanted = Memory(where((block & 1) > 0, *(Value(tile.pointer) for tile in ahead)).code)
        for rows in cases(product.edges[block + 1] - first, _most_rows(plan)):
            sums = [[Variable(splat(0.0)) for _ in range(plan.vectors)] for _ in range(rows)]
            for k in loop(0, n):
                (wanted + k * plan.width).prefetch(plan.width)
                change, gram = step.vectors(product.change + k * plan.width), product.gram + (k * n + first)
                for a, row in enumerate(sums):
                    _add_multiple(row, gram[a], change)
            for a, row in enumerate(sums):
                yield 0, first + a, [total.value for total in row]


def _add_multiple(sums: list[Variable], factor: Value, row: list[Value]) -> None:
    for total, vector in zip(sums, row, strict=True):
        total.set(fma(factor, vector, total.value))


def _levels(n: Value) -> Iterator[tuple[Value, Value]]:
    """A loop over the groups of DEPTH rows of G: the index of each, and its first row."""
    level = Variable(0)
    for top in loop(0, n, DEPTH):
        yield level.value, top
        level.set(level.value + 1)


def _sparse(step: Step, tiles: Value) -> Rows:
    """Each neuron adds up the rows of G at which it is active, so here the samples lie along the lanes."""
    product, n, width = step.product, step.problem.n, step.plan.width
    for block in loop(0, product.blocks):
        first = product.edges[block]
        span = product.edges[block + 1] - first
        for columns in cases(span // LANES, COLUMNS):
            for level, top in _levels(n):
                _add_block(step, tiles, level, product.gram + (first * n + top * span), columns)
        for tile in loop(0, tiles):
            for column in loop(0, span, LANES):
                corner = product.sums + (tile * (width * _SPAN) + column)
                sums = [corner.drain(lane * _SPAN) for lane in range(width)]
                squares = [transposed(sums[lane : lane + LANES]) for lane in range(0, width, LANES)]
                for a, row in enumerate(zip(*squares, strict=True)):
                    with when(first + column + a < n):
                        yield tile, first + column + a, list(row)


def _add_block(step: Step, tiles: Value, level: Value, gram: Memory, columns: int) -> None:
    """Every neuron's share of one block of G, while the next block is fetched."""
    product, width, span = step.product, step.plan.width, columns * LANES
    fetched = Variable(DEPTH * span)
    for tile in loop(0, tiles):
        for lane in loop(0, width):
            change = product.change + (step.row(tile, level * DEPTH) + lane)
            mask = Variable(product.masks[(level * _BATCH + tile) * width + lane])
            with when(mask.value > 0):
                cells = product.sums + (tile * width + lane) * _SPAN
                sums = [Variable(vector) for vector in cells.vectors(columns)]
                for copy in as_long_as(mask, "!=", 0, copies=4):
                    k = lowest_bit(mask.value)
                    mask.set(mask.value & (mask.value - 1))
                    if copy % 2 == 0:
                        (gram + fetched.value).prefetch(LANES, level=2)
                        fetched.set(fetched.value + LANES)
                    _add_multiple(sums, change[k * width], (gram + k * span).in_a_register().vectors(columns))
                cells.write([total.value for total in sums])


def _blas(step: Step) -> Rows:
    """One tile. Fortran sees every matrix transposed, and takes every argument by its address."""
    product, emit, small = step.product, builder.get(), ir.IntType(32)
    constants = ir.IntType(8)(ord("N")), small(step.plan.width), ir.DoubleType()(1), ir.DoubleType()(0)
    plain, width, one, zero = (cgutils.alloca_once_value(emit, constant) for constant in constants)
    n = cgutils.alloca_once_value(emit, emit.trunc(step.problem.n.code, small))
    change, gram, sums = product.change.pointer, product.gram.pointer, product.sums.pointer
    arguments = plain, plain, width, n, n, one, change, width, gram, n, zero, sums, width
    routine = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    emit.call(emit.inttoptr(product.dgemm.code, routine.as_pointer()), arguments)
    for i in loop(0, step.problem.n):
        yield 0, i, step.vectors(product.sums + step.row(0, i))
