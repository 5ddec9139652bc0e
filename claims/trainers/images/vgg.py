"""The trainer of VGG-16 on CIFAR-10. Importing it does not import torch."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from theorycheck.digests import digest
from theorycheck.runs.machine.equipment import Equipment
from theorycheck.runs.store.fingerprint import Fingerprint, trainer_fingerprint
from theorycheck.runs.trainer import Stretch, Values

from ..shared.datasets import supplied
from .inputs import balanced_sample
from .setting import PARAMETERS, VggSetting, convolutions, read_setting


@dataclass(frozen=True)
class VggTrainer:
    """Full-batch gradient descent on `n` images with high-frequency noise, and fresh label flips each step.

    Its observables are `train_loss`, `train_accuracy`, `test_accuracy` on images that are noised as the
    training images are, and `clean_test_accuracy`.
    """

    equipment: Equipment | None = None
    dataset = "cifar-10"

    self_contained = True

    @property
    def parameters(self) -> tuple[str, ...]:
        return PARAMETERS

    def validate(self, values: Values) -> None:
        balanced_sample(supplied(self).data.train, read_setting(values).n)

    def memory(self, values: Values) -> int:
        """Of the processor's memory. Backpropagation keeps about three copies of each activation."""
        setting, equipment = read_setting(values), supplied(self)
        layers = list(convolutions(setting.width))
        weights = sum(9 * inputs * outputs for inputs, outputs, _ in layers)
        activations = sum(outputs * side**2 for _, outputs, side in layers)
        pixels = equipment.data.test.images[0].size * (setting.n + len(equipment.data.test))
        return 4 * (4 * weights + 8 * pixels + (0 if equipment.on_gpu else 3 * setting.n * activations))

    def step_cost(self, values: Values) -> float:
        """Each convolution is done three times: forwards, and backwards to its input and to its filters."""
        setting = read_setting(values)
        products = sum(
            9 * inputs * outputs * side**2 for inputs, outputs, side in convolutions(setting.width)
        )
        return 6.0 * setting.n * products

    def _checkpoint(self, setting: VggSetting, seed: int) -> Path | None:
        """Named as a stored run is, so that other code, data or hardware never resumes from it."""
        folder, code = supplied(self).checkpoints, _fingerprint(self)
        if folder is None or code.edited():
            return None
        return folder / f"{digest(code.digest, repr(setting), str(seed))}.npz"

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        self.validate(values)
        from .vgg_run import stretches

        setting = read_setting(values)
        return stretches(supplied(self), setting, seed, self._checkpoint(setting, seed))


@cache
def _fingerprint(trainer: VggTrainer) -> Fingerprint:
    return trainer_fingerprint(trainer)
