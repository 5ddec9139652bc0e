"""z += D @ G, the bulk of a step, in three ways. `product` is a `gram.GramProduct`, as a kernel sees it.

The dense and the sparse way add the same terms in the same order, so they give the same bits.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

from .blas import BlasMatrix, matmul
from .codegen import (
    Pointer,
    Register,
    Slot,
    as_long_as,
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
from .gram import BATCH, COLUMNS, DEPTH, SPAN, most_rows
from .lanes import LANES
from .tiles import Tiles

_Sums = Iterator[tuple[Register | int, Register, list[Register]]]
"""For each tile of a batch and each sample: their indices, and that row of D @ G in registers."""


def add_product(
    product: SimpleNamespace,
    z: Tiles,
    tiles: Register,
    change: Callable[[Register, Register], list[Register]],
    beside: Tiles,
    before: Callable[[Register], None] | None = None,
    after: Callable[[Register, Register, list[Register]], None] | None = None,
) -> None:
    """`change(tile, i)` gives a row of D, and is called once for each, before that tile of z changes.

    All the work on a batch of tiles is done in one visit, while they are in the cache: `before(tile)` comes
    first, and `after(tile, i, row)` gets each row of z as it is written. `beside` is what `change` goes
    through other than z, and is fetched ahead with it.
    """
    kept = replace(z, cells=product.change)
    for first in loop(0, tiles, product.batch):
        stop = minimum(first + product.batch, tiles)
        for tile in loop(first, stop):
            if before:
                before(tile)
            _keep(product, kept, tile - first, partial(change, tile))
        for index, i, sums in _multiply(product, kept, stop - first, (z.at(stop), beside.at(stop))):
            # The sums join z last, so that small terms are not rounded away one by one.
            row = z.add((first + index, i), sums)
            if after:
                after(first + index, i, row)


def _keep(
    product: SimpleNamespace, change: Tiles, tile: Register, row_of: Callable[[Register], list[Register]]
) -> None:
    """Store D for one tile of the batch, and for the sparse way mark its non-zeros."""
    n, tiling = change.n, change.tiling
    if tiling.way != "sparse":
        for k in loop(0, n):
            change[tile, k] = row_of(k)
        return
    for level, top in _levels(n):
        masks, bit = [Slot(splat(0)) for _ in range(tiling.vectors)], Slot(splat(1))
        for k in loop(top, minimum(top + DEPTH, n)):
            change[tile, k] = row = row_of(k)
            for mask, vector in zip(masks, row, strict=True):
                mask.set(where(vector.compare("!=", 0.0), mask.value | bit.value, mask.value))
            bit.set(bit.value + bit.value)
        (product.masks + (level * BATCH + tile) * tiling.width).write([mask.value for mask in masks])


def _multiply(
    product: SimpleNamespace, change: Tiles, tiles: Register, ahead: tuple[Pointer, Pointer]
) -> _Sums:
    """For the first `tiles` tiles of the batch. `ahead` are the two tiles that are read next."""
    if change.tiling.way == "sparse":
        return _sparse(product, change, tiles)
    return _dense(product, change, ahead) if change.tiling.way == "dense" else _blas(product, change)


def _dense(product: SimpleNamespace, change: Tiles, ahead: tuple[Pointer, Pointer]) -> _Sums:
    """One tile, a block of rows at a time. The blocks take turns to fetch `ahead` behind the arithmetic."""
    n, tiling = change.n, change.tiling
    for block in loop(0, product.blocks):
        first = product.edges[block]
        wanted = Pointer(where((block & 1) > 0, *(Register(tile.code) for tile in ahead)).code)
        for rows in cases(product.edges[block + 1] - first, most_rows(tiling)):
            sums = [[Slot(splat(0.0)) for _ in range(tiling.vectors)] for _ in range(rows)]
            for k in loop(0, n):
                (wanted + k * tiling.width).prefetch(tiling.width)
                term, gram = change[0, k], product.gram + (k * n + first)
                for a, row in enumerate(sums):
                    _add_multiple(row, gram[a], term)
            for a, row in enumerate(sums):
                yield 0, first + a, [total.value for total in row]


def _add_multiple(sums: list[Slot], factor: Register, row: list[Register]) -> None:
    for total, vector in zip(sums, row, strict=True):
        total.set(fma(factor, vector, total.value))


def _levels(n: Register) -> Iterator[tuple[Register, Register]]:
    """A loop over the groups of DEPTH rows of G: the index of each, and its first row."""
    level = Slot(0)
    for top in loop(0, n, DEPTH):
        yield level.value, top
        level.set(level.value + 1)


def _sparse(product: SimpleNamespace, change: Tiles, tiles: Register) -> _Sums:
    """Each neuron adds up the rows of G at which it is active, so here the samples lie along the lanes."""
    n, width = change.n, change.tiling.width
    for block in loop(0, product.blocks):
        first = product.edges[block]
        span = product.edges[block + 1] - first
        for columns in cases(span // LANES, COLUMNS):
            for level, top in _levels(n):
                _add_block(product, change, tiles, level, product.gram + (first * n + top * span), columns)
        for tile in loop(0, tiles):
            for column in loop(0, span, LANES):
                corner = product.sums + (tile * (width * SPAN) + column)
                sums = [corner.drain(lane * SPAN) for lane in range(width)]
                squares = [transposed(sums[lane : lane + LANES]) for lane in range(0, width, LANES)]
                for a, row in enumerate(zip(*squares, strict=True)):
                    with when(first + column + a < n):
                        yield tile, first + column + a, list(row)


def _add_block(
    product: SimpleNamespace, change: Tiles, tiles: Register, level: Register, gram: Pointer, columns: int
) -> None:
    """Every neuron's share of one block of G, while the next block is fetched."""
    width, span = change.tiling.width, columns * LANES
    fetched = Slot(DEPTH * span)
    for tile in loop(0, tiles):
        for lane in loop(0, width):
            factors = change.at(tile, level * DEPTH) + lane
            mask = Slot(product.masks[(level * BATCH + tile) * width + lane])
            with when(mask.value > 0):
                cells = product.sums + (tile * width + lane) * SPAN
                sums = [Slot(vector) for vector in cells.vectors(columns)]
                for copy in as_long_as(mask, "!=", 0, copies=4):
                    k = lowest_bit(mask.value)
                    mask.set(mask.value & (mask.value - 1))
                    if copy % 2 == 0:
                        (gram + fetched.value).prefetch(LANES, level=2)
                        fetched.set(fetched.value + LANES)
                    _add_multiple(
                        sums, factors[k * width], (gram + k * span).in_a_register().vectors(columns)
                    )
                cells.write([total.value for total in sums])


def _blas(product: SimpleNamespace, change: Tiles) -> _Sums:
    """One tile."""
    n, width, sums = change.n, change.tiling.width, replace(change, cells=product.sums)
    right, out = (BlasMatrix(tile.cells, n, width, width) for tile in (change, sums))
    matmul(product.dgemm, BlasMatrix(product.gram, n, n, n), right, out)
    for i in loop(0, n):
        yield 0, i, sums[0, i]
