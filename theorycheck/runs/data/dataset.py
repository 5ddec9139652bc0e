"""Labelled images in memory, known by their content."""

import hashlib
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from theorycheck.errors import InputError

CLASSES = 10


class MissingData(InputError):
    """The data set is not there. A check that needs it is skipped."""


class BadData(InputError):
    """A file is truncated or wrong. That stops a command, and is no one check's fault."""


@dataclass(frozen=True)
class Split:
    images: NDArray[np.uint8]  # (count, channels, height, width)
    labels: NDArray[np.uint8]  # (count,)

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True)
class Dataset:
    """Equal pixels and labels give an equal `repr`, whichever files they came from."""

    name: str
    train: Split = field(repr=False, compare=False)
    test: Split = field(repr=False, compare=False)
    official_sizes: tuple[int, int] = field(repr=False)
    sha256: str = field(init=False)

    def __post_init__(self) -> None:
        content = hashlib.sha256()
        for array in (self.train.images, self.train.labels, self.test.images, self.test.labels):
            content.update(str(array.shape).encode())
            content.update(np.ascontiguousarray(array).data)
        object.__setattr__(self, "sha256", content.hexdigest())

    @property
    def subset(self) -> bool:
        return len(self.train) < self.official_sizes[0] or len(self.test) < self.official_sizes[1]

    def extent(self) -> str:
        held = f"{len(self.train):,} training and {len(self.test):,} test images"
        if not self.subset:
            return f"{self.name} ({held})"
        return (
            f"a subset of {self.name} ({held}, of {self.official_sizes[0]:,} and {self.official_sizes[1]:,})"
        )
