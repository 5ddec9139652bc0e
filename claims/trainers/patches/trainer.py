"""What the trainers of this package share. They differ only in their data."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from theorycheck.runs.trainer import Stretch, Values

from ..vectors.arrays import WIDEST_TILE
from .data import PatchStart
from .setting import PatchSetting, read_setting

LONGEST_STRETCH = 1024


@dataclass(frozen=True)
class DataSize:
    """The distinct patches of the training set and of the test set, and the coordinates of one."""

    train: int
    test: int
    coordinates: int


@dataclass(frozen=True, kw_only=True)
class PatchTrainer(ABC):
    """Two layers are the squared-ReLU network of Section 2, and three the ReLU network of Appendix G.1."""

    layers: int = 2
    self_contained = True

    @abstractmethod
    def size(self, values: Values) -> DataSize:
        """Raises `InputError` for values that describe no data."""

    @abstractmethod
    def start(self, values: Values, seed: int) -> PatchStart:
        """The same for every label noise and step, which is what pairs two runs."""

    def setting(self, values: Values) -> PatchSetting:
        return read_setting(values, self.layers)

    def validate(self, values: Values) -> None:
        self.setting(values)
        self.size(values)

    def memory(self, values: Values) -> int:
        setting, size = self.setting(values), self.size(values)
        patches, filters = size.train + size.test, 2 * setting.m + WIDEST_TILE
        vectors = 3 * (patches + filters) * size.coordinates
        products = 3 * patches * size.train + 10 * (patches + setting.m) * filters
        return 8 * (vectors + products + 6 * LONGEST_STRETCH * setting.n)

    def step_cost(self, values: Values) -> float:
        """For each gradient, a product with the Gram matrix and three with the second layer."""
        setting, patches = self.setting(values), float(self.size(values).train)
        each = 2 * setting.filters * patches**2 + (self.layers - 2) * 12 * patches * setting.m**2
        return each * (2 if setting.radius else 1)

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        self.validate(values)
        from .run import stretches

        return stretches(self.setting(values), self.start(values, seed), seed, LONGEST_STRETCH)
