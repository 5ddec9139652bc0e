"""The compiled loop over time. `layout` gives the shapes, and `vectors.codegen` the language.

Every gradient of a filter is a combination of the training patches. So the state holds z = <w, x> for each
filter and patch, and a step that adds `change` to the coefficients adds `change @ gram` to z.
"""

import operator
from dataclasses import dataclass
from types import SimpleNamespace

from ..vectors.blas import BlasMatrix, matmul
from ..vectors.codegen import Pointer, Register, Slot, across_lanes, fma, loop, scalar, splat, where
from ..vectors.product import add_product
from ..vectors.tiles import Tiles, Tiling


def _relu(z: Register) -> Register:
    """NaN stays NaN, so that an overflow shows in the margins."""
    return where(z < 0.0, 0.0, z)


def _add(total: Pointer, term: Pointer) -> None:
    for cell in total.lanes():
        total[cell] = total.vector(cell) + term.vector(cell)


def _inner(a: Pointer, b: Pointer) -> Register:
    total = Slot(splat(0.0))
    for cell in a.lanes():
        total.set(fma(a.vector(cell), b.vector(cell), total.value))
    return across_lanes(operator.add, total.value)


@dataclass(frozen=True)
class _PatchCode:
    """The tuples of `layout`, with a `Pointer` for each array and a `Register` for each number."""

    layers: int
    tiling: Tiling
    givens: SimpleNamespace
    product: SimpleNamespace
    scratch: SimpleNamespace

    def tiled(self, cells: Pointer) -> Tiles:
        return Tiles(cells, self.givens.patches, self.tiling)

    def find_change(self, z: Pointer, second: Pointer, eps: Pointer, margins: Pointer) -> None:
        """One pass forward and one backward: the margins, and the change of each layer."""
        if self.layers == 2:
            self._forward_two(z)
            self._find_pulls(eps, margins)
            self._backward_two(z)
        else:
            self._forward_three(z, second)
            self._find_pulls(eps, margins)
            self._backward_three(z, second)

    def _find_pulls(self, eps: Pointer, margins: Pointer) -> None:
        """With smoothing a, the loss (1 - a/2) l(u) + (a/2) l(-u) has the derivative a/2 - 1/(1 + exp(u))."""
        givens, outputs, pulls = self.givens, self.scratch.outputs, self.scratch.pulls
        signals = givens.patches - givens.y.size
        for k in loop(0, signals):
            pulls[k] = 0.0
        for i in loop(0, givens.y.size):
            y, signal = givens.y[i], givens.signal_of[i]
            margins[i] = margin = y * (outputs[signal] + outputs[signals + i])
            slope = 1.0 / (1.0 + scalar("exp", eps[i] * margin)) - givens.smoothing / 2.0
            pulls[signals + i] = pull = givens.rate * slope * eps[i] * y
            pulls[signal] = pulls[signal] + pull

    def _last(self, tile: Register) -> list[Register]:
        return (self.givens.last + tile * self.tiling.width).vectors(self.tiling.vectors)

    def _forward_two(self, z: Pointer) -> None:
        for k in loop(0, self.givens.patches):
            total = Slot(splat(0.0))
            for tile in loop(0, self.givens.tiles):
                for last, active in zip(self._last(tile), map(_relu, self.tiled(z)[tile, k]), strict=True):
                    total.set(fma(active * active, last, total.value))
            self.scratch.outputs[k] = across_lanes(operator.add, total.value)

    def _backward_two(self, z: Pointer) -> None:
        change = self.tiled(self.scratch.change)
        for tile in loop(0, self.givens.tiles):
            last = self._last(tile)
            for k in loop(0, self.givens.patches):
                pull, row = 2.0 * self.scratch.pulls[k], self.tiled(z)[tile, k]
                change[tile, k] = [pull * a * _relu(b) for a, b in zip(last, row, strict=True)]

    def _first_layer(self, cells: Pointer, tile: Register | int) -> BlasMatrix:
        return BlasMatrix(
            self.tiled(cells).at(tile), self.givens.patches, self.tiling.width, self.tiling.width
        )

    def _second_layer(self, cells: Pointer, tile: Register | int) -> BlasMatrix:
        width, columns = self.tiling.width, self.givens.columns
        return BlasMatrix(cells + columns * width * tile, width, columns, columns)

    def _activations(self, cells: Pointer) -> BlasMatrix:
        return BlasMatrix(cells, self.givens.patches, self.givens.columns, self.givens.last.size)

    def _forward_three(self, z: Pointer, second: Pointer) -> None:
        givens, scratch = self.givens, self.scratch

        def through_second(tile: Register | int, out: Pointer) -> None:
            hidden = self._first_layer(scratch.hidden, tile)
            matmul(givens.dgemm, hidden, self._second_layer(second, tile), self._activations(out))

        for cell in z.lanes():
            scratch.hidden[cell] = _relu(z.vector(cell))
        through_second(0, scratch.upper)
        for tile in loop(1, givens.tiles):
            through_second(tile, scratch.term)
            _add(scratch.upper, scratch.term)
        for k in loop(0, givens.patches):
            upper, total = scratch.upper + k * givens.last.size, Slot(0.0)
            for r in loop(0, givens.columns):
                total.set(total.value + givens.last[r] * _relu(upper[r]))
            scratch.outputs[k] = total.value

    def _backward_three(self, z: Pointer, second: Pointer) -> None:
        givens, scratch, pulls = self.givens, self.scratch, self._activations(self.scratch.upper)
        for k in loop(0, givens.patches):
            upper, pull = scratch.upper + k * givens.last.size, scratch.pulls[k]
            for r in givens.last.lanes():
                upper[r] = pull * givens.last.vector(r) * where(upper.vector(r) > 0.0, 1.0, 0.0)
        for tile in loop(0, givens.tiles):
            hidden, weights = self._first_layer(scratch.hidden, tile), self._second_layer(second, tile)
            matmul(givens.dgemm, hidden.transpose(), pulls, self._second_layer(scratch.second_change, tile))
            matmul(givens.dgemm, pulls, weights.transpose(), self._first_layer(scratch.change, tile))
        for cell in z.lanes():
            scratch.change[cell] = scratch.change.vector(cell) * where(z.vector(cell) > 0.0, 1.0, 0.0)

    def go_uphill(self, state: SimpleNamespace) -> None:
        """uphill = w + radius * g / |g|, with the norm over all weights. Where g = 0 it is w."""
        scratch, change = self.scratch, self.tiled(self.scratch.change)
        for cell in scratch.uphill_z.lanes():
            scratch.uphill_z[cell] = splat(0.0)
        uphill = self.tiled(scratch.uphill_z)
        add_product(self.product, uphill, self.givens.tiles, lambda tile, k: change[tile, k], beside=change)
        norm2 = _inner(scratch.change, scratch.uphill_z) + _inner(
            scratch.second_change, scratch.second_change
        )
        factor = where(norm2 > 0.0, -self.givens.radius / scalar("sqrt", norm2), 0.0)
        for target, direction, origin in (
            (scratch.uphill_z, scratch.uphill_z, state.z),
            (scratch.uphill_second, scratch.second_change, state.second),
        ):
            for cell in target.lanes():
                target[cell] = fma(factor, direction.vector(cell), origin.vector(cell))

    def descend(self, state: SimpleNamespace) -> None:
        change, coefficients = self.tiled(self.scratch.change), self.tiled(state.coefficients)

        def taken(tile: Register, k: Register) -> list[Register]:
            coefficients.add((tile, k), row := change[tile, k])
            return row

        add_product(self.product, self.tiled(state.z), self.givens.tiles, taken, beside=coefficients)
        _add(state.second, self.scratch.second_change)


def advance(
    layers: int,
    sam: bool,
    tiling: Tiling,
    state: SimpleNamespace,
    givens: SimpleNamespace,
    product: SimpleNamespace,
    scratch: SimpleNamespace,
    eps: Pointer,
    margins: Pointer,
) -> None:
    """Take a step for each row of eps (steps, n), and record the margins before it."""
    code = _PatchCode(layers, tiling, givens, product, scratch)
    for row in loop(0, eps.size, givens.y.size):
        code.find_change(state.z, state.second, eps + row, margins + row)
        if sam:
            code.go_uphill(state)
            code.find_change(scratch.uphill_z, scratch.uphill_second, eps + row, scratch.unused_margins)
        code.descend(state)
