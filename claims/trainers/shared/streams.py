"""A run's randomness, from its seed."""

from enum import IntEnum

import numpy as np

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Array


def generator(seed: int, *key: int) -> np.random.Generator:
    """Those of different keys are independent, so drawing more from one never shifts another."""
    if seed < 0:
        raise InputError("the seed must not be negative")
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


class RandomStream(IntEnum):
    """Trainers that draw a thing from the same stream agree on it, which pairs their runs."""

    LABELS = 0
    START = 1
    REST = 2
    FLIPS = 3
    TEST = 4

    def of(self, seed: int) -> np.random.Generator:
        return generator(seed, self.value)


def signs(rng: np.random.Generator, shape: int | tuple[int, int], p: float = 0.5) -> Array:
    """-1 with probability p, else +1. For the same draws, a larger p only adds to the -1s."""
    draws = rng.random(shape)
    draws -= p
    return np.copysign(1.0, draws, out=draws)
