"""What a trainer on real images requires of its data."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from theorycheck.errors import InputError
from theorycheck.runs.data.dataset import Split
from theorycheck.runs.machine.equipment import Equipment, Equippable


def supplied(trainer: Equippable) -> Equipment:
    if trainer.equipment is None:
        name = type(trainer).__name__
        raise InputError(f"{name} has no data yet; an Experiment or `Machine.equip` supplies it")
    return trainer.equipment


def by_class(split: Split, classes: Sequence[int], n: int = 0) -> list[NDArray[np.intp]]:
    """The indices of each class's images. There must be enough for a balanced training set of n."""
    members, each = [np.flatnonzero(split.labels == label) for label in classes], n // len(classes)
    if (fewest := min(map(len, members))) < each:
        raise InputError(f"n={n} needs {each} training images of each class, and one has {fewest}")
    return members
