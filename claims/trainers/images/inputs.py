"""What the network sees: the sample, the noise on its images, and the flips of its labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from theorycheck.runs.data.dataset import CLASSES, Dataset, Split

from ..shared.datasets import by_class
from .setting import VggSetting, VggStream

Images = NDArray[np.float32]  # (count, channels, side, side)
Labels = NDArray[np.int64]


def balanced_sample(split: Split, n: int) -> NDArray[np.intp]:
    """The first n/10 images of each class, so that a subset in the official order gives the same sample."""
    return np.sort(np.concatenate([each[: n // CLASSES] for each in by_class(split, range(CLASSES), n)]))


def high_frequency_noise(rng: np.random.Generator, shape: tuple[int, ...], radius: float) -> Images:
    """Gaussian noise on each Fourier coefficient beyond `radius`, in cycles for each image side.

    It is the transform of unit white noise on the pixels, so it has the symmetry that keeps an image real.
    """
    rows, columns = shape[-2:]
    beyond = np.hypot(np.fft.fftfreq(rows, 1 / rows)[:, None], np.arange(columns // 2 + 1)) > radius
    spectrum = np.fft.rfft2(rng.standard_normal(shape, dtype=np.float32))
    return np.fft.irfft2(spectrum * beyond, s=(rows, columns)).astype(np.float32)


def flipped(labels: Labels, p: float, seed: int, step: int) -> Labels:
    """Each label becomes, with probability p, one of the other nine classes at random."""
    rng = VggStream.FLIPS.of(seed, step)
    flips = rng.random(len(labels)) < p
    return (labels + flips * rng.integers(1, CLASSES, len(labels))) % CLASSES


@dataclass(frozen=True)
class VggInputs:
    train: Images
    train_labels: Labels
    test: Images
    clean_test: Images
    test_labels: Labels


def draw_inputs(data: Dataset, setting: VggSetting, seed: int) -> VggInputs:
    """Each colour has mean 0 and variance 1 over the clean sample, which gives `noise` its unit."""
    chosen = balanced_sample(data.train, setting.n)
    sample = data.train.images[chosen]
    mean, deviation = sample.mean((0, 2, 3), keepdims=True), sample.std((0, 2, 3), keepdims=True)
    train, test = (((pixels - mean) / deviation).astype(np.float32) for pixels in (sample, data.test.images))

    def noised(images: Images, stream: VggStream) -> Images:
        noise = high_frequency_noise(stream.of(seed), images.shape, setting.radius)
        return images + np.float32(setting.noise) * noise

    return VggInputs(
        noised(train, VggStream.TRAINING_NOISE),
        data.train.labels[chosen].astype(np.int64),
        noised(test, VggStream.TEST_NOISE),
        test,
        data.test.labels.astype(np.int64),
    )
