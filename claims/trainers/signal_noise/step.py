"""What the parts of the kernel's code share while it is written."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from types import SimpleNamespace

from ..vectors.codegen import Register, loop, maximum, where
from ..vectors.tiles import Tiles, Tiling


@dataclass(frozen=True)
class StepCode:
    """The tuples of `layout`, with a `Pointer` for each array and a `Register` for each number."""

    q: int
    tiling: Tiling
    state: SimpleNamespace
    givens: SimpleNamespace
    product: SimpleNamespace
    scratch: SimpleNamespace
    record: SimpleNamespace

    @property
    def z(self) -> Tiles:
        return Tiles(self.state.z, self.givens.n, self.tiling)

    @property
    def rho(self) -> Tiles:
        return Tiles(self.state.rho, self.givens.n, self.tiling)

    @property
    def w0_xi(self) -> Tiles:
        return Tiles(self.givens.w0_xi, self.givens.n, self.tiling)

    def slope(self, z: Register) -> Register:
        """sigma'(z) / q, where sigma(z) = max(z, 0)^q. So sigma(z) is z times this."""
        if self.q == 1:
            return where(z > 0.0, 1.0, 0.0)
        return reduce(Register.__mul__, [maximum(z, 0.0)] * (self.q - 1))

    def side(self, tile: Register) -> Register:
        """The index along the axis j of a tile. Those of both classes are counted together."""
        return where(tile < self.givens.tiles, 0, 1)

    def j(self, tile: Register) -> Register:
        return where(tile < self.givens.tiles, 1.0, -1.0)

    def samples(self, tile: Register, own: bool) -> Iterator[Register]:
        """A loop over the samples of the tile's class, or of the other."""
        givens = self.givens
        positive = self.side(tile).compare("==", 0 if own else 1)
        for k in loop(where(positive, 0, givens.positives), where(positive, givens.positives, givens.n)):
            yield givens.by_label[k]
