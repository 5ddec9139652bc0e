"""Two classes of real images as signal patches, each beside a patch of Gaussian noise (Appendix G.2)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from theorycheck.errors import InputError
from theorycheck.runs.data.dataset import Dataset, Split
from theorycheck.runs.machine.equipment import Equipment
from theorycheck.runs.trainer import Values
from theorycheck_claims.trainers.patches.data import Examples, Start, second_layer
from theorycheck_claims.trainers.patches.setting import PARAMETERS, require
from theorycheck_claims.trainers.patches.trainer import PatchTrainer, Size
from theorycheck_claims.trainers.signal_noise.setting import Stream

_LAYOUT = ("normalisation", "sigma_p", "border")


@dataclass(frozen=True)
class TwoClassTrainer(PatchTrainer):
    """A seed draws n/2 training images of each of `classes`, the first being y = +1. All test images count.

    The signal is the pixels, from 0 to 255, over `normalisation`. With `border=0` the noise is a second patch
    of the image's size. Otherwise it takes the place of the image's outer `border` pixels.
    """

    dataset: str
    classes: tuple[int, int]
    equipment: Equipment | None = None

    def __post_init__(self) -> None:
        # A GPU that is lent stays unused, so it must neither be credited nor make the runs take turns.
        if (lent := self.equipment) and lent.on_gpu:
            host = replace(lent, hardware=f"the CPU beside {lent.hardware}", device="cpu")
            object.__setattr__(self, "equipment", host)

    @property
    def parameters(self) -> tuple[str, ...]:
        return (*PARAMETERS, *_LAYOUT)

    def _data(self) -> Dataset:
        if self.equipment is None:
            raise InputError("TwoClassTrainer has no data yet; an Experiment or `Machine.equip` supplies it")
        return self.equipment.data

    def _members(self, split: Split) -> list[NDArray[np.intp]]:
        return [np.flatnonzero(split.labels == label) for label in self.classes]

    def size(self, values: Values) -> Size:
        require(values, _LAYOUT)
        data, n = self._data(), self.setting(values).n
        widest = (min(data.train.images.shape[2:]) - 1) // 2
        if values["border"].denominator != 1 or not 0 <= values["border"] <= widest:
            raise InputError(f"border must be a whole number from 0 to {widest}, to leave some of the image")
        if values["normalisation"] <= 0 or values["sigma_p"] <= 0:
            raise InputError("normalisation and sigma_p must be positive")
        if n % 2:
            raise InputError("n must be even, for as many images of each class")
        if (fewest := min(map(len, self._members(data.train)))) < n // 2:
            raise InputError(f"n={n} needs {n // 2} training images of each class, and one has {fewest}")
        tested = [len(each) for each in self._members(data.test)]
        if not all(tested):
            raise InputError(f"{data.name} has no test image of class {self.classes[tested.index(0)]}")
        return Size(2 * n, 2 * sum(tested), data.train.images[0].size)

    def _examples(
        self, values: Values, split: Split, chosen: NDArray[np.intp], rng: np.random.Generator
    ) -> Examples:
        signals = split.images[chosen] / float(values["normalisation"])
        noise = float(values["sigma_p"]) * rng.standard_normal(signals.shape)
        if border := int(values["border"]):
            middle = np.zeros(signals.shape[2:], dtype=bool)
            middle[border:-border, border:-border] = True
            signals, noise = signals * middle, noise * ~middle
        y, count = np.where(split.labels[chosen] == self.classes[0], 1.0, -1.0), len(chosen)
        return Examples(y, signals.reshape(count, -1), np.arange(count), noise.reshape(count, -1))

    def start(self, values: Values, seed: int) -> Start:
        data, setting, rng = self._data(), self.setting(values), Stream.LABELS.of(seed)
        shape = setting.filters, self.size(values).coordinates
        sample = [rng.choice(each, setting.n // 2, replace=False) for each in self._members(data.train)]
        return Start(
            self._examples(values, data.train, np.concatenate(sample), Stream.REST.of(seed)),
            self._examples(values, data.test, np.concatenate(self._members(data.test)), Stream.TEST.of(seed)),
            setting.sigma_0 * Stream.START.of(seed).standard_normal(shape),
            second_layer(setting, seed),
        )
