"""What the parts of the kernel's code share while it is written."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from types import SimpleNamespace

from theorycheck_claims.trainers.signal_noise.codegen import Memory, Value, loop, maximum, transposed, where
from theorycheck_claims.trainers.signal_noise.lanes import LANES
from theorycheck_claims.trainers.signal_noise.layout import Plan


@dataclass(frozen=True)
class Step:
    """The tuples of `layout`, with a `Memory` for each array and a `Value` for each number."""

    q: int
    plan: Plan
    state: SimpleNamespace
    problem: SimpleNamespace
    product: SimpleNamespace
    scratch: SimpleNamespace
    record: SimpleNamespace

    def slope(self, z: Value) -> Value:
        """sigma'(z) / q, where sigma(z) = max(z, 0)^q. So sigma(z) is z times this."""
        if self.q == 1:
            return where(z > 0.0, 1.0, 0.0)
        return reduce(Value.__mul__, [maximum(z, 0.0)] * (self.q - 1))

    def side(self, tile: Value) -> Value:
        """The index along the axis j of a tile. Those of both classes are counted together."""
        return where(tile < self.problem.tiles, 0, 1)

    def j(self, tile: Value) -> Value:
        return where(tile < self.problem.tiles, 1.0, -1.0)

    def row(self, tile: Value | int, i: Value | int) -> Value:
        """Where sample i starts in a tile of z or rho."""
        return (tile * self.problem.n + i) * self.plan.width

    def vectors(self, row: Memory) -> list[Value]:
        return row.vectors(self.plan.vectors)

    def samples(self, tile: Value, own: bool) -> Iterator[Value]:
        """A loop over the samples of the tile's class, or of the other."""
        problem = self.problem
        positive = self.side(tile).compare("==", 0 if own else 1)
        for k in loop(where(positive, 0, problem.positives), where(positive, problem.positives, problem.n)):
            yield problem.by_label[k]


def totals(combine: Callable[[Value, Value], Value], partial: Memory, stride: int = LANES) -> Value:
    """Lane k of the result combines the lanes of the vector at `partial + k * stride`, which is set to 0."""
    return reduce(combine, transposed([partial.drain(k * stride) for k in range(LANES)]))
