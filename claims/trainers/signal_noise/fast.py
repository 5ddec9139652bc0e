"""The trainer whose cost does not depend on d."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from theorycheck.runs.trainer import Stretch, Values

from ..shared.start import REST_BLOCK
from ..vectors.arrays import WIDEST_TILE
from .paired_points import POINTS
from .setting import PARAMETERS, TEST_POINTS, read_setting


@dataclass(frozen=True)
class FastTrainer:
    """Algorithm 1 on the inner products <w, xi_i> and the coefficients of Eq (3), exact in law.

    Where steps are small it `leaps` over many at once, and states the error of that.
    """

    leaps: bool = field(default=True, kw_only=True)

    self_contained = True

    @property
    def finer(self) -> "FastTrainer | None":
        return replace(self, leaps=False) if self.leaps else None

    @property
    def parameters(self) -> tuple[str, ...]:
        return PARAMETERS

    def validate(self, values: Values) -> None:
        read_setting(values)

    def memory(self, values: Values) -> int:
        """For a run that reads every cheap series, a part of one of a full tensor, and the test error."""
        setting = read_setting(values)
        n, filters = setting.n, 2 * (setting.m + WIDEST_TILE)
        gram = 4 * n * n
        states = 14 * filters * n
        series = min(setting.longest_leaps * 2 * setting.m * n, 2**21)
        stretch = 2 * series + setting.longest_fast_stretch * (2 * filters + 24 * n)
        test = (POINTS if setting.is_wide else TEST_POINTS) * (2 * filters + n) + 3 * REST_BLOCK * filters
        return 8 * (gram + states + stretch + test)

    def step_cost(self, values: Values) -> float:
        """The product with the Gram matrix, the element-wise passes, and an exponential for each sample.

        Leaps are not counted on, since a measurement may need the run without them.
        """
        setting = read_setting(values)
        n, m = float(setting.n), float(setting.m)
        return 4 * m * n * n + 32 * m * n + 800 * n

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        from .fast_run import stretches

        return stretches(read_setting(values), seed, series, leaps=self.leaps)
