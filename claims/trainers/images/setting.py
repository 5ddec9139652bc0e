"""The parameters of a VGG-16 run, and the shape and size of its network."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from theorycheck.errors import InputError
from theorycheck.runs.data.dataset import CLASSES
from theorycheck.runs.trainer import Values

from ..shared.streams import generator
from ..shared.validation import require_given, require_probability, require_up_to, require_whole

PARAMETERS = ("n", "width", "noise", "radius", "eta", "p")
SIDE = 32
CHANNELS = 3
# The channels of each convolution, in units of `width`. A 2x2 max-pool ends each block.
BLOCKS = ((1, 1), (2, 2), (4, 4, 4), (8, 8, 8), (8, 8, 8))
_LARGEST = 10**6


@dataclass(frozen=True)
class VggSetting:
    """Checked parameters. VGG-16 itself has `width` 64."""

    n: int
    width: int
    noise: float
    radius: float
    eta: float
    p: float


def read_setting(values: Values) -> VggSetting:
    """The setting that `values` describe, or `InputError`."""
    require_given(values, *PARAMETERS)
    require_up_to(_LARGEST, values, *PARAMETERS)
    if not values["n"] or values["n"] % CLASSES:
        raise InputError(f"n must be a positive multiple of {CLASSES}, for as many images of each class")
    require_whole(values, "width")
    require_probability(values, "p")
    return VggSetting(
        int(values["n"]), int(values["width"]), *(float(values[name]) for name in PARAMETERS[2:])
    )


def convolutions(width: int) -> Iterator[tuple[int, int, int]]:
    """The input channels, output channels and image side of each of the 13 convolutions."""
    inputs = CHANNELS
    for index, block in enumerate(BLOCKS):
        for multiple in block:
            yield inputs, multiple * width, SIDE >> index
            inputs = multiple * width


class VggStream(IntEnum):
    """Independent sources of randomness. None depends on `p` or `noise`, which is what pairs the runs."""

    START = 0
    TRAINING_NOISE = 1
    TEST_NOISE = 2
    FLIPS = 3

    def of(self, seed: int, step: int = 0) -> np.random.Generator:
        return generator(seed, self.value, step)
