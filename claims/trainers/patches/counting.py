"""The cost of a step in operations, which unlike seconds is the same on every machine."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from theorycheck.runs.trainer import Array, Stretch, Values

from ..shared.stretches import require_observables
from .setting import LabelNoise, PatchSetting
from .synthetic import SyntheticTrainer

_STRETCH = 1024
_CLEAN = LabelNoise(p=0, mean=1, sd=0, reach=0, smoothing=0)


@dataclass(frozen=True)
class _Counts:
    start: int
    stop: int
    counts: dict[str, int]

    def series(self, name: str) -> Array:
        return np.full(self.stop - self.start, self.at(name, self.start))

    def at(self, name: str, t: int) -> Array:
        require_observables([name], self.counts)
        return np.array(float(self.counts[name]))


@cache
def _operations(setting: PatchSetting, d: int) -> int:
    from .operations import operations_of_a_step

    return operations_of_a_step(setting, d)


@dataclass(frozen=True)
class CountingTrainer(SyntheticTrainer):
    """Runs one step of autograd on d-vectors and counts. The count depends on no seed and no time.

    Its observables are `operations`, and `plain_operations` for plain GD on the same network and data.
    """

    def memory(self, values: Values) -> int:
        setting = self.setting(values)
        return 8 * 8 * (setting.n + setting.m) * (int(values["d"]) + 4 * setting.m)

    def step_cost(self, values: Values) -> float:
        return 16.0 * float(values["m"] * values["n"] * values["d"])

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        self.validate(values)
        setting, d = self.setting(values), int(values["d"])
        plain = replace(setting, radius=0.0, labels=_CLEAN)
        counts = {"operations": _operations(setting, d), "plain_operations": _operations(plain, d)}
        return (_Counts(start, start + _STRETCH, counts) for start in itertools.count(0, _STRETCH))
