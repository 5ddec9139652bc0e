"""VGG-16 for 32x32 images: 13 convolutions with batch norm, and one linear layer.

It is a function of plain lists of tensors, so that every run of a process shares one compiled step.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from theorycheck.runs.data.dataset import CLASSES

from .setting import BLOCKS, VggStream, convolutions

Arrays = list[NDArray[np.float32]]


def draw_start(width: int, seed: int) -> tuple[Arrays, Arrays]:
    """The weights, and batch norm's running means and variances. They are the same on every device.

    Convolutions are Kaiming-normal by fan-out, and have no bias, since batch norm would subtract it.
    """
    rng = VggStream.START.of(seed)
    weights: Arrays = []
    statistics: Arrays = []
    for inputs, outputs, _ in convolutions(width):
        filters = (
            rng.standard_normal((outputs, inputs, 3, 3), np.float32) * np.float32(2 / (9 * outputs)) ** 0.5
        )
        weights += [filters, np.ones(outputs, np.float32), np.zeros(outputs, np.float32)]
        statistics += [np.zeros(outputs, np.float32), np.ones(outputs, np.float32)]
    head = rng.standard_normal((CLASSES, BLOCKS[-1][-1] * width), np.float32) * np.float32(0.01)
    return [*weights, head, np.zeros(CLASSES, np.float32)], statistics


def logits(weights: Sequence[Tensor], statistics: Sequence[Tensor], x: Tensor, *, training: bool) -> Tensor:
    """On a GPU the convolutions are in bfloat16. The weights and the last layer stay in float32."""
    layer = 0
    with torch.autocast(x.device.type, torch.bfloat16, enabled=x.is_cuda):
        for block in BLOCKS:
            for _ in block:
                filters, scale, shift = weights[3 * layer : 3 * layer + 3]
                mean, variance = statistics[2 * layer : 2 * layer + 2]
                x = functional.conv2d(x, filters, padding=1)
                x = functional.relu(functional.batch_norm(x, mean, variance, scale, shift, training))
                layer += 1
            x = functional.max_pool2d(x, 2)
    return functional.linear(x.flatten(1).float(), weights[-2], weights[-1])


def training_loss(weights: Sequence[Tensor], statistics: Sequence[Tensor], x: Tensor, y: Tensor) -> Tensor:
    """Cross-entropy. It also moves the running statistics."""
    return functional.cross_entropy(logits(weights, statistics, x, training=True), y)
