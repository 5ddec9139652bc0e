"""What the parts of a leap's code share while it is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace

from ...vectors.codegen import Pointer, Register, Slot, across_lanes, loop, splat, where
from ..step import StepCode

Combine = Callable[[Register, Register], Register]


@dataclass(frozen=True)
class LeapCode:
    """The state of `step` is a `LeapState`. The rest are the other tuples of `layout`."""

    step: StepCode
    givens: SimpleNamespace
    scratch: SimpleNamespace
    record: SimpleNamespace

    def row(self, table: Pointer, index: Register | int) -> Pointer:
        """Of a table (rows, 2, N)."""
        return table + index * (2 * self.step.givens.padded_n)

    def sides(self, row: Pointer, i: Register) -> list[Register]:
        """For a vector of samples, at j = +1 and j = -1."""
        return [row.vector(i), row.vector(self.step.givens.padded_n + i)]

    def own(self, sides: Sequence[Register], i: Register) -> Register:
        return where(self.step.givens.y.vector(i) > 0.0, *sides)

    def over_neurons(
        self,
        table: Pointer,
        combines: Sequence[Combine],
        terms: Callable[[Register, Register, Register], list[Register]],
    ) -> None:
        """Each row of `table` combines one of `terms(cell, rho, slope)`, from 0. A cell is j and i."""
        step, tiles = self.step, self.step.givens.tiles
        for side in loop(0, 2):
            for i in loop(0, step.givens.n):
                cell, slots = side * step.givens.padded_n + i, [Slot(splat(0.0)) for _ in combines]
                for tile in loop(side * tiles, (side + 1) * tiles):
                    for rho, z in zip(step.rho[tile, i], step.z[tile, i], strict=True):
                        found = terms(cell, rho, step.slope(z))
                        for slot, combine, term in zip(slots, combines, found, strict=True):
                            slot.set(combine(slot.value, term))
                for index, (slot, combine) in enumerate(zip(slots, combines, strict=True)):
                    self.row(table, index)[cell] = across_lanes(combine, slot.value)
