"""Two classes of real images as signal patches, each beside a patch of Gaussian noise (Appendix G.2)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from theorycheck.errors import InputError
from theorycheck.runs.data.dataset import Split
from theorycheck.runs.machine.equipment import Equipment
from theorycheck.runs.trainer import Values

from ..shared.datasets import by_class, supplied
from ..shared.streams import RandomStream
from ..shared.validation import require_given, require_positive
from .data import Examples, PatchStart, second_layer
from .setting import PARAMETERS
from .trainer import DataSize, PatchTrainer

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

    def size(self, values: Values) -> DataSize:
        require_given(values, *_LAYOUT)
        data, n = supplied(self).data, self.setting(values).n
        widest = (min(data.train.images.shape[2:]) - 1) // 2
        if values["border"].denominator != 1 or not 0 <= values["border"] <= widest:
            raise InputError(f"border must be a whole number from 0 to {widest}, to leave some of the image")
        require_positive(values, "normalisation", "sigma_p")
        if n % 2:
            raise InputError("n must be even, for as many images of each class")
        by_class(data.train, self.classes, n)
        tested = [len(each) for each in by_class(data.test, self.classes)]
        if not all(tested):
            raise InputError(f"{data.name} has no test image of class {self.classes[tested.index(0)]}")
        return DataSize(2 * n, 2 * sum(tested), data.train.images[0].size)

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

    def start(self, values: Values, seed: int) -> PatchStart:
        data, setting, rng = supplied(self).data, self.setting(values), RandomStream.LABELS.of(seed)
        shape = setting.filters, self.size(values).coordinates
        sample = [
            rng.choice(each, setting.n // 2, replace=False) for each in by_class(data.train, self.classes)
        ]
        tested = np.concatenate(by_class(data.test, self.classes))
        return PatchStart(
            self._examples(values, data.train, np.concatenate(sample), RandomStream.REST.of(seed)),
            self._examples(values, data.test, tested, RandomStream.TEST.of(seed)),
            setting.sigma_0 * RandomStream.START.of(seed).standard_normal(shape),
            second_layer(setting, seed),
        )
