"""A matrix of neurons by samples, in tiles (n, width), with the neurons along the vector lanes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from .codegen import Pointer, Register
from .lanes import LANES

Way = Literal["dense", "sparse", "blas"]
Row = tuple[Register | int, Register | int]
"""The index of a tile, and of a sample in it."""


class Tiling(NamedTuple):
    """What a kernel is compiled for."""

    way: Way  # of multiplying by the Gram matrix
    vectors: int  # in a row of a tile

    @property
    def width(self) -> int:
        return self.vectors * LANES


@dataclass(frozen=True)
class Tiles:
    """An array (tiles, n, width) in a kernel. It is read and written a row of vectors at a time."""

    cells: Pointer
    n: Register
    tiling: Tiling

    def at(self, tile: Register | int, i: Register | int = 0) -> Pointer:
        return self.cells + (tile * self.n + i) * self.tiling.width

    def __getitem__(self, row: Row) -> list[Register]:
        return self.at(*row).vectors(self.tiling.vectors)

    def __setitem__(self, row: Row, vectors: Sequence[Register]) -> None:
        self.at(*row).write(vectors)

    def add(self, row: Row, vectors: Sequence[Register]) -> list[Register]:
        """Returns the row as it then is."""
        self[row] = sums = [a + b for a, b in zip(self[row], vectors, strict=True)]
        return sums
