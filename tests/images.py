"""Made-up pictures in the official file formats, for testing the code alone."""

import numpy as np

from theorycheck.runs.data.dataset import Dataset, Split


def pictures(count, seed=0, shape=(3, 32, 32)):
    """Each class has a pattern of its own under the noise, so a network can learn them."""
    labels = np.arange(count, dtype=np.uint8) % 10
    coarse = np.random.default_rng(99).integers(0, 200, (10, shape[0], 4, 4))
    patterns = coarse.repeat(shape[1] // 4, 2).repeat(shape[2] // 4, 3)
    images = patterns[labels] + np.random.default_rng(seed).integers(0, 56, (count, *shape))
    return Split(images.astype(np.uint8), labels)


def dataset(train=30, test=20):
    return Dataset("CIFAR-10", pictures(train), pictures(test, seed=1), (50_000, 10_000))


def records(split):
    return b"".join(
        bytes([label]) + image.tobytes() for image, label in zip(split.images, split.labels, strict=True)
    )


def write_cifar(folder, data=None):
    data = data or dataset()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "data_batch_1.bin").write_bytes(records(data.train))
    (folder / "test_batch.bin").write_bytes(records(data.test))
    return folder
