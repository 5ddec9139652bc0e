"""The logistic loss, for PyTorch to differentiate."""

import torch
from torch import Tensor


def loss(margins: Tensor) -> Tensor:
    """The mean of log(1 + exp(-z)). `softplus` will not do: it turns linear at 20, an error of 2e-9."""
    return -torch.nn.functional.logsigmoid(margins).mean()
