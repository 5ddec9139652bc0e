"""Two-patch data, and the weights that a run starts from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from theorycheck.runs.trainer import Array

from ..shared.streams import RandomStream
from .setting import PatchSetting


@dataclass(frozen=True)
class Examples:
    """Example i has the patches `signals[signal_of[i]]` and `noise[i]`. Examples may share a signal."""

    y: Array  # (n,)
    signals: Array  # (distinct signals, coordinates)
    signal_of: NDArray[np.int64]  # (n,)
    noise: Array  # (n, coordinates)

    @property
    def patches(self) -> Array:
        return np.concatenate([self.signals, self.noise])


@dataclass(frozen=True)
class PatchStart:
    train: Examples
    test: Examples
    filters: Array  # (filters, coordinates)
    second: Array  # (m, 2m), the columns of class +1 first; with two layers it has no columns


def second_layer(setting: PatchSetting, seed: int) -> Array:
    (rng,) = RandomStream.START.of(seed).spawn(1)
    columns = 2 * setting.m if setting.layers == 3 else 0
    return setting.sigma_0 * rng.standard_normal((setting.filters, columns))
